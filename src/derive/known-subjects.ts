import { groupBy } from "../base/collections.js";
import type { Event } from "../model/event.js";
import type { Change } from "../model/note.js";
import { isApi, type Subject, subjectKey } from "../model/subject.js";

/** The subjects that a note's subject stands for, given the step that the note tells of. */
export type Resolver = (subject: Subject, told: Pick<Event, "step" | "version">) => Subject[];

const versionOf = ({ name }: Subject) => name.replace(/.*\//, "");

/** `networking/v1beta1` and `v1beta1` can both mean `networking.k8s.io/v1beta1`, and `CronJobs` a CronJob. */
function canMean(written: Subject, known: Subject): boolean {
  const [group, version] = written.name.split("/");
  const kinds = [known.owner, `${known.owner}s`, `${known.owner}es`, undefined];
  return (
    (!version || written.name === known.name || known.name.startsWith(`${group}.`)) &&
    kinds.includes(written.owner)
  );
}

const distinct = (events: readonly Event[]) => [
  ...new Map(events.map(({ subject }) => [subjectKey(subject), subject])).values(),
];

/** One note often leaves out what a table or another note knows: that a name is a gate's, or an API's group. */
export function subjectResolver(changes: readonly Change[], stated: readonly Event[]): Resolver {
  const apis = groupBy(
    stated.filter(({ subject }) => isApi(subject)),
    ({ subject }) => versionOf(subject),
  );
  const gates = new Map(
    [
      ...changes.flatMap(({ reading }) => reading?.gates ?? []),
      ...stated.flatMap(({ subject }) => (subject.type === "gate" ? subject.name : [])),
    ].map((name) => [name.toLowerCase(), name]),
  );

  return (subject, { step, version }) => {
    const gate = ["gate", "name"].includes(subject.type) && gates.get(subject.name.toLowerCase());
    if (gate) return [{ type: "gate", name: gate }];
    if (!isApi(subject)) return [subject];

    const events = (apis.get(versionOf(subject)) ?? []).filter((event) => canMean(subject, event.subject));
    const agreeing = events.filter((event) => event.step === step && event.version === version);
    const known = distinct(agreeing.length > 0 ? agreeing : events);
    const isClear = /^v1$|\//.test(subject.name) || /[a-z][A-Z]/.test(subject.owner ?? "");
    return known.length > 0 || !isClear ? known : [subject];
  };
}
