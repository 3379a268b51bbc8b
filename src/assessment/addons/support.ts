import type { AddonRange, Fit } from "../../model/addon.js";
import type { Catalog } from "../../model/catalog.js";
import { addonNamed } from "../../model/known-addons.js";
import { compareMinors, shifted } from "../../model/minors.js";
import { daysUntil } from "../../model/support.js";
import { isTakenAt } from "../../model/timeline.js";
import { compareVersions, minorOf } from "../../model/versions.js";
import { openAddonCves } from "./cves.js";
import { covers, isAbove, isBelow, rangeByRule, rangeOf, rangesOf } from "./ranges.js";
import { rowsOf } from "./table.js";

/** How one release of an add-on fits one Kubernetes minor. */
export interface AddonSupport {
  name: string;
  version?: string;
  target: string;
  start?: string;
  fit: Fit;
  /** What the release lists, also where that gives no verdict. */
  range?: AddonRange;
  /** The first and the last release that the project's table has. */
  listed?: [AddonRange, AddonRange];
  /** The release to move to, which is absent where none lists the target. */
  moveTo?: AddonRange;
  endOfLife?: { date?: string; hasPassed: boolean; isRetired?: boolean; url: string };
}

export interface SupportQuestion {
  target: string;
  /** The minor that runs now, by default the one before the target. */
  start?: string;
  /** Where the upgrade ends, if that is after the target. */
  finalTarget?: string;
  now: number;
}

export function endOfLifeOf(
  catalog: Catalog,
  name: string,
  version: string | undefined,
  now: number,
): AddonSupport["endOfLife"] {
  const retired = addonNamed(name)?.retired;
  if (retired) return { ...retired, hasPassed: daysUntil(retired.date, now) < 0, isRetired: true };
  if (!version) return undefined;
  const cycles = rowsOf(catalog, "addonCycles", name);
  const { endOfLife, url } = cycles.find((cycle) => cycle.version === minorOf(version)) ?? {};
  if (!endOfLife || !url) return undefined;
  return endOfLife === true
    ? { hasPassed: true, url }
    : { date: endOfLife, hasPassed: daysUntil(endOfLife, now) < 0, url };
}

/** The newest patch of the nearest minor that lists the target. One that can be installed beforehand comes first. */
export function bestRelease(
  catalog: Catalog,
  name: string,
  listed: AddonRange[],
  { target, start = shifted(target, -1), finalTarget = target, now }: SupportQuestion,
) {
  const byRule = [shifted(target, -1), target].flatMap((minor) => rangeByRule(name, minor) ?? []);
  const hasEnded = (range: AddonRange) => endOfLifeOf(catalog, name, range.version, now)?.hasPassed;
  const merit = (range: AddonRange) =>
    16 * Number(covers(range, shifted(target, -1))) +
    8 * Number(covers(range, start)) +
    4 * Number(covers(range, finalTarget)) +
    2 * Number(!hasEnded(range)) +
    Number(openAddonCves(catalog, name, range.version).length === 0);
  const ranked = [...byRule, ...listed]
    .filter((range) => covers(range, target))
    .sort((a, b) => merit(b) - merit(a));
  const equals = ranked.filter((range) => merit(range) === merit(ranked[0] as AddonRange));
  // Of releases that are all past their end of life, the newest is the least behind.
  const best = equals.find((range) => !hasEnded(range)) ?? equals.at(-1);
  return equals.findLast((range) => best && compareMinors(range.version, best.version) === 0);
}

export function addonSupport(
  catalog: Catalog,
  name: string,
  version: string | undefined,
  question: SupportQuestion,
): AddonSupport {
  const { target, now } = question;
  const { basis, retired } = addonNamed(name) ?? {};
  const ranges = rangesOf(catalog, name);
  const [first, last] = [ranges[0], ranges.at(-1)];
  const unknown: AddonSupport = {
    name,
    version,
    target,
    start: question.start,
    fit: "unknown",
    listed: first && last && [first, last],
    endOfLife: endOfLifeOf(catalog, name, version, now),
  };
  if (!version) return unknown;
  const own = rangeByRule(name, version) ?? rangeOf(ranges, version);
  if (own && covers(own, target)) return { ...unknown, fit: "supported", range: own };

  const later = ranges.filter((range) => !isTakenAt(range.version, version));
  const successor = bestRelease(catalog, name, later, question);
  // A patch that has no row lists no newer minor than a later patch of its own.
  const sibling = later.find(
    (range) => compareMinors(range.version, version) === 0 && isAbove(range, target),
  );
  const range = own ?? sibling;
  if (!range) {
    const isBeforeTable = first && compareMinors(version, first.version) < 0;
    return { ...unknown, moveTo: isBeforeTable ? successor : undefined };
  }
  if (basis === "built for") return { ...unknown, range, moveTo: successor };
  if (isAbove(range, target))
    return { ...unknown, fit: successor || retired ? "too-old" : "unknown", range, moveTo: successor };
  const earlier = ranges.filter((other) => compareVersions(other.version, range.version) < 0).reverse();
  const moveTo = rangeByRule(name, target) ?? earlier.find((other) => covers(other, target));
  // containerd's table begins at a recent minor, and says nothing of those before it.
  const isBeforeTable =
    ranges.length > 0 && basis === "recommended" && ranges.every((row) => isBelow(row, target));
  return isBeforeTable ? unknown : { ...unknown, fit: "too-new", range, moveTo };
}

/** The documented fields of an add-on in JSON. */
export const addonToJson = ({ name, version, fit, moveTo, endOfLife }: AddonSupport) => ({
  name,
  version: version ?? null,
  fit,
  moveTo: moveTo?.version ?? null,
  endOfLife: endOfLife?.date ?? null,
});
