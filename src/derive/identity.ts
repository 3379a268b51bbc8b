import { groupBy } from "../base/collections.js";
import { type Event, overlap } from "../model/event.js";
import { compareMinors } from "../model/minors.js";
import { distinctSubjects, isApi, type Subject } from "../model/subject.js";

type DatedStep = Pick<Event, "subject" | "step" | "version" | "earliest" | "knownThrough">;

/** An API is indexed by its bare version, since notes shorten its group or leave it out. */
const indexKey = (subject: Subject) =>
  (isApi(subject)
    ? `api ${subject.name.replace(/.*\//, "")}`
    : `${subject.type} ${subject.name}`
  ).toLowerCase();

/** `networking/v1beta1` and `v1beta1` can both mean `networking.k8s.io/v1beta1`, and `CronJobs` a CronJob. */
function canMean(written: Subject, known: Subject): boolean {
  const [group, version] = isApi(written) ? written.name.split("/") : [];
  const owners = ["", "s", "es"].map((plural) => `${known.owner}${plural}`.toLowerCase());
  return (
    (!version || written.name === known.name || known.name.startsWith(`${group}.`)) &&
    (!written.owner || owners.includes(written.owner.toLowerCase()))
  );
}

const subjectsOf = (steps: readonly DatedStep[]) => distinctSubjects(steps.map(({ subject }) => subject));

/**
 * Decides which subjects a note means. One note often leaves out what a table or another note knows: that a name
 * is a gate's, whose flag it is, or an API's group and kinds.
 */
export function subjectResolver(tabled: readonly Event[], noted: readonly DatedStep[], notedGates: string[]) {
  const tabledGates = tabled.flatMap(({ subject }) => (subject.type === "gate" ? subject.name : []));
  const gates = new Map([...notedGates, ...tabledGates].map((name) => [name.toLowerCase(), name]));
  const owners = new Set(tabled.map(({ subject }) => subject.owner));
  // A subcommand's flag says nothing of its namesakes.
  const owned = noted.filter(
    ({ subject: { type, owner } }) => owner && (type !== "flag" || owners.has(owner)),
  );
  const inTables = groupBy<DatedStep, string>(tabled, ({ subject }) => indexKey(subject));
  const inNotes = groupBy(owned, ({ subject }) => indexKey(subject));

  return (claim: DatedStep): Subject[] => {
    const { subject, step, version } = claim;
    const gate = ["gate", "name"].includes(subject.type) && gates.get(subject.name.toLowerCase());
    const written: Subject = gate ? { type: "gate", name: gate } : subject;
    const named = (inTables.get(indexKey(written)) ?? []).filter((other) => canMean(written, other.subject));
    const agrees = (other: DatedStep) => other.step === step && overlap(other, claim);
    const agreeing = named.filter(agrees);
    if (agreeing.length > 0) return subjectsOf(agreeing);
    // "FlexVolume is deprecated" does not say that it is a plugin, but a table with the same step does.
    const asPlugin = written.type === "name" && inTables.get(indexKey({ ...written, type: "plugin" }));
    const plugins = (asPlugin || []).filter((other) => step === "deprecated" && agrees(other));
    if (plugins.length > 0) return subjectsOf(plugins);

    const isPast = (other: DatedStep) => compareMinors(version, other.knownThrough ?? other.version) > 0;
    const others = written.owner
      ? []
      : (inNotes.get(indexKey(written)) ?? []).filter((other) => other.subject.name === written.name);
    if (isApi(written)) {
      const isClear = /^v1$|\//.test(written.name) || /[a-z][A-Z]/.test(written.owner ?? "");
      // A whole version ends for the kinds that no table has, too.
      const isOpen = named.length === 0 || (written.type === "api" && !written.owner && named.every(isPast));
      const whole =
        isClear && isOpen
          ? [{ ...claim, subject: { ...written, name: named[0]?.subject.name ?? written.name } }]
          : [];
      return subjectsOf([...named, ...(named.length > 0 ? [] : others), ...whole]);
    }
    const steps = named.length > 0 ? named : others;
    const candidates = subjectsOf(steps);
    // Of several owners, those that no source rules out.
    const possible = candidates.filter(
      ({ owner }) =>
        candidates.length === 1 || steps.every((other) => other.subject.owner !== owner || isPast(other)),
    );
    return possible.length > 0 ? possible : [written];
  };
}
