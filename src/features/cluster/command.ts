import { groupBy } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { clusterNames } from "../../fleet/wording.js";
import type { Catalog } from "../../model/catalog.js";
import { type Cluster, clusterProject } from "../../model/cluster.js";
import { daysUntil, endOfLifeOfCluster, providerPeriodsOf } from "../../model/support.js";
import { compareVersions, minorOf } from "../../model/versions.js";
import { CLUSTER_USAGE, readClusterRequest, type TypedCluster } from "../../question/cluster.js";
import { ageOf, sharedNamespaces, versionOf } from "../../reply/inventory.js";
import {
  type Block,
  bold,
  channelMention,
  counted,
  footnote,
  list,
  paragraph,
  type Reply,
  rich,
  say,
  sentence,
} from "../../reply/reply.js";
import { clustersIn } from "../../store/clusters.js";
import { outlinesIn } from "../../store/inventories.js";
import { subscriptionsIn } from "../../store/subscriptions.js";
import type { Asker } from "../chat.js";
import { type Context, catalogFor } from "../context.js";
import type { Command } from "../feature.js";
import { forget } from "./forget.js";
import { refuseShared, refuseUnknownVersions, rememberClusters } from "./remember.js";
import { usesCommand } from "./uses.js";

export const clusterCommand: Command = async (context, request, words) => {
  const project = clusterProject(context.projects);
  const asked = readClusterRequest(words);
  if (!project && asked?.action === "uses")
    throw new InputError("Clusters need `kubernetes` in SIGWATCH_SOURCES. Nothing was stored.");
  if (!project || !asked) return undefined;
  const catalog = await catalogFor(context, project);
  switch (asked.action) {
    case "list":
      return listClusters(context, request, catalog);
    case "forget":
      return forget(context, request, asked);
    case "uses":
      return usesCommand(context, request, catalog, asked);
    case "set":
      return remember(context, request, catalog, asked.clusters);
  }
};

async function remember(
  context: Context,
  asker: Asker,
  catalog: Catalog,
  clusters: TypedCluster[],
): Promise<Reply> {
  refuseUnknownVersions(catalog, clusters);
  await context.store.exclusively(async (db) => {
    await refuseShared(
      db,
      asker.place,
      clusters.map(({ name }) => name),
    );
    await rememberClusters(db, asker.place, clusters, asker.user);
  });
  const reply = await listClusters(context, asker, catalog);
  const obstacle = await asker.obstacle?.();
  if (obstacle) reply.blocks.push(paragraph(bold("Reminders cannot reach you yet. "), sentence(obstacle)));
  return reply;
}

/** Only once standard support has ended. */
function extendedSupportOf(catalog: Catalog, { provider, version, endOfLife }: Cluster, now: number): string {
  const period =
    provider && !endOfLife
      ? providerPeriodsOf(catalog, provider).find(({ minor }) => minor === minorOf(version))
      : undefined;
  if (!period?.endOfExtended || !(daysUntil(period.endOfLife ?? "", now) < 0)) return "";
  const hasEnded = daysUntil(period.endOfExtended, now) < 0;
  return hasEnded
    ? `; extended support ended too, on ${period.endOfExtended}`
    : `; extended support ends on ${period.endOfExtended}`;
}

function sharedFootnotes(clusters: readonly Cluster[]): Block[] {
  const shared = clusters.flatMap(({ name, share }) => (share ? { name, share } : []));
  return [...groupBy(shared, ({ share }) => `${share.owner} ${share.namespaces}`).values()].map((alike) => {
    const [{ share }] = alike;
    const names = clusterNames(alike.map(({ name }) => name));
    return footnote(
      channelMention(share.owner),
      " shares ",
      sharedNamespaces(share),
      ` on ${names}, read-only.`,
    );
  });
}

async function listClusters({ store, clock }: Context, { place }: Asker, catalog: Catalog): Promise<Reply> {
  const { workspace, channel } = place;
  const clusters = await clustersIn(store.db, workspace, [channel]);
  if (clusters.length === 0) return say(`There are no clusters here. ${CLUSTER_USAGE}`);
  const now = clock();
  const outlines = new Map((await outlinesIn(store.db, workspace, [channel])).map((it) => [it.cluster, it]));
  const stateOf = (cluster: Cluster) => {
    const date = endOfLifeOfCluster(catalog, cluster);
    // A provider's extended support goes on after this date.
    const end = cluster.provider && !cluster.endOfLife ? "end of standard support" : "end of life";
    const support = date
      ? `${daysUntil(date, now) < 0 ? `past its ${end} since` : `${end} on`} ${date}${cluster.endOfLife ? ", as you gave it" : ""}`
      : "end of life unknown";
    const outline = outlines.get(cluster.name);
    return `${versionOf(cluster)}, ${support}${extendedSupportOf(catalog, cluster, now)}${outline ? `; ${ageOf(outline, now)}` : ""}`;
  };
  const groups = groupBy(
    clusters.sort((a, b) => compareVersions(a.version, b.version)),
    stateOf,
  );
  const hasAlerts = (await subscriptionsIn(store.db, workspace, channel)).some(
    ({ topic }) => topic !== "digest",
  );
  const unknown = clusters.find(({ name, share }) => !share && !outlines.has(name));
  const summary = `${counted(clusters.length, "cluster")} here`;
  return {
    summary,
    blocks: [
      paragraph(bold(`${summary}:`)),
      list(
        [...groups].map(([state, group]) =>
          rich(bold(group.map(({ name }) => name).join(", ")), `: ${state}`),
        ),
      ),
      ...sharedFootnotes(clusters),
      footnote(
        clusters.some(({ share }) => !share) && "Reminders come 90, 30 and 7 days before end of life. ",
        sentence(
          hasAlerts
            ? "Alerts here name the clusters that they affect, and say which patches to take."
            : "For patch advice and alerts that name these clusters, `subscribe deprecations, security`.",
        ),
        unknown &&
          sentence(` To hear what breaks in it, send its manifests after \`cluster ${unknown.name} uses\`.`),
      ),
    ],
  };
}
