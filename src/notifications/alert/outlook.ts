import type { Catalog } from "../../model/catalog.js";
import { forecastOf, subjectsEndedBy } from "../../model/citations.js";
import type { Event } from "../../model/event.js";
import { arrivalOf, compareMinors, isUpcoming } from "../../model/minors.js";
import type { Change } from "../../model/note.js";
import { eventsOf } from "../../model/timeline.js";
import { compareVersions } from "../../model/versions.js";
import { evidenceOf } from "../../reply/event.js";
import { cited, type Rich, rich } from "../../reply/reply.js";

/** When what a change deprecates goes, by the best source there is. */
export interface Outlook {
  /** Absent where nothing says. */
  removedIn?: string;
  /** The event that gives `removedIn`. Without one, it is the note's own word. */
  removal?: Event;
  isForecast: boolean;
}

export function outlookOf(catalog: Catalog, change: Change): Outlook {
  const subjects = subjectsEndedBy(catalog, change);
  const [removal] = subjects
    .flatMap((subject) => eventsOf(catalog, subject))
    .filter(({ step, version }) => step === "removed" && compareMinors(version, arrivalOf(change)) > 0)
    .sort((a, b) => compareVersions(a.version, b.version));
  if (removal) return { removedIn: removal.version, removal, isForecast: removal.forecast === true };
  // A subject with events and no removal among them has had its plan withdrawn or disproved.
  return { removedIn: subjects.length === 0 ? forecastOf(change) : undefined, isForecast: true };
}

/** When a deprecated thing goes, and on whose word. */
export function outlookPhrase(catalog: Catalog, change: Change): Rich {
  const { removedIn, removal, isForecast } = outlookOf(catalog, change);
  const forecast = forecastOf(change);
  if (!removedIn) return rich(forecast && `not removed in ${forecast} as the note says`);
  const isOwnWord =
    removal?.source.type === "note" && removal.told?.some((told) => told.change === change.id);
  return rich(
    isForecast ? `removal planned for ${removedIn}` : `gone from ${removedIn}`,
    forecast && forecast !== removedIn && `, not ${forecast} as the note says`,
    removal && !isOwnWord && cited(evidenceOf(catalog, removal)),
    isForecast && !isUpcoming(catalog, removedIn) && " and not confirmed",
  );
}
