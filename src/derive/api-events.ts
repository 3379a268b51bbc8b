import type { Event } from "../model/event.js";
import { compareMinors } from "../model/minors.js";
import { newestOf } from "../model/versions.js";

/** What one table says of one kind in one API version. Versions of Kubernetes are minors. */
export interface ApiRow {
  table: "guide" | "pluto";
  url: string;
  /** `batch/v1beta1`. */
  apiVersion: string;
  kind: string;
  deprecatedIn?: string;
  removedIn?: string;
  /** The table words the removal as still to come. */
  isPlan?: boolean;
  /** API versions of the same kind, the preferred one first. */
  replacements: { apiVersion: string; since?: string }[];
  /** In Markdown, what to move to where no other API version serves the kind. */
  advice?: string;
}

/** What one table's rows say, as events. */
export function apiEvents(rows: readonly ApiRow[]): Event[] {
  // A list kind comes and goes with the kind of its items.
  const kinds = rows.filter(({ kind }) => !kind.endsWith("List"));
  // Pluto enters a removal when it is announced, so one past all else that it records is a plan.
  const newest = newestOf(
    kinds
      .flatMap((row) => [row.deprecatedIn, ...row.replacements.map(({ since }) => since)])
      .flatMap((version) => version ?? []),
  );
  return kinds.flatMap((row) => {
    const { table, url, apiVersion, kind, deprecatedIn, removedIn, replacements, advice } = row;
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
      const isPlan = table === "pluto" ? newest && compareMinors(removedIn, newest) > 0 : row.isPlan;
      events.push({ ...leaving, step: "removed", version: removedIn, forecast: isPlan || undefined });
    }
    return events;
  });
}
