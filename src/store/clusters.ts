import type { Cluster } from "../model/cluster.js";
import type { Db } from "./schema.js";

export interface StoredCluster extends Cluster {
  channel: string;
  createdBy: string;
}

/** The clusters of these channels, or of the whole workspace. */
export async function clustersIn(
  db: Db,
  workspace: string,
  channels?: readonly string[],
): Promise<StoredCluster[]> {
  const query = db.selectFrom("clusters").selectAll().where("workspace", "=", workspace).orderBy("name");
  const rows = await (channels ? query.where("channel", "in", channels) : query).execute();
  return rows.map(({ channel, name, version, provider, end_of_life, created_by }) => ({
    channel,
    name,
    version,
    provider: provider ?? undefined,
    endOfLife: end_of_life ?? undefined,
    createdBy: created_by,
  }));
}

export async function saveCluster(
  db: Db,
  workspace: string,
  { channel, name, version, provider, endOfLife, createdBy }: StoredCluster,
): Promise<void> {
  const values = {
    version,
    provider: provider ?? null,
    end_of_life: endOfLife ?? null,
    created_by: createdBy,
  };
  await db
    .insertInto("clusters")
    .values({ workspace, channel, name, ...values })
    .onConflict((conflict) => conflict.columns(["workspace", "channel", "name"]).doUpdateSet(values))
    .execute();
}

/** The dedup key of the blockers that scans of a cluster have reported. */
export const blockersDedupKey = (cluster: string) => `uses:${cluster}`;

/** Also deletes their inventories. Call within a transaction. */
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
  for (const table of ["inventories", "pending_inventories", "uses"] as const) {
    await db
      .deleteFrom(table)
      .where((eb) => eb.and({ workspace, channel }))
      .where("cluster", "in", names)
      .execute();
  }
}
