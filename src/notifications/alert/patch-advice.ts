import { groupBy } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import type { Cluster } from "../../model/cluster.js";
import { type Cve, openCves } from "../../model/exposure.js";
import { compareMinors } from "../../model/minors.js";
import type { Change } from "../../model/note.js";
import { regressionsFixed } from "../../model/regressions.js";
import { compareVersions, isMinor } from "../../model/versions.js";
import { releaseLink } from "../../reply/change.js";
import { cveHeadline } from "../../reply/cves.js";
import { citedGist } from "../../reply/gist.js";
import { inlineList } from "../../reply/lists.js";
import {
  type Block,
  bold,
  cited,
  counted,
  joined,
  link,
  type Rich,
  rich,
  section,
} from "../../reply/reply.js";

/** What a new patch fixes for the clusters of one version. */
export interface PatchAdvice {
  patch: string;
  clusters: [Cluster, ...Cluster[]];
  cves: Cve[];
  regressions: Change[];
  /** The new patches themselves bring a reason. One that older patches brought has been given before. */
  isNews: boolean;
}

const MOST_CVES_NAMED = 2;
const LINE_LENGTH = 220;

/** `patches` are new, and newest first. */
export function adviceOn(
  catalog: Catalog,
  patches: readonly string[],
  all: readonly Cluster[],
): PatchAdvice[] {
  const alike = groupBy(all, ({ version, provider }) => `${version} ${provider}`);
  return [...alike.values()].flatMap((clusters) => {
    const [{ version, provider }] = clusters;
    const own = patches.filter(
      (next) => compareMinors(next, version) === 0 && compareVersions(next, version) > 0,
    );
    const [patch] = own;
    if (!patch) return [];
    // Of a cluster with no patch version, it is only known that it lacks the new ones.
    const isNew = (versions: readonly string[]) => versions.some((fix) => own.includes(fix));
    const counts = (versions: readonly string[]) => !isMinor(version) || isNew(versions);
    const cves = openCves(catalog, version)
      .filter(({ cve, fix }) => fix && compareVersions(fix, patch) <= 0 && counts(cve.fixed))
      .map(({ cve }) => cve);
    const regressions = regressionsFixed(catalog, version, patch).filter(
      ({ versions, reading }) => counts(versions) && !(provider && reading?.audience === "kubeadm"),
    );
    const isNews =
      cves.some(({ fixed }) => isNew(fixed)) || regressions.some(({ versions }) => isNew(versions));
    return { patch, clusters, cves, regressions, isNews };
  });
}

export function adviceLine(catalog: Catalog, { patch, clusters, cves, regressions }: PatchAdvice): Rich {
  const [{ version, provider }] = clusters;
  const who = rich(bold(clusters.map(({ name }) => name).join(", ")), ` (${version}): `);
  const release = releaseLink(catalog, patch);
  if (cves.length + regressions.length === 0) {
    return rich(who, release, " fixes no known CVE or regression of this version.");
  }
  const named = cves.map(({ id, url, severity }) => rich(link(id, url), severity && `: ${severity}`));
  const fixes = [
    cves.length > 0 && rich(counted(cves.length, "CVE"), cited(inlineList(named, MOST_CVES_NAMED))),
    regressions.length > 0 && counted(regressions.length, "regression"),
  ];
  return rich(
    who,
    bold("upgrade to "),
    { ...release, bold: true },
    provider && ` once ${provider.toUpperCase()} offers it`,
    ". It fixes ",
    joined(fixes, " and "),
    ` that ${version} ${isMinor(version) ? "may have" : "has"}.`,
  );
}

/** The reasons in full, less those that the same message gives elsewhere. */
export function adviceDetails(
  catalog: Catalog,
  advice: readonly PatchAdvice[],
  given: ReadonlySet<string>,
): Block[] {
  const seen = new Set(given);
  const isFirst = ({ id }: { id: string }) => !seen.has(id) && seen.add(id);
  return advice.flatMap(({ patch, cves, regressions }) => {
    const lines = [
      ...cves.filter(isFirst).map((cve) => cveHeadline(cve, LINE_LENGTH)),
      ...regressions.filter(isFirst).map((change) => citedGist(catalog, change, LINE_LENGTH)),
    ];
    return section(`Fixed by ${patch}`, lines);
  });
}
