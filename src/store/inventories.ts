import { batchesOf } from "../base/batches.js";
import { groupBy, unique } from "../base/collections.js";
import type { InventoryExport } from "../model/cluster.js";
import { type Subject, subjectKey } from "../model/subject.js";
import { countOf, type Use } from "../model/use.js";
import {
  type StoredCluster,
  storedAs,
  visibleCluster,
  visibleClusters,
  visibleInventory,
  visibleUses,
} from "./boundary.js";
import { markPlanDue } from "./plans.js";
import type { ClusterKey, Db, Tables } from "./schema.js";
import { upsert } from "./upsert.js";

export type StoredInventory = InventoryExport & Pick<Tables["inventories"], "origin">;

/** An inventory without its uses. That of a shared cluster counts no objects. */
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
  const outline = JSON.stringify({ objects, version, nodes, unseen, partial, listed });
  const row = { ...key, origin, taken_at: takenAt, outline };
  await upsert(db, "inventories", ["workspace", "channel", "cluster"], [row]);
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
  await db
    .updateTable("plan_clusters")
    .set({ basis: null })
    .where((eb) => eb.and({ ...key }))
    .execute();
  await markPlanDue(db, key);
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

const keyOf = ({ channel, cluster }: { channel: string; cluster: string }) => `${channel} ${cluster}`;

const ownersOf = (clusters: readonly StoredCluster[]) => unique(clusters.map((it) => storedAs(it).channel));

const parseOutline = ({
  origin,
  taken_at,
  outline,
}: Tables["inventories"]): Omit<StoredInventory, "uses"> => ({
  ...JSON.parse(outline),
  origin,
  takenAt: taken_at,
});

const parseUses = ({ first, rest }: { first: string; rest: string }): Use[] =>
  JSON.parse(first).concat(JSON.parse(rest));

/** Which of the clusters that these channels see have an inventory, and how old it is. */
export async function outlinesIn(db: Db, workspace: string, channels: readonly string[]): Promise<Outline[]> {
  const clusters = await visibleClusters(db, workspace, channels);
  if (clusters.length === 0) return [];
  const rows = await db
    .selectFrom("inventories")
    .selectAll()
    .where("workspace", "=", workspace)
    .where("channel", "in", ownersOf(clusters))
    .execute();
  const stored = new Map(rows.map((row) => [keyOf(row), parseOutline(row)]));
  return clusters.flatMap((cluster) => {
    const whole = stored.get(keyOf(storedAs(cluster)));
    if (!whole) return [];
    const { uses: _, ...outline } = visibleInventory({ ...whole, uses: [] }, cluster.share);
    return { ...outline, channel: cluster.channel, cluster: cluster.name };
  });
}

/** All that the channel may see of what one cluster uses. */
export async function inventoryOf(db: Db, key: ClusterKey): Promise<StoredInventory | undefined> {
  const cluster = await visibleCluster(db, key);
  if (!cluster) return undefined;
  const stored = { workspace: key.workspace, ...storedAs(cluster) };
  const row = await db
    .selectFrom("inventories")
    .selectAll()
    .where((eb) => eb.and(stored))
    .executeTakeFirst();
  if (!row) return undefined;
  const groups = await db
    .selectFrom("uses")
    .select(["first", "rest"])
    .where((eb) => eb.and(stored))
    .orderBy("position")
    .execute();
  return visibleInventory({ ...parseOutline(row), uses: groups.flatMap(parseUses) }, cluster.share);
}

/**
 * What these channels may see that goes by one of these subjects' names, whatever its type or owner.
 * It costs what it finds, however large the inventories are.
 */
export async function groupsNamed(
  db: Db,
  workspace: string,
  channels: readonly string[],
  subjects: readonly Pick<Subject, "name">[],
): Promise<UseGroup[]> {
  const clusters = await visibleClusters(db, workspace, channels);
  if (clusters.length === 0) return [];
  const viewsOf = groupBy(clusters, (cluster) => keyOf(storedAs(cluster)));
  const groups: UseGroup[] = [];
  for (const names of batchesOf(unique(subjects.map(lookUpName)))) {
    const rows = await db
      .selectFrom("uses")
      .select(["channel", "cluster", "first", "rest"])
      .where("workspace", "=", workspace)
      .where("name", "in", names)
      .where("channel", "in", ownersOf(clusters))
      .execute();
    for (const row of rows) {
      const views = viewsOf.get(keyOf(row)) ?? [];
      const all = views.length > 0 ? parseUses(row) : [];
      for (const { channel, name, share } of views) {
        const uses = visibleUses(all, share) as UseGroup["uses"];
        if (uses.length > 0) groups.push({ channel, cluster: name, count: countOf(uses), uses });
      }
    }
  }
  return groups;
}
