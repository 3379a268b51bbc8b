import { cached } from "../base/collections.js";
import { type Catalog, perCatalog } from "../model/catalog.js";
import { type Event, groupBySubject } from "../model/event.js";
import type { Subject } from "../model/subject.js";
import { isTakenAt } from "../model/timeline.js";
import { matchKey, subjectsOf } from "../model/use.js";
import { compareVersions } from "../model/versions.js";

const byKey = perCatalog(({ events }) => groupBySubject(events, matchKey));

const oldestFirst = (a: Event, b: Event) => compareVersions(a.version, b.version);

/** A metric's first word, or a flag's program. */
const familyOf = ({ type, name, owner }: Subject) =>
  `${type} ${type === "metric" ? name.split("_")[0] : owner}`;

const tabledFamilies = perCatalog(
  ({ events }) =>
    new Set(events.flatMap(({ subject, source }) => (source.type === "note" ? [] : familyOf(subject)))),
);

/** The events of a used subject, oldest first. One that names no owner counts only where no table reaches. */
export function historyOf(catalog: Catalog, subject: Subject): readonly Event[] {
  // Kubernetes once had an `http_requests_total` too, and a note on "the `--mode` flag" may be of any program.
  const isFamiliar = () => tabledFamilies(catalog).has(familyOf(subject));
  if (subject.type === "metric" && !isFamiliar()) return [];
  const [alike = [], ...others] = subjectsOf({ subject }).map(
    (known) => byKey(catalog).get(matchKey(known))?.toSorted(oldestFirst) ?? [],
  );
  // A gate has been renamed by its case alone.
  const exact = alike.filter((event) => event.subject.name === subject.name);
  const own = exact.length > 0 ? exact : alike;
  if (subject.type === "flag" && !isFamiliar()) return own;
  const isCovered = ({ version }: Event) =>
    own.some((event) => isTakenAt(version, event.knownThrough ?? event.version));
  const vague = others.find((events) => events.length > 0) ?? [];
  return [...own, ...vague.filter((event) => !isCovered(event))];
}

/** The match keys of all that could give a finding at the target, and of the labels that take over. */
export function keysAtRisk({ events }: Catalog, target: string): Set<string> {
  const isAhead = new Map<string, boolean>();
  const keys = new Set<string>();
  events.forEach(({ subject, step, version, replacements }) => {
    const isEnding = step === "deprecated" || step === "ineffective" || step === "removed";
    if (!isEnding && !cached(isAhead, version, () => !isTakenAt(version, target))) return;
    keys.add(matchKey(subject));
    if (subject.type === "label")
      for (const { name } of replacements ?? []) keys.add(matchKey({ ...subject, name }));
  });
  return keys;
}
