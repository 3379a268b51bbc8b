import { type Catalog, perCatalog } from "./catalog.js";
import { compareMinors } from "./minors.js";
import type { Change } from "./note.js";
import { isTakenAt } from "./timeline.js";
import { compareVersions, isPatch, isPrerelease } from "./versions.js";

export const fixesRegression = ({ reading, kinds }: Change) =>
  reading?.regression !== undefined || kinds.includes("regression");

const regressionFixes = perCatalog(({ changes }) => changes.filter(fixesRegression));

/** Whether a version has the regression that a patch of its own minor fixes. A minor may be any of its patches. */
export function hasRegression({ reading, versions }: Change, version: string, patch: string): boolean {
  const since = reading?.regression?.since;
  const fix = versions.find((fixed) => isPatch(fixed) && compareMinors(fixed, version) === 0);
  return (
    fix !== undefined &&
    compareVersions(version, fix) < 0 &&
    compareVersions(fix, patch) <= 0 &&
    // A version that is not before the fix is another program's.
    (!since || isTakenAt(since, version) || compareVersions(since, fix) >= 0)
  );
}

/** The regressions that a version has and a later patch of it fixes, the latest fix first. */
export function regressionsFixed(catalog: Catalog, version: string, patch: string): Change[] {
  const fixOf = ({ versions }: Change) => versions.find((fixed) => compareMinors(fixed, patch) === 0) ?? "";
  return regressionFixes(catalog)
    .filter((change) => hasRegression(change, version, patch))
    .sort((a, b) => compareVersions(fixOf(b), fixOf(a)));
}

/** The release from which a version's minor has a change: one of its own, or an earlier one of the main line. */
export function firstReleaseWith({ versions }: Change, version: string): string | undefined {
  const finals = versions.filter((release) => !isPrerelease(release));
  return finals.find((release) =>
    isPatch(release) ? compareMinors(release, version) === 0 : compareMinors(release, version) <= 0,
  );
}
