import { groupBy } from "../base/collections.js";
import type { Event } from "../model/event.js";
import type { SubjectList } from "../model/lifecycle-facts.js";
import { nextMinor } from "../model/minors.js";
import { compareVersions } from "../model/versions.js";

/** The code's lists record no removals: what one has and the next lacks went between the two. */
export function inferredRemovals(rosters: readonly SubjectList[]): Event[] {
  const oldestFirst = rosters.toSorted(
    (a, b) => compareVersions(a.minor, b.minor) || Number(a.isDraft) - Number(b.isDraft),
  );
  return [...groupBy(oldestFirst, ({ type }) => type).values()].flatMap((ofType) =>
    ofType.flatMap(({ type, minor, names, source, isDraft }, index) => {
      const before = ofType[index - 1];
      if (!before) return [];
      const earliest = nextMinor(before.minor);
      // Master drops gates for the next minor before any entry names that minor.
      const version = before.minor === minor ? earliest : minor;
      const left = new Set(names);
      return before.names
        .filter((name) => !left.has(name))
        .map(
          (name): Event => ({
            subject: { type, name },
            step: "removed",
            version,
            earliest: earliest === version ? undefined : earliest,
            forecast: isDraft || undefined,
            source,
          }),
        );
    }),
  );
}
