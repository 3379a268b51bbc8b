import type { Catalog } from "../model/catalog.js";
import type { Cluster } from "../model/cluster.js";
import { type Cve, type Exposure, exposureOf, findCve } from "../model/exposure.js";
import { minorOf } from "../model/versions.js";
import { mainPrLink, releaseLink } from "./change.js";
import { clusterLines } from "./clusters.js";
import { excerpt, oneLine } from "./excerpt.js";
import { gistOf } from "./gist.js";
import { markdownToRich } from "./markdown.js";
import { type Block, bold, joined, link, type Rich, rich } from "./reply.js";

function cveVerdict(cve: Cve, { version }: { version: string }): string {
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
    case "unfixed":
      return "no fix is known, so see the advisory for a mitigation";
    case "unknown":
      return cve.lastAffected
        ? `no fix is known, and the affected versions are listed only up to ${cve.lastAffected.join(", ")}`
        : "no source lists its versions";
  }
}

const ANSWERS: Record<Exposure["state"], string> = {
  fixed: "Not affected",
  newer: "Not affected",
  older: "Not listed as affected",
  behind: "Affected",
  "branch-unfixed": "Affected",
  unfixed: "Affected",
  "patch-unknown": "It depends on the patch",
  unknown: "Not known",
};

/** Yes or no for each version or cluster. */
export function cveVerdictLines(cve: Cve, targets: readonly { version: string; name?: string }[]): Rich[] {
  if (targets.length > 0 && cve.fixes === "elsewhere") {
    return [
      rich(
        `${cve.id} is in ${cve.software ?? "other software"}, not in Kubernetes itself. Check the version of that.`,
      ),
    ];
  }
  return targets.map(({ version, name }) => {
    // A note that names a CVE does not say which versions have it.
    const answer = cve.fixes === "mentioned" ? "By the notes alone" : ANSWERS[exposureOf(cve, version).state];
    const target = name ? `${name} (${version})` : version;
    return rich(bold(answer), `: ${target}, for ${cve.id}: ${cveVerdict(cve, { version })}.`);
  });
}

/** The CVE's id, severity and title, or the words of the note that names it. */
export function cveHeadline(cve: Cve, length: number): Rich {
  const [change] = cve.changes;
  const title = cve.title
    ? excerpt(markdownToRich(cve.title), { length })
    : change
      ? gistOf(change, length)
      : [];
  return rich(
    { ...link(cve.id, cve.url), bold: true },
    cve.severity && `, ${cve.severity}`,
    ": ",
    oneLine(title),
  );
}

function fixesLine(catalog: Catalog, { fixed, fixes, fixedElsewhere }: Cve): Rich {
  if (fixedElsewhere.length > 0 && fixed.length === 0) return rich(`Fixed in ${fixedElsewhere.join("; ")}`);
  if (fixes === "unfixed") return rich("No fix is known.");
  if (fixed.length === 0) return rich("No fixed version is listed; see the advisory.");
  const versions = joined(
    fixed.map((version) => releaseLink(catalog, version)),
    ", ",
  );
  return rich(fixes === "listed" ? "Fixed in " : "Addressed in the notes of ", versions);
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
        cve.fixes !== "elsewhere" ? clusters : [],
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
