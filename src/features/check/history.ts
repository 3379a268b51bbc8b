import { groupBy } from "../../base/collections.js";
import { type Catalog, perCatalog } from "../../model/catalog.js";
import type { Event } from "../../model/event.js";
import type { Subject } from "../../model/subject.js";
import { isTakenAt } from "../../model/timeline.js";
import { matchKey, subjectsOf } from "../../model/use.js";
import { compareVersions } from "../../model/versions.js";

const byKey = perCatalog(({ events }) =>
  groupBy(
    events.toSorted((a, b) => compareVersions(a.version, b.version)),
    ({ subject }) => matchKey(subject),
  ),
);

/** The events of a used subject, oldest first. One that names no owner counts only where no table reaches. */
export function historyOf(catalog: Catalog, subject: Subject): readonly Event[] {
  const [own = [], ...others] = subjectsOf({ subject }).map(
    (known) => byKey(catalog).get(matchKey(known)) ?? [],
  );
  const vague = others.find((events) => events.length > 0) ?? [];
  if (own.length === 0 || vague.length === 0) return own.length > 0 ? own : vague;
  const isCovered = ({ version }: Event) =>
    own.some((event) => isTakenAt(version, event.knownThrough ?? event.version));
  return [...own, ...vague.filter((event) => !isCovered(event))];
}
