import type { Catalog } from "../../model/catalog.js";
import { newestCveFirst, RANGE_DATABASES } from "../../model/cves.js";
import {
  cvesOf,
  exposureOf,
  firstWithAllFixes,
  isFixedIn,
  type OpenCve,
  openCves,
  patchToMoveTo,
} from "../../model/exposure.js";
import { compareMinors } from "../../model/minors.js";
import { isMinor, minorOf } from "../../model/versions.js";
import { cveHeadline } from "../../reply/cves.js";
import {
  type Block,
  bold,
  counted,
  footnote,
  joined,
  link,
  list,
  type Rich,
  rich,
} from "../../reply/reply.js";

const TITLE_LENGTH = 120;
const MOST_UNJUDGED = 5;

function advice(catalog: Catalog, version: string, open: readonly OpenCve[]): string | false {
  const moveTo = patchToMoveTo(catalog, version);
  if (!moveTo) return open.length > 0 && ` No release has a fix for ${open.length === 1 ? "it" : "them"}.`;
  const closed = open.filter(({ cve }) => isFixedIn(cve, moveTo)).length;
  const closes = closed < open.length ? `${closed} of them` : open.length === 1 ? "it" : "them all";
  if (compareMinors(moveTo, version) > 0)
    return ` ${minorOf(version)} has no fix to take; ${moveTo} or later closes ${closes}.`;
  const complete = firstWithAllFixes(catalog, version);
  return ` Move to ${moveTo} or later, which closes ${closes}.${complete === moveTo ? "" : ` The first release with every fix is ${complete}.`}`;
}

/** How many CVEs a version still has, and what to do. `name` is a cluster's. */
export function exposureSentence(catalog: Catalog, version: string, name?: string): Rich {
  const open = openCves(catalog, version);
  const at = isMinor(version) ? `${version}.0` : version;
  const count =
    open.length === 0
      ? "No known CVE is"
      : `${counted(open.length, "known CVE")} ${open.length === 1 ? "is" : "are"}`;
  return rich(
    bold(`${count} open ${name ? `on ${name} (${at})` : `in ${at}`}.`),
    advice(catalog, version, open),
    isMinor(version) && " Give the patch version to leave out what it has fixed.",
  );
}

export function openList(open: readonly OpenCve[]): Block {
  return list(
    open.map(({ cve, fix }) =>
      rich(
        cveHeadline(cve, TITLE_LENGTH),
        ` (${cve.severity ? "" : "unrated; "}${fix ? `fixed in ${fix}` : "no fix"})`,
      ),
    ),
  );
}

/** What the count leaves out. */
export function caveats(catalog: Catalog, version: string): Block {
  const cves = [...cvesOf(catalog).values()];
  const unranged = cves.filter(
    (cve) => cve.fixes === "unknown" || (cve.lastAffected && exposureOf(cve, version).state === "unknown"),
  );
  const ofDependencies = cves.filter(
    (cve) =>
      cve.fixes === "mentioned" && ["behind", "patch-unknown"].includes(exposureOf(cve, version).state),
  );
  const [newest] = cves
    .filter(({ fixes }) => fixes === "listed")
    .map(({ id }) => id)
    .sort(newestCveFirst);
  const read = new Set(catalog.facts.vulnerabilities?.map(({ source }) => source));
  const unread = [
    ...(catalog.facts.advisories ? [] : ["the official CVE feed"]),
    ...Object.values(RANGE_DATABASES).filter((source) => !read.has(source)),
  ];
  return footnote(
    unread.length > 0 && bold(`This may be incomplete: ${unread.join(" and ")} could not be read. `),
    unranged.length > 0 &&
      rich(
        "Not judged, since no source gives versions: ",
        joined(
          [
            ...unranged.slice(0, MOST_UNJUDGED).map(({ id, url }) => link(id, url)),
            unranged.length > MOST_UNJUDGED && `${unranged.length - MOST_UNJUDGED} more`,
          ],
          ", ",
        ),
        ". ",
      ),
    ofDependencies.length > 0 &&
      `Later patches of ${minorOf(version)} name ${counted(ofDependencies.length, "more CVE")}, mostly in dependencies. `,
    newest && `The newest with known versions is ${newest}. `,
    "These are upstream's versions: a vendor's build may differ, and most add-ons are not covered.",
  );
}
