import { ownClustersIn, type StoredCluster, visibleClusters } from "./boundary.js";
import { markPlanDue } from "./plans.js";
import type { Db } from "./schema.js";
import { upsert } from "./upsert.js";

export { ownClustersIn, type StoredCluster };

/** The clusters that these channels see, shared ones included. Without channels, each cluster once, as its owner's. */
export const clustersIn = (db: Db, workspace: string, channels?: readonly string[]) =>
  channels ? visibleClusters(db, workspace, channels) : ownClustersIn(db, workspace);

export async function saveCluster(
  db: Db,
  workspace: string,
  { channel, name, version, provider, endOfLife, createdBy }: StoredCluster,
): Promise<void> {
  const row = { workspace, channel, name, version, provider, end_of_life: endOfLife, created_by: createdBy };
  await upsert(db, "clusters", ["workspace", "channel", "name"], [row]);
  await markPlanDue(db, { workspace, channel });
}

/** The dedup key of the blockers that scans of a cluster have reported. */
export const blockersDedupKey = (cluster: string) => `uses:${cluster}`;

const CLUSTER_TABLES = [
  "inventories",
  "pending_inventories",
  "uses",
  "shares",
  "plan_clusters",
  "plan_namespaces",
] as const;

/** Also deletes their inventories, their shares and their progress. Call within a transaction. */
export async function deleteClusters(
  db: Db,
  workspace: string,
  channel: string,
  names: readonly string[],
): Promise<void> {
  await db
    .deleteFrom("clusters")
    .where((eb) => eb.and({ workspace, channel }))
    .where("name", "in", names)
    .execute();
  await db
    .deleteFrom("told")
    .where((eb) => eb.and({ workspace, channel }))
    .where("matter", "in", names.map(blockersDedupKey))
    .execute();
  // A scan's error may name a Helm release or a namespace.
  await db
    .updateTable("scans")
    .set({ error: null, failures: 0 })
    .where((eb) => eb.and({ workspace, channel }))
    .where("cluster", "in", names)
    .execute();
  await markPlanDue(db, { workspace, channel });
  for (const table of CLUSTER_TABLES) {
    await db
      .deleteFrom(table)
      .where((eb) => eb.and({ workspace, channel }))
      .where("cluster", "in", names)
      .execute();
  }
}
