import type { Event } from "../../../model/event.js";
import type { ApiRow } from "../../../model/lifecycle-facts.js";
import { compareMinors } from "../../../model/minors.js";
import { compareVersions } from "../../../model/versions.js";

/** What one table's rows say, as events. */
export function apiEvents(rows: readonly ApiRow[]): Event[] {
  // A list kind comes and goes with the kind of its items.
  const kinds = rows.filter(({ kind }) => !kind.endsWith("List"));
  // Pluto enters a removal when it is announced, so one past all else that it records is a plan.
  const reach = kinds
    .flatMap((row) => [row.deprecatedIn, ...row.replacements.map(({ since }) => since)])
    .flatMap((version) => version ?? [])
    .sort(compareVersions)
    .at(-1);
  return kinds.flatMap(({ table, url, apiVersion, kind, deprecatedIn, removedIn, replacements, advice }) => {
    const source = { type: table === "guide" ? "guide" : "table", url } as const;
    const subjectOf = (name: string) => ({ type: "api", name, owner: kind }) as const;
    const leaving = {
      subject: subjectOf(apiVersion),
      source,
      replacements: replacements.map(({ apiVersion: name, since }) => ({ name, since })),
      advice: replacements.length > 0 ? undefined : advice,
    };
    const events = replacements.flatMap(({ apiVersion: name, since }): Event[] =>
      since ? [{ subject: subjectOf(name), step: "added", version: since, source }] : [],
    );
    if (deprecatedIn) events.push({ ...leaving, step: "deprecated", version: deprecatedIn });
    if (removedIn) {
      const isPlan = table === "pluto" && reach !== undefined && compareMinors(removedIn, reach) > 0;
      events.push({ ...leaving, step: "removed", version: removedIn, forecast: isPlan || undefined });
    }
    return events;
  });
}
