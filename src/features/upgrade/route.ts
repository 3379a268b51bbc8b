import { unique } from "../../base/collections.js";
import { InputError, NotKnownError } from "../../base/errors.js";
import type { Catalog } from "../../model/catalog.js";
import { minorsOf } from "../../model/catalog.js";
import { compareMinors, newestReleases, nextMinor } from "../../model/minors.js";
import { compareVersions, isMinor, isPatch, minorOf, partOf, readVersion } from "../../model/versions.js";

/** The way from one version to another. A minor as `from` is its `.0`; as `to`, its latest patch. */
export interface Route {
  from: string;
  to: string;
  /** The minors that are entered, oldest first; for an upgrade within one minor, that minor. */
  hops: string[];
}

function versionOf(typed: string): string {
  const version = readVersion(typed);
  if (version) return version;
  throw new InputError(
    `"${typed.slice(0, 40)}" is not a version. Write it like \`1.28\` or \`v1.28.4-gke.100\`.`,
  );
}

/** Throws an `InputError` that explains a reversed, empty or unknown range. */
export function routeOf(catalog: Catalog, typedFrom: string, typedTo: string): Route {
  const [from, to] = [versionOf(typedFrom), versionOf(typedTo)];
  const { title } = catalog.project;
  const released = [...newestReleases(catalog).keys()];
  const [oldest, newest] = [released[0], released.at(-1)];
  if (!oldest || !newest)
    throw new InputError(`No release of ${title} has been read yet. Run \`sigwatch sync\`.`);

  const known = minorsOf(catalog);
  // What is announced for the next minor is worth knowing before its first pre-release.
  const unknown = [from, to].find(
    (version) => !known.has(minorOf(version)) && minorOf(version) !== nextMinor(newest),
  );
  if (unknown) {
    const part = [...catalog.releases.keys()].filter((it) => minorOf(it) === minorOf(unknown)).map(partOf)[0];
    const cause = part
      ? `${unknown} is a version of ${part}, not of ${title} itself`
      : `There are no notes for ${title} ${minorOf(unknown)}`;
    throw new NotKnownError(`${cause}. The known versions run from ${oldest} to ${newest}.`);
  }

  const isOneMinor = compareMinors(from, to) === 0;
  const order = isOneMinor && isMinor(to) && !isMinor(from) ? -1 : compareVersions(from, to);
  if (order === 0) {
    throw new InputError(
      `${from} and ${to} are the same version. For the next minor, try \`upgrade ${from} ${nextMinor(from)}\`.`,
    );
  }
  if (order > 0) {
    throw new InputError(
      `${from} is newer than ${to}, which makes this a downgrade. Give the older version first: \`upgrade ${to} ${from}\`.`,
    );
  }
  if (isOneMinor) return { from, to, hops: [minorOf(to)] };

  const hops = unique([...known, minorOf(to)]).filter(
    (minor) => compareMinors(minor, from) > 0 && compareMinors(minor, to) <= 0,
  );
  // A cluster cannot skip a minor, so one whose changelog could not be read is still a hop, with APIs of its own to lose.
  for (
    let minor = nextMinor(from);
    catalog.project.runsOnClusters && compareMinors(minor, to) < 0;
    minor = nextMinor(minor)
  ) {
    if (!hops.includes(minor)) hops.push(minor);
  }
  return { from, to, hops: hops.sort(compareVersions) };
}

/** The hop that brings what these releases carry; undefined if `from` has it already or `to` still lacks it. */
export function hopOf({ from, to, hops }: Route, versions: readonly string[]): string | undefined {
  const isInherited = (version: string) =>
    compareVersions(version, from) <= 0 && (compareMinors(version, from) === 0 || !isPatch(version));
  if (versions.some(isInherited)) return undefined;
  const reached = versions.filter((version) => isMinor(to) || compareVersions(version, to) <= 0).map(minorOf);
  return hops.find((hop) => reached.includes(hop));
}
