import type { AddonRange } from "../../model/addon.js";
import type { Catalog } from "../../model/catalog.js";
import { addonNamed } from "../../model/known-addons.js";
import { compareMinors } from "../../model/minors.js";
import { isSkewed, newestControlPlaneFor } from "../../model/skew.js";
import { isTakenAt } from "../../model/timeline.js";
import { compareVersions, minorOf } from "../../model/versions.js";
import { rowsOf } from "./table.js";

export const isAbove = ({ newest }: AddonRange, minor: string) =>
  !!newest && compareMinors(minor, newest) > 0;
export const isBelow = ({ oldest }: AddonRange, minor: string) =>
  !!oldest && compareMinors(minor, oldest) < 0;
export const covers = (range: AddonRange, minor: string) => !isAbove(range, minor) && !isBelow(range, minor);

/** The range that follows from the version itself, for an add-on that has such a rule. */
export function rangeByRule(addon: string, version: string): AddonRange | undefined {
  const rule = addonNamed(addon)?.rangeRule;
  // Another major is a fork's or a chart's own numbering.
  if (!rule || !version.startsWith("1.")) return undefined;
  const oldest = minorOf(version);
  const newest = rule.type === "skew" && isSkewed(addon) ? newestControlPlaneFor(addon, version) : oldest;
  return { addon, version: oldest, oldest, newest, url: rule.url };
}

/** Oldest release first. An old release that names no last minor cannot outlast the later ones that do. */
export function rangesOf(catalog: Catalog, addon: string): AddonRange[] {
  const rows = rowsOf(catalog, "addonRanges", addon).toSorted((a, b) =>
    compareVersions(a.version, b.version),
  );
  return rows.map((row, position) => ({
    ...row,
    newest: row.newest ?? rows.slice(position).find(({ newest }) => newest)?.newest,
  }));
}

/** A minor stands for its newest patch. */
export function rangeOf(ranges: readonly AddonRange[], version: string): AddonRange | undefined {
  return ranges.findLast(
    (row) => (row.andLater || compareMinors(row.version, version) === 0) && isTakenAt(row.version, version),
  );
}
