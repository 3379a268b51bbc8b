import { listsBy, unique } from "../base/collections.js";
import { type Catalog, perCatalog } from "./catalog.js";
import type { Event } from "./event.js";
import { arrivalOf, isAhead } from "./minors.js";
import type { Change } from "./note.js";
import type { Statement } from "./reading.js";
import { distinctSubjects, type Subject } from "./subject.js";
import { subjectsNamed } from "./timeline.js";

const changesById = perCatalog(
  ({ changes }) => new Map(changes.filter(({ reading }) => reading).map((change) => [change.id, change])),
);
const eventsByChange = perCatalog(({ events }) =>
  listsBy(events, ({ told = [] }) => told.map(({ change }) => change)),
);

export function changesCitedBy(catalog: Catalog, { told = [] }: Event): Change[] {
  return unique(told.flatMap(({ change }) => changesById(catalog).get(change) ?? []));
}

export function eventsCiting(catalog: Catalog, change: Change): readonly Event[] {
  return eventsByChange(catalog).get(change.id) ?? [];
}

export const isEnding = ({ step }: Event | Statement) => step === "deprecated" || step === "removed";

/** What a change deprecates, removes or plans to remove, also where a better source gives another date. */
export function subjectsEndedBy(catalog: Catalog, change: Change): Subject[] {
  const citing = eventsCiting(catalog, change).filter(isEnding);
  const named = (change.reading?.statements ?? [])
    .filter(isEnding)
    .flatMap(({ subjects }) => subjects)
    .flatMap(({ type, name, owner }) =>
      // A flag without its program may be any other tool's.
      subjectsNamed(catalog, name).filter(
        (known) => known.owner === owner || (!owner && known.type === type && type !== "flag"),
      ),
    );
  return distinctSubjects([...citing.map(({ subject }) => subject), ...named]);
}

/** The minor for which a change announces a removal. One that had passed when it was written is an abandoned plan. */
export function forecastOf(change: Change): string | undefined {
  return change.reading?.statements?.find(
    ({ step, version }) => step === "removed" && version && isAhead(version, arrivalOf(change)),
  )?.version;
}

/** Whether a change only deprecates or removes feature gates, which affects only those who still set them. */
export function endsOnlyGates({ reading }: Change): boolean {
  const subjects = (reading?.statements ?? []).filter(isEnding).flatMap((statement) => statement.subjects);
  return subjects.length > 0 ? subjects.every(({ type }) => type === "gate") : reading?.gates !== undefined;
}
