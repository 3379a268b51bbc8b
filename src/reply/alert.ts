import { replacementAt } from "../lifecycle/apis.js";
import { type Cve, exposureOf, findCve } from "../lifecycle/cves.js";
import { arrivalOf, isKubernetes, upgradesBetween } from "../lifecycle/minors.js";
import { type Outlook, outlookOf } from "../lifecycle/outlook.js";
import { announcementsIn, sentencesOf } from "../notes/alerts-wording.js";
import type { Catalog } from "../notes/catalog.js";
import type { Cluster } from "../notes/cluster.js";
import { groupBy } from "../notes/collections.js";
import type { Change } from "../notes/model.js";
import {
  compareVersions,
  firstOnEachBranch,
  isMinor,
  isPatch,
  isPrerelease,
  minorOf,
} from "../notes/versions.js";
import { replacementAdvice, tableLink } from "./api.js";
import { changeDetails, mainPrLink, releaseLink } from "./change.js";
import { excerpt, oneLine, withoutUrgencyMark } from "./excerpt.js";
import { markdownToRich } from "./markdown.js";
import { type Block, bold, counted, joined, link, type Rich, rich } from "./reply.js";

const ADVICE =
  /\b(?:instead|in favou?r of|migrate|replaced (?:by|with)|(?:please|should|must) (?:use|switch))\b|^use\b/i;

/** A note on one line. Of a long one, the sentences that say what goes and what to use instead. */
export function gistOf(change: Change, length: number): Rich {
  const announced = new Set(announcementsIn(change.text).map(({ sentence }) => sentence));
  const sentences = sentencesOf(change.text);
  // What "the following flags:" are stands below, and what "this feature" is stands first.
  const standsAlone = ![...announced].some((sentence) => /:\W*$/.test(sentence));
  const refersBack = [...announced].some((sentence) =>
    /\b(?:it|this|these|those|they|the feature)\b/i.test(sentence),
  );
  const isCondensed =
    change.text.length > length && announced.size > 0 && standsAlone && !change.actionRequired;
  const kept = sentences.filter(
    (sentence, position) =>
      announced.has(sentence) || ADVICE.test(sentence) || (refersBack && position === 0),
  );
  const text = withoutUrgencyMark(isCondensed ? kept.join(" ") : change.text);
  // What to do often stands last, after the words "action required".
  const isMatch = /action required/i.test(text)
    ? (word: string) => /^(?:action|required)$/i.test(word)
    : undefined;
  return excerpt(oneLine(markdownToRich(text)), { length, isMatch });
}

/** When a deprecated thing goes, and on whose word. */
export function outlookPhrase(catalog: Catalog, { removedIn, api, removal, forecast }: Outlook): Rich {
  if (!removedIn) return [];
  const source = api?.removed ? tableLink(api.removed) : removal && mainPrLink(catalog, removal);
  if (!api && !removal) return rich(`removal planned for ${removedIn}`);
  const correction = forecast && forecast !== removedIn ? `, not ${forecast} as the note says` : "";
  return rich(`gone from ${removedIn}${correction}`, source && rich(" (", source, ")"));
}

/** A line for each verdict, naming the clusters that it applies to with their versions. */
function clusterLines(
  catalog: Catalog,
  clusters: readonly Cluster[],
  group: (cluster: Cluster) => string,
  verdict: (cluster: Cluster) => string,
): Rich[] {
  const own = isKubernetes(catalog) ? clusters : [];
  const byEnding = groupBy(
    own.toSorted((a, b) => compareVersions(a.version, b.version)),
    (cluster) => ` (${group(cluster)}): ${verdict(cluster)}`,
  );
  return [...byEnding].map(([ending, together]) =>
    rich(bold(together.map(({ name }) => name).join(", ")), ending),
  );
}

function distance({ version }: Cluster, event: string, at: string): string {
  const upgrades = upgradesBetween(version, at);
  if (upgrades > 0) return `${event} is ${counted(upgrades, "upgrade")} away`;
  const lacksPatch = upgrades === 0 && isPatch(at) && (isMinor(version) || compareVersions(version, at) < 0);
  return lacksPatch ? `${event} comes with ${at}` : `${event} already applies`;
}

/** The first release with the change on the cluster's way: on its own branch, or else on the next that has it. */
function reachesAt(change: Change, { version }: Cluster): string {
  const ahead = change.versions.filter(
    (other) => !isPrerelease(other) && upgradesBetween(version, other) >= 0,
  );
  return ahead[0] ?? arrivalOf(change);
}

/** A deprecation or removal: what, from when, what to use instead, and how near it is to each cluster. */
export function alertEntries(catalog: Catalog, change: Change, clusters: readonly Cluster[]): Block[] {
  const arrival = arrivalOf(change);
  const isRemoval = change.alerts.includes("removal");
  const outlook = outlookOf(catalog, change);
  const label = isRemoval
    ? change.alerts.includes("deprecation")
      ? "Removed or deprecated"
      : "Removed"
    : "Deprecated";
  const verdict = (cluster: Cluster) => {
    const reaches = reachesAt(change, cluster);
    if (isRemoval) return distance(cluster, "the removal", reaches);
    return outlook.removedIn
      ? distance(cluster, "the removal", outlook.removedIn)
      : distance(cluster, "the deprecation", reaches);
  };

  const backports = firstOnEachBranch(change.versions).filter(
    (version) => isPatch(version) && version !== arrival,
  );
  const where = [isPatch(arrival) ? arrival : minorOf(arrival), ...backports].join(", ");
  const text = joined(
    [
      rich(
        joined([bold(`${label} in ${where}`), !isRemoval && outlookPhrase(catalog, outlook)], ", "),
        ": ",
        gistOf(change, 450),
      ),
      outlook.api && replacementAdvice(replacementAt(catalog, outlook.api)),
      ...clusterLines(catalog, clusters, ({ version }) => minorOf(version), verdict),
    ],
    "\n",
  );
  return [{ type: "entry", text, details: changeDetails(catalog, change) }];
}

function cveVerdict(cve: Cve, { version }: Cluster): string {
  const exposure = exposureOf(cve, version);
  switch (exposure.state) {
    case "fixed":
      return "has the fix";
    case "behind":
      return `move to ${exposure.fix} or later`;
    case "patch-unknown":
      return `needs ${exposure.fix} or later`;
    case "branch-unfixed":
      return `no fix is listed for ${minorOf(version)}; the nearest is ${exposure.fix}`;
    case "newer":
      return "newer than every branch with a listed fix";
    case "older":
      return "older than the versions listed as affected";
    case "unknown":
      return "no fixed version is known";
  }
}

/** The CVE's id, severity and title, or the words of the note that names it. */
export function cveHeadline(cve: Cve, length: number): Rich {
  const [change] = cve.changes;
  const title = cve.title ? markdownToRich(cve.title) : change ? gistOf(change, length) : [];
  return rich(
    { ...link(cve.id, cve.url), bold: true },
    cve.severity && `, ${cve.severity}`,
    ": ",
    oneLine(title),
  );
}

function fixesLine(catalog: Catalog, { fixed, fixesAreListed, fixedElsewhere }: Cve): Rich {
  if (fixedElsewhere.length > 0 && fixed.length === 0) return rich(`Fixed in ${fixedElsewhere.join("; ")}`);
  if (fixed.length === 0) return rich("No fixed version is listed; see the advisory.");
  const versions = joined(
    fixed.map((version) => releaseLink(catalog, version)),
    ", ",
  );
  return rich(fixesAreListed ? "Fixed in " : "Addressed in the notes of ", versions);
}

/** A CVE: severity, affected and fixed versions, and the patch that each cluster should move to. */
export function cveEntries(catalog: Catalog, id: string, clusters: readonly Cluster[]): Block[] {
  const cve = findCve(catalog, id.toUpperCase());
  if (!cve) return [];
  const text = joined(
    [
      cveHeadline(cve, 400),
      cve.affected.length > 0 && `Affects ${cve.affected.join("; ")}`,
      fixesLine(catalog, cve),
      ...clusterLines(
        catalog,
        cve.fixed.length > 0 ? clusters : [],
        ({ version }) => version,
        (cluster) => cveVerdict(cve, cluster),
      ),
    ],
    "\n",
  );
  const details = joined([
    !cve.severity && "Severity not stated",
    cve.url && link("Advisory", cve.url),
    ...cve.changes.slice(0, 3).map((change) => mainPrLink(catalog, change)),
  ]);
  return [{ type: "entry", text, details }];
}
