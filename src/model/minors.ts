import { unique } from "../base/collections.js";
import { type Catalog, perCatalog } from "./catalog.js";
import type { Change } from "./note.js";
import { compareVersions, isPatch, isPrerelease, minorOf, ownVersions } from "./versions.js";

/** Compares the minors of two versions, oldest first. */
export const compareMinors = (a: string, b: string) => compareVersions(minorOf(a), minorOf(b));

/** The newest final release of each minor, oldest minor first. */
export const newestReleases = perCatalog((catalog): ReadonlyMap<string, string> => {
  const finals = ownVersions(catalog.releases.keys())
    .filter((version) => !isPrerelease(version))
    .reverse();
  return new Map(finals.map((version) => [minorOf(version), version]));
});

export const newestMinor = perCatalog(({ releases }): string | undefined => {
  const newest = ownVersions(releases.keys()).find((version) => !isPrerelease(version));
  return newest && minorOf(newest);
});

/** The newest stable release, with the other branches' releases of the same day. */
export function latestReleases({ releases }: Catalog, isAllowed = (_version: string) => true): string[] {
  const candidates = [...releases.values()].filter(({ version }) => isAllowed(version));
  const stable = candidates.filter(({ version }) => !isPrerelease(version));
  const newest = stable[0] ?? candidates[0];
  const sameDay = stable.filter(({ date }) => date && date === newest?.date);
  return newest ? unique([newest, ...sameDay]).map(({ version }) => version) : [];
}

/** Whether the minor is still to be released, as far as the notes tell. */
export function isUpcoming(catalog: Catalog, minor: string): boolean {
  return compareMinors(minor, newestMinor(catalog) ?? minor) > 0;
}

const minorNumber = (version: string) => Number(minorOf(version).split(".")[1]);

/** The minor so many after a version's or, if negative, before it. */
export const shifted = (version: string, minors: number) =>
  minorOf(version).replace(/\d+$/, (minor) => String(Math.max(0, Number(minor) + minors)));

export const nextMinor = (version: string) => shifted(version, 1);

/** How many upgrades take a cluster from one version's minor to another's. */
export const upgradesBetween = (from: string, to: string) => minorNumber(to) - minorNumber(from);

/** The release that brought a change to the main line or, for a fix on branches only, its oldest release. */
export function arrivalOf({ versions }: Change): string {
  const mainLine = versions.filter((version) => !isPatch(version));
  return mainLine.find((version) => !isPrerelease(version)) ?? mainLine[0] ?? versions[0] ?? "";
}

/** Whether a minor that a note names is one of its project's later ones, and not some other program's. */
export function isAhead(minor: string, release: string): boolean {
  const majors = Number.parseInt(minor, 10) - Number.parseInt(release, 10);
  return compareMinors(minor, release) > 0 && (majors === 0 || (majors === 1 && minor.endsWith(".0")));
}
