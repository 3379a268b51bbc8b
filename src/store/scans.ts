import { randomUUID } from "node:crypto";
import type { ClusterKey, Db, ScanRow } from "./schema.js";

export interface ScanClaim extends ClusterKey {
  claim: string;
}

export async function scansIn(db: Db, workspace: string, channel?: string): Promise<ScanRow[]> {
  const query = db.selectFrom("scans").selectAll().where("workspace", "=", workspace).orderBy("cluster");
  return (channel ? query.where("channel", "=", channel) : query).execute();
}

/** Makes these the workspace's scanned clusters, each due at once unless its scan is under way. */
export async function registerScans(db: Db, workspace: string, keys: readonly ClusterKey[]): Promise<void> {
  for (const { channel, cluster } of await scansIn(db, workspace)) {
    if (keys.some((key) => key.channel === channel && key.cluster === cluster)) continue;
    await db
      .deleteFrom("scans")
      .where((eb) => eb.and({ workspace, channel, cluster }))
      .execute();
  }
  for (const key of keys) {
    await db
      .insertInto("scans")
      .values({ ...key, due_at: 0, failures: 0 })
      .onConflict((conflict) =>
        conflict
          .columns(["workspace", "channel", "cluster"])
          .doUpdateSet({ due_at: 0 })
          .where("scans.claim", "is", null),
      )
      .execute();
  }
}

/** Leases a scan that is due. It is one statement, so of several replicas one alone gets it. */
export async function claimScan(
  db: Db,
  key: ClusterKey,
  now: number,
  leaseMs: number,
): Promise<ScanClaim | undefined> {
  const claim = randomUUID();
  const { numUpdatedRows } = await db
    .updateTable("scans")
    .set({ claim, due_at: now + leaseMs })
    .where((eb) => eb.and({ ...key }))
    .where("due_at", "<=", now)
    .executeTakeFirst();
  return numUpdatedRows > 0n ? { ...key, claim } : undefined;
}

/** The row as it then is; undefined if the lease ran out and another process has taken the scan. */
export function updateClaimedScan(
  db: Db,
  claim: ScanClaim,
  values: Partial<ScanRow>,
): Promise<ScanRow | undefined> {
  return db
    .updateTable("scans")
    .set(values)
    .where((eb) => eb.and({ ...claim }))
    .returningAll()
    .executeTakeFirst();
}
