import { groupBy } from "../base/collections.js";
import { type Catalog, perCatalog } from "./catalog.js";
import { forecastOf, subjectsEndedBy } from "./citations.js";
import type { Event } from "./event.js";
import { arrivalOf, compareMinors } from "./minors.js";
import type { Change } from "./note.js";
import { replacementAt } from "./replacement.js";
import { isApi } from "./subject.js";
import { eventsOf } from "./timeline.js";
import { compareVersions } from "./versions.js";

/** When what a change deprecates goes, by the best source there is. */
export interface PlannedRemoval {
  /** Absent where nothing says. */
  removedIn?: string;
  /** The event that gives `removedIn`. Without one, it is the note's own word. */
  removal?: Event;
  isForecast: boolean;
}

export function plannedRemoval(catalog: Catalog, change: Change): PlannedRemoval {
  const subjects = subjectsEndedBy(catalog, change);
  const [removal] = subjects
    .flatMap((subject) => eventsOf(catalog, subject))
    .filter(({ step, version }) => step === "removed" && compareMinors(version, arrivalOf(change)) > 0)
    .sort((a, b) => compareVersions(a.version, b.version));
  if (removal) return { removedIn: removal.version, removal, isForecast: removal.forecast === true };
  // A subject with events and no removal among them has had its plan withdrawn or disproved.
  return { removedIn: subjects.length === 0 ? forecastOf(change) : undefined, isForecast: true };
}

/** Removals that one line can state: of one type, in one version, with one replacement. */
export type Removals = [Event, ...Event[]];

export const isTabledRemoval = ({ step, source }: Event) => step === "removed" && source.type !== "note";

/** Every API removal in the tables, oldest first. Kinds of one version share a line, and so do versions of the same kinds. */
export const apiRemovals = perCatalog((catalog): Removals[] => {
  const all = catalog.events.filter((event) => isTabledRemoval(event) && isApi(event.subject));
  const outcome = ({ subject, version }: Event) =>
    `${version} ${JSON.stringify(replacementAt(catalog, subject, version), ["name", "until"])}`;
  const byName = [...groupBy(all, (event) => `${outcome(event)} ${event.subject.name}`).values()];
  const kindsOf = (events: Removals) => events.map(({ subject }) => subject.owner).sort();
  return [...groupBy(byName, (events) => `${outcome(events[0])} ${kindsOf(events)}`).values()]
    .map((groups) => groups.flat() as Removals)
    .sort(([a], [b]) => compareVersions(a.version, b.version));
});
