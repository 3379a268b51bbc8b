import { setImmediate } from "node:timers/promises";
import { assess, upgradeOf } from "../../assessment/assess.js";
import { blockerSummary } from "../../assessment/wording.js";
import { groupBy } from "../../base/collections.js";
import { currentFleets, type PlannedFleet } from "../../fleet/fleet.js";
import { planHeadline } from "../../fleet/reply.js";
import type { FleetRun } from "../../fleet/update.js";
import { clusterLines, lateDateBlocks, planSentences, teamLines } from "../../fleet/wording.js";
import type { Catalog } from "../../model/catalog.js";
import { type Cluster, clusterCatalog, isStale } from "../../model/cluster.js";
import { openCves, patchToMoveTo } from "../../model/exposure.js";
import { compareVersions, isMinor } from "../../model/versions.js";
import { ageOf, sharedNamespaces, supportLeft, versionOf } from "../../reply/inventory.js";
import { firstLines } from "../../reply/lists.js";
import {
  type Block,
  bold,
  channelMention,
  counted,
  heading,
  joined,
  list,
  paragraph,
  type Rich,
  rich,
  section,
  sentence,
} from "../../reply/reply.js";
import { clustersIn, type StoredCluster } from "../../store/clusters.js";
import { inventoryOf } from "../../store/inventories.js";
import { scansIn } from "../../store/scans.js";
import type { Db } from "../../store/schema.js";
import type { Store } from "../../store/store.js";
import type { Context } from "../context.js";

const CLUSTERS_SHOWN = 25;
const PLANS_SHOWN = 3;
const PLAN_LINES = 10;

function cvesOf(catalog: Catalog, { version }: Cluster): string {
  if (catalog.cves.length === 0) return "CVEs not known";
  const open = openCves(catalog, version);
  if (open.length === 0) return "no known open CVE";
  const patch = patchToMoveTo(catalog, version);
  return `${isMinor(version) ? "up to " : ""}${counted(open.length, "open CVE")}${patch ? ` (move to ${patch})` : " (no fix released)"}`;
}

async function blockersOf(
  db: Db,
  { workspace, catalog, now }: FleetRun,
  cluster: StoredCluster,
): Promise<Rich> {
  const { name, channel, share } = cluster;
  const inventory = await inventoryOf(db, { workspace, channel, cluster: name });
  if (!inventory)
    return sentence(
      share ? "blockers not known: no inventory" : `blockers not known until \`cluster ${name} uses\``,
    );
  const result = assess(catalog, inventory, { ...upgradeOf(cluster), now });
  const summary =
    result.verdict === "clear" && isStale(inventory, now) ? "blockers not known" : blockerSummary(result);
  return rich(
    result.verdict === "removed" ? bold(summary) : summary,
    share && rich(" in ", sharedNamespaces(share)),
    ` (${ageOf(inventory, now)})`,
  );
}

async function planBlocks(store: Store, run: FleetRun, clusters: readonly StoredCluster[]): Promise<Block[]> {
  const blocks: Block[][] = [];
  for (const [channel, seen] of groupBy(clusters, ({ channel }) => channel)) {
    if (blocks.length >= PLANS_SHOWN) break;
    const isShown = ({ clusters }: PlannedFleet) =>
      seen.some(({ name }) => name === clusters[0]?.cluster.name);
    for (const fleet of (await currentFleets(store, run, channel)).filter(isShown)) {
      blocks.push([
        paragraph(
          channelMention(channel),
          " ",
          bold(planHeadline(fleet, run.now)),
          planSentences(fleet, run),
        ),
        list(firstLines(clusterLines(fleet, run), PLAN_LINES, "not shown.")),
        ...lateDateBlocks(fleet, run),
        ...section("By team", firstLines(fleet.shares.length > 0 ? teamLines(fleet) : [], PLAN_LINES)),
      ]);
    }
  }
  return blocks.length > 0 ? [heading("Upgrade plans"), ...blocks.flat()] : [];
}

/**
 * The plans of these channels, then their clusters, oldest version first: support, open CVEs and blockers for the
 * next minor. Someone who is in a cluster's own channel is not shown a team's part of it as well.
 */
export async function clustersAtGlance(
  { store, catalogs, clock }: Context,
  workspace: string,
  channels: ReadonlySet<string>,
): Promise<Block[]> {
  const catalog = clusterCatalog(await catalogs());
  const clusters = (await clustersIn(store.db, workspace, [...channels]))
    .filter(({ share }) => !share || !channels.has(share.owner))
    .sort((a, b) => compareVersions(a.version, b.version));
  if (!catalog || clusters.length === 0) return [];
  const run = { workspace, catalog, now: clock() };
  const failing = (await scansIn(store.db, workspace)).filter(({ error }) => error !== null);

  const rows: { cluster: StoredCluster; text: Rich }[] = [];
  for (const cluster of clusters.slice(0, CLUSTERS_SHOWN)) {
    const { name, channel } = cluster;
    const facts = [
      supportLeft(catalog, cluster, run.now),
      cvesOf(catalog, cluster),
      await blockersOf(store.db, run, cluster),
      failing.some((scan) => scan.channel === channel && scan.cluster === name) && bold("its scan fails"),
    ];
    rows.push({
      cluster,
      text: rich(` ${versionOf(cluster)} in `, channelMention(channel), "\n", joined(facts)),
    });
    // Large inventories take some milliseconds each, and Slack's other events should not wait for all of them.
    await setImmediate();
  }
  const lines = [...groupBy(rows, ({ text }) => JSON.stringify(text)).values()].map((alike) =>
    rich(bold(alike.map(({ cluster }) => cluster.name).join(", ")), alike[0].text),
  );
  const total = lines.length + clusters.length - rows.length;
  return [
    ...(await planBlocks(store, run, clusters)),
    heading("Clusters in your channels"),
    list(firstLines(lines, lines.length, "run the same versions or newer.", total)),
  ];
}
