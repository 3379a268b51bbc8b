import { batchesOf } from "../base/batches.js";
import { groupBy, unique } from "../base/collections.js";
import type { InventoryExport } from "../model/cluster.js";
import { type Subject, subjectKey } from "../model/subject.js";
import { countOf, type Use } from "../model/use.js";
import type { ClusterKey, Db, Tables } from "./schema.js";

export type StoredInventory = InventoryExport & Pick<Tables["inventories"], "origin">;

/** An inventory without its uses. */
export type Outline = Omit<StoredInventory, "uses"> & { channel: string; cluster: string };

/** One cluster's uses of one subject with one value. */
export interface UseGroup {
  channel: string;
  cluster: string;
  count: number;
  uses: [Use, ...Use[]];
}

const FIRST_USES = 3;
/** PostgreSQL limits the size of an index's entries. */
const LONGEST_NAME = 400;

/** A note may write a name in another case, a flag without its dashes, and a histogram without a series' suffix. */
const lookUpName = ({ name }: Pick<Subject, "name">) =>
  name
    .toLowerCase()
    .replace(/^-+|\p{Cc}|_(?:bucket|sum|count)$/gu, "")
    .slice(0, LONGEST_NAME);

/** Replaces what the cluster is known to use. Call within a transaction. */
export async function saveInventory(
  db: Db,
  key: ClusterKey,
  { uses, origin, takenAt, objects, version, nodes, unseen, partial, listed }: StoredInventory,
): Promise<void> {
  const values = {
    origin,
    taken_at: takenAt,
    outline: JSON.stringify({ objects, version, nodes, unseen, partial, listed }),
  };
  await db
    .insertInto("inventories")
    .values({ ...key, ...values })
    .onConflict((conflict) => conflict.columns(["workspace", "channel", "cluster"]).doUpdateSet(values))
    .execute();
  await db
    .deleteFrom("uses")
    .where((eb) => eb.and({ ...key }))
    .execute();
  const groups = groupBy(uses, ({ subject, value = "" }) => `${subjectKey(subject)} ${value}`);
  const rows = [...groups.values()].map((alike, position) => ({
    ...key,
    position,
    name: lookUpName(alike[0].subject),
    count: countOf(alike),
    first: JSON.stringify(alike.slice(0, FIRST_USES)),
    rest: JSON.stringify(alike.slice(FIRST_USES)),
  }));
  for (const batch of batchesOf(rows)) await db.insertInto("uses").values(batch).execute();
}

/** Keeps an upload's uses, never its text, until the sender confirms it. Call after `takePendingInventory`. */
export async function savePendingInventory(
  db: Db,
  key: ClusterKey,
  user: string,
  inventory: InventoryExport,
  expiresAt: number,
): Promise<void> {
  await db
    .insertInto("pending_inventories")
    .values({ ...key, sent_by: user, inventory: JSON.stringify(inventory), expires_at: expiresAt })
    .execute();
}

export async function takePendingInventory(
  db: Db,
  key: ClusterKey,
  user: string,
  now: number,
): Promise<InventoryExport | undefined> {
  const row = await db
    .deleteFrom("pending_inventories")
    .where((eb) => eb.and({ ...key, sent_by: user }))
    .returningAll()
    .executeTakeFirst();
  return row && row.expires_at > now ? JSON.parse(row.inventory) : undefined;
}

/** Which clusters of these channels have an inventory, and how old it is. */
export async function outlinesIn(db: Db, workspace: string, channels: readonly string[]): Promise<Outline[]> {
  const rows = await db
    .selectFrom("inventories")
    .selectAll()
    .where("workspace", "=", workspace)
    .where("channel", "in", channels)
    .orderBy("cluster")
    .execute();
  return rows.map(({ channel, cluster, origin, taken_at, outline }) => ({
    ...JSON.parse(outline),
    channel,
    cluster,
    origin,
    takenAt: taken_at,
  }));
}

export const outlineOf = async (db: Db, { workspace, channel, cluster }: ClusterKey) =>
  (await outlinesIn(db, workspace, [channel])).find((outline) => outline.cluster === cluster);

/** All that one cluster is known to use. */
export async function inventoryOf(db: Db, key: ClusterKey): Promise<StoredInventory | undefined> {
  const outline = await outlineOf(db, key);
  if (!outline) return undefined;
  const rows = await db
    .selectFrom("uses")
    .select(["first", "rest"])
    .where((eb) => eb.and({ ...key }))
    .orderBy("position")
    .execute();
  return { ...outline, uses: rows.flatMap(({ first, rest }) => [...JSON.parse(first), ...JSON.parse(rest)]) };
}

/**
 * What the clusters of these channels use that goes by one of these subjects' names, whatever its type or owner.
 * It costs what it finds, however large the inventories are.
 */
export async function groupsNamed(
  db: Db,
  workspace: string,
  channels: readonly string[],
  subjects: readonly Pick<Subject, "name">[],
): Promise<UseGroup[]> {
  const groups: UseGroup[] = [];
  for (const names of batchesOf(unique(subjects.map(lookUpName)))) {
    const rows = await db
      .selectFrom("uses")
      .select(["channel", "cluster", "count", "first", "rest"])
      .where("workspace", "=", workspace)
      .where("name", "in", names)
      .where("channel", "in", channels)
      .execute();
    for (const { first, rest, ...row } of rows)
      groups.push({ ...row, uses: JSON.parse(first).concat(JSON.parse(rest)) });
  }
  return groups;
}
