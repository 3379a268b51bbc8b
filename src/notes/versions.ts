import SemVer from "semver/classes/semver.js";
import coerce from "semver/functions/coerce.js";
import parse from "semver/functions/parse.js";

const parsed = new Map<string, SemVer>();
const MOST_REMEMBERED = 50_000;

/** Python projects write `2.16.0rc1` for semver's `2.16.0-rc1`. */
const UNHYPHENATED_PRERELEASE = /(?<=\d)\.?(?=(?:a|b|rc|alpha|beta|dev|pre)\.?\d*$)/i;

function semverOf(version: string): SemVer {
  let result = parsed.get(version);
  if (!result) {
    result =
      parse(version) ??
      coerce(version.replace(UNHYPHENATED_PRERELEASE, "-"), { includePrerelease: true }) ??
      new SemVer("0.0.0");
    if (parsed.size >= MOST_REMEMBERED) parsed.clear();
    parsed.set(version, result);
  }
  return result;
}

/** Oldest first. A minor (`1.28`) sorts with its `.0`, and `2.15.0.post1` after `2.15.0`. */
export function compareVersions(a: string, b: string): number {
  if (a === b) return 0;
  const order = semverOf(a).compare(semverOf(b));
  if (order !== 0 || isMinor(a) || isMinor(b)) return order;
  return a.localeCompare(b, "en", { numeric: true });
}

export function minorOf(version: string): string {
  const { major, minor } = semverOf(version);
  return `${major}.${minor}`;
}

/** `1.28`, as opposed to `1.28.0`. */
export function isMinor(version: string): boolean {
  return /^\d+\.\d+$/.test(version);
}

export function isPrerelease(version: string): boolean {
  return semverOf(version).prerelease.length > 0;
}

/** A release on a maintenance branch: `1.28.4`, but neither `1.28.0` nor `1.28.0-rc.1`. */
export function isPatch(version: string): boolean {
  return semverOf(version).patch > 0;
}

/**
 * A version as people type it and clusters print it (`1.27+`, `v1.24.14-gke.2700`, `v1.30.2+k3s1`, `1.29.x`),
 * as a minor or a release. Upstream's own pre-release suffixes stay; a vendor's go.
 */
export function readVersion(typed: string): string | undefined {
  const match =
    /^v?(\d{1,4}\.\d{1,4})(?:\.x|(\.\d{1,4})(-(?:alpha|beta|rc)\.?\d+|\.post\d+)?)?(?:[-+][\w.+-]*)?$/.exec(
      typed.trim().toLowerCase(),
    );
  return match ? `${match[1]}${match[2] ?? ""}${match[3] ?? ""}` : undefined;
}
