import { groupBy, unique } from "../base/collections.js";
import type { Cluster } from "../model/cluster.js";
import { addonNamed } from "../model/known-addons.js";
import { coversCluster, namespaceMatcher, type SharedFrom } from "../model/share.js";
import { subjectKey } from "../model/subject.js";
import type { Inventory, Use } from "../model/use.js";
import type { ClusterKey, Db } from "./schema.js";
import { sharesWith } from "./shares.js";

/*
 * What a channel may see: all of its own clusters, and of a shared one only the shared namespaces. Every read of
 * clusters, inventories and progress takes the channel that is to see it and goes through here, so nothing above the
 * store ever holds another namespace's names.
 */

export interface StoredCluster extends Cluster {
  /** The channel that sees it. */
  channel: string;
  createdBy: string;
}

/** The clusters that these channels own, or all of the workspace's. Only its owner may change a cluster. */
export async function ownClustersIn(
  db: Db,
  workspace: string,
  channels?: readonly string[],
  names?: readonly string[],
): Promise<StoredCluster[]> {
  if (channels?.length === 0) return [];
  let query = db.selectFrom("clusters").selectAll().where("workspace", "=", workspace).orderBy("name");
  if (channels) query = query.where("channel", "in", channels);
  if (names) query = query.where("name", "in", names);
  const rows = await query.execute();
  return rows.map(({ channel, name, version, provider, end_of_life, created_by }) => ({
    channel,
    name,
    version,
    provider: provider ?? undefined,
    endOfLife: end_of_life ?? undefined,
    createdBy: created_by,
  }));
}

/** The clusters that these channels own, then those that are shared with them. Names are unique in a channel. */
export async function visibleClusters(
  db: Db,
  workspace: string,
  channels: readonly string[],
  names?: readonly string[],
): Promise<StoredCluster[]> {
  const visible = await ownClustersIn(db, workspace, channels, names);
  const shares = await sharesWith(db, workspace, channels, names);
  const owners = unique(shares.map(({ owner }) => owner));
  const clustersOf = groupBy(await ownClustersIn(db, workspace, owners, names), ({ channel }) => channel);
  const taken = new Set(visible.map(({ channel, name }) => `${channel} ${name}`));
  for (const between of groupBy(shares, ({ owner, team }) => `${owner} ${team}`).values()) {
    const [{ owner, team, createdBy }] = between;
    for (const cluster of clustersOf.get(owner) ?? []) {
      const covering = between.filter((share) => coversCluster(share, cluster.name));
      if (covering.length === 0) continue;
      const namespaces = unique(covering.flatMap((share) => share.namespaces));
      const isTaken = taken.has(`${team} ${cluster.name}`);
      // The channel's own cluster keeps a name, or else the one that was shared first.
      const name = isTaken ? `${cluster.name}-${owner.toLowerCase()}` : cluster.name;
      taken.add(`${team} ${name}`);
      const share = { owner, cluster: cluster.name, namespaces };
      visible.push({ ...cluster, channel: team, name, createdBy, share });
    }
  }
  return visible;
}

/** The cluster that a channel knows by this name. */
export async function visibleCluster(db: Db, { workspace, channel, cluster }: ClusterKey) {
  const names = unique([cluster, cluster.replace(/-[^-]*$/, "")]);
  return (await visibleClusters(db, workspace, [channel], names)).find(({ name }) => name === cluster);
}

/** The channel and the name under which a cluster's rows are stored. */
export const storedAs = ({ channel, name, share }: StoredCluster) => ({
  channel: share?.owner ?? channel,
  cluster: share?.cluster ?? name,
});

export const maySee = (share: SharedFrom | undefined) =>
  share ? namespaceMatcher(share.namespaces) : () => true;

const OUTSIDE = "The rest of the cluster, such as its nodes and objects whose manifests name no namespace.";
const INCOMPLETE = "Some of your objects, perhaps, because the last scan was incomplete.";
const UNLISTED =
  "Objects that the inventory counts without their namespace. A new scan or upload lists them, unless the cluster is very large.";

/** A path, or the namespace that holds a Helm release, can be another team's. */
function visibleFile({ file = "" }: Use, isShared: (namespace?: string) => boolean): string | undefined {
  return isShared(/^Helm release ([^/]+)\//.exec(file)?.[1]) ? file : undefined;
}

export function visibleUses(uses: Use[], share: SharedFrom | undefined): Use[] {
  if (!share) return uses;
  const isShared = maySee(share);
  return uses
    .filter(({ object }) => isShared(object?.namespace))
    .map((use) => ({ ...use, file: visibleFile(use, isShared), line: undefined, others: use.othersHere }));
}

type Dated = Inventory & { origin: "scan" | "upload"; takenAt: number };

/** It names each field that a team may see, so that a new one stays hidden until it is added here. */
export function visibleInventory(inventory: Dated, share: SharedFrom | undefined): Dated {
  if (!share) return inventory;
  const { origin, takenAt, version, partial } = inventory;
  // Uses are stored in the order in which the whole cluster first showed each subject.
  const uses = [...groupBy(visibleUses(inventory.uses, share), ({ subject }) => subjectKey(subject))]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([, alike]) => alike);
  const hasUnlisted = inventory.uses.some(({ others = 0, othersHere = 0 }) => others > othersHere);
  return {
    origin,
    takenAt,
    version,
    uses,
    // An add-on's release decides which versions of the team's own custom resources are served.
    addonsElsewhere: inventory.uses
      .filter(({ subject }) => subject.type === "addon" && addonNamed(subject.name))
      .map(({ subject, value, evidence }) => ({ subject, value, evidence })),
    objects: new Set(uses.map(({ object }) => `${object?.kind} ${object?.namespace} ${object?.name}`)).size,
    partial: partial || hasUnlisted || undefined,
    unseen: [...(partial ? [INCOMPLETE] : []), ...(hasUnlisted ? [UNLISTED] : []), OUTSIDE],
  };
}
