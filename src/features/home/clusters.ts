import { setImmediate } from "node:timers/promises";
import { assess, upgradeOf } from "../../assessment/assess.js";
import { blockerSummary } from "../../assessment/wording.js";
import type { Catalog } from "../../model/catalog.js";
import { type Cluster, clusterCatalog } from "../../model/cluster.js";
import { openCves, patchToMoveTo } from "../../model/exposure.js";
import { daysUntil, endOfLifeOfCluster } from "../../model/support.js";
import { compareVersions, isMinor } from "../../model/versions.js";
import { ageOf, versionOf } from "../../reply/inventory.js";
import { firstLines } from "../../reply/lists.js";
import {
  type Block,
  bold,
  channelMention,
  counted,
  heading,
  joined,
  list,
  type Rich,
  rich,
  sentence,
} from "../../reply/reply.js";
import { clustersIn } from "../../store/clusters.js";
import { inventoryOf } from "../../store/inventories.js";
import { scansIn } from "../../store/scans.js";
import type { Context } from "../context.js";

const CLUSTERS_SHOWN = 25;
const DAYS_TO_WORRY = 90;

function supportOf(catalog: Catalog, cluster: Cluster, now: number): Rich {
  const date = endOfLifeOfCluster(catalog, cluster);
  if (!date) return rich("end of support not known");
  const days = daysUntil(date, now);
  const support = cluster.provider && !cluster.endOfLife ? "standard support" : "support";
  const text =
    days < 0 ? `${support} ended ${counted(-days, "day")} ago` : `${counted(days, "day")} of ${support} left`;
  return rich(days <= DAYS_TO_WORRY ? bold(text) : text);
}

function cvesOf(catalog: Catalog, { version }: Cluster): string {
  if (catalog.cves.length === 0) return "CVEs not known";
  const open = openCves(catalog, version);
  if (open.length === 0) return "no known open CVE";
  const patch = patchToMoveTo(catalog, version);
  return `${isMinor(version) ? "up to " : ""}${counted(open.length, "open CVE")}${patch ? ` (move to ${patch})` : " (no fix released)"}`;
}

/** The clusters of these channels, oldest version first: their support, open CVEs and blockers for the next minor. */
export async function clustersAtGlance(
  { store: { db }, catalogs, clock }: Context,
  workspace: string,
  channels: ReadonlySet<string>,
): Promise<Block[]> {
  const now = clock();
  const catalog = clusterCatalog(await catalogs());
  const clusters = (await clustersIn(db, workspace))
    .filter(({ channel }) => channels.has(channel))
    .sort((a, b) => compareVersions(a.version, b.version));
  if (!catalog || clusters.length === 0) return [];
  const failing = (await scansIn(db, workspace)).filter(({ error }) => error !== null);

  const lines: Rich[] = [];
  for (const cluster of clusters.slice(0, CLUSTERS_SHOWN)) {
    const { name, channel } = cluster;
    const inventory = await inventoryOf(db, { workspace, channel, cluster: name });
    const result = inventory && assess(catalog, inventory, upgradeOf(cluster));
    const blockers = result
      ? rich(
          result.verdict === "removed" ? bold(blockerSummary(result)) : blockerSummary(result),
          ` (${ageOf(inventory, now)})`,
        )
      : sentence(`blockers not known until \`cluster ${name} uses\``);
    const isFailing = failing.some((scan) => scan.channel === channel && scan.cluster === name);
    const facts = [
      supportOf(catalog, cluster, now),
      cvesOf(catalog, cluster),
      blockers,
      isFailing && bold("its scan fails"),
    ];
    lines.push(rich(bold(name), ` ${versionOf(cluster)} in `, channelMention(channel), "\n", joined(facts)));
    // Large inventories take some milliseconds each, and Slack's other events should not wait for all of them.
    await setImmediate();
  }
  const ending = "run the same versions or newer.";
  return [
    heading("Clusters in your channels"),
    list(firstLines(lines, CLUSTERS_SHOWN, ending, clusters.length)),
  ];
}
