import SemVer from "semver/classes/semver.js";
import coerce from "semver/functions/coerce.js";
import parse from "semver/functions/parse.js";

interface Parsed {
  semver: SemVer;
  /** The fourth number of `7.1.3.1`, for which semver has no place. */
  revision: number;
  minor: string;
}

const parsed = new Map<string, Parsed>();
const MOST_REMEMBERED = 50_000;

/** Python projects write `2.16.0rc1` for semver's `2.16.0-rc1`. */
const UNHYPHENATED_PRERELEASE = /(?<=\d)\.?(?=(?:a|b|rc|alpha|beta|dev|pre)\.?\d*$)/i;

const LEADING_ZEROS = /(?<![^.v-])0+(?=\d)/g;
const FOUR_NUMBERS = /^(\d+\.\d+\.\d+)\.(\d+)/;

function parseVersion(version: string): Parsed {
  const unpadded = version.replace(LEADING_ZEROS, "");
  const three = unpadded.replace(FOUR_NUMBERS, "$1");
  const semver =
    parse(three) ??
    coerce(three.replace(UNHYPHENATED_PRERELEASE, "-"), { includePrerelease: true }) ??
    new SemVer("0.0.0");
  const revision = Number(FOUR_NUMBERS.exec(unpadded)?.[2] ?? 0);
  return { semver, revision, minor: `${semver.major}.${semver.minor}` };
}

function parsedOf(version: string): Parsed {
  let result = parsed.get(version);
  if (!result) {
    result = parseVersion(version);
    if (parsed.size >= MOST_REMEMBERED) parsed.clear();
    parsed.set(version, result);
  }
  return result;
}

/** Oldest first. A minor (`1.28`) sorts with its `.0`, and `2.15.0.post1` after `2.15.0`. */
export function compareVersions(a: string, b: string): number {
  if (a === b) return 0;
  const first = parsedOf(a);
  const second = parsedOf(b);
  const order =
    first.semver.compareMain(second.semver) ||
    first.revision - second.revision ||
    first.semver.comparePre(second.semver);
  if (order !== 0 || isMinor(a) || isMinor(b)) return order;
  return a.localeCompare(b, "en", { numeric: true });
}

export const newestFirst = (a: string, b: string) => compareVersions(b, a);

export const newestOf = (versions: readonly string[]) => [...new Set(versions)].sort(compareVersions).at(-1);

/** Later than any release. */
export const FAR_FUTURE = "9999.0";

/** The part of a monorepo that has numbers of its own: `helm-chart` in `4.5.6+helm-chart`. `+k3s1` is a build. */
export const partOf = (version: string) => /\+([a-z-]+(?:-v\d+)?)$/.exec(version)?.[1];

/** The versions of the project itself. Where every one is a part's, a chart's are still not. */
export function ownVersions(versions: Iterable<string>): string[] {
  const all = [...versions];
  const whole = all.filter((version) => !partOf(version));
  const programs = all.filter((version) => !/chart|helm/.test(partOf(version) ?? ""));
  return [whole, programs].find(({ length }) => length > 0) ?? all;
}

export function minorOf(version: string): string {
  return parsedOf(version).minor;
}

/** `1.28`, as opposed to `1.28.0`. */
export function isMinor(version: string): boolean {
  return /^\d+\.\d+$/.test(version);
}

export function isPrerelease(version: string): boolean {
  return parsedOf(version).semver.prerelease.length > 0;
}

/** A release on a maintenance branch: `1.28.4`, but neither `1.28.0` nor `1.28.0-rc.1`. */
export function isPatch(version: string): boolean {
  const { semver, revision } = parsedOf(version);
  return semver.patch > 0 || revision > 0;
}

/**
 * A version as people type it and clusters print it (`1.27+`, `v1.24.14-gke.2700`, `v1.30.2+k3s1`, `1.29.x`),
 * as a minor or a release. Upstream's own pre-release suffixes stay; a vendor's go.
 */
export function readVersion(typed: string): string | undefined {
  const match =
    /^v?(\d{1,4}\.\d{1,4})(?:\.x|(\.\d{1,4}(?:\.\d{1,6})?)([-.]?(?:alpha|beta|rc)\.?\d+|\.post\d+)?)?(?:[-+][\w.+-]*)?$/.exec(
      typed.trim().toLowerCase(),
    );
  return match ? `${match[1]}${match[2] ?? ""}${match[3] ?? ""}` : undefined;
}

/** The first of these versions on each branch, newest branch first. A final release stands for its pre-releases. */
export function firstOnEachBranch(versions: readonly string[]): string[] {
  const first = new Map<string, string>();
  for (const version of versions.toSorted(compareVersions)) {
    const earlier = first.get(minorOf(version));
    if (!earlier || (isPrerelease(earlier) && !isPrerelease(version))) first.set(minorOf(version), version);
  }
  return [...first.values()].reverse();
}
