import { batchesOf } from "../base/batches.js";
import { groupBy, unique } from "../base/collections.js";
import type { Gap, NamespaceCounts, TrackedSubject } from "../model/plan.js";
import { maySee, storedAs, visibleCluster, visibleClusters, visibleUses } from "./boundary.js";
import type { ClusterKey, Db } from "./schema.js";

export interface ClusterProgress {
  /** The catalog and the cluster's version that it was worked out for. Absent once the inventory has changed. */
  basis?: string;
  /** Of the newest inventory that has been counted. */
  takenAt: number;
  gap?: Gap;
}

export type NamespaceProgress<Detail> = NamespaceCounts & { subjects: TrackedSubject<Detail>[] };

const MOST_PATTERNS_IN_SQL = 100;

const keyOf = ({ channel, cluster }: { channel: string; cluster: string }) => `${channel} ${cluster}`;

/** Call within `exclusively`. */
export async function saveProgress<Detail>(
  db: Db,
  key: ClusterKey,
  { basis, takenAt, gap }: ClusterProgress,
  namespaces: readonly NamespaceProgress<Detail>[],
): Promise<void> {
  await deleteProgress(db, key);
  await db
    .insertInto("plan_clusters")
    .values({ ...key, basis, taken_at: takenAt, gap })
    .execute();
  const rows = namespaces.map(({ subjects, ...counts }) => ({
    ...key,
    ...counts,
    subjects: JSON.stringify(subjects),
  }));
  for (const batch of batchesOf(rows)) await db.insertInto("plan_namespaces").values(batch).execute();
}

export async function deleteProgress(db: Db, key: ClusterKey): Promise<void> {
  for (const table of ["plan_clusters", "plan_namespaces"] as const) {
    await db
      .deleteFrom(table)
      .where((eb) => eb.and({ ...key }))
      .execute();
  }
}

/** By cluster, for a channel's own plan. */
export async function progressBases(
  db: Db,
  key: Omit<ClusterKey, "cluster"> | ClusterKey,
): Promise<Map<string, ClusterProgress>> {
  const rows = await db
    .selectFrom("plan_clusters")
    .selectAll()
    .where((eb) => eb.and({ ...key }))
    .execute();
  return new Map(
    rows.map(({ cluster, basis, taken_at, gap }) => [
      cluster,
      { basis: basis ?? undefined, takenAt: taken_at, gap: gap ?? undefined },
    ]),
  );
}

/** By cluster, the counts that a channel may see. It reads no findings, so it costs little for a large fleet. */
export async function countsIn(
  db: Db,
  workspace: string,
  channel: string,
): Promise<Map<string, { gap?: Gap; namespaces: NamespaceCounts[] }>> {
  const clusters = await visibleClusters(db, workspace, [channel]);
  if (clusters.length === 0) return new Map();
  const owners = unique(clusters.map((cluster) => storedAs(cluster).channel));
  // This only saves a team from reading the other teams' rows. What it may see is decided below.
  const patterns = unique(clusters.flatMap(({ share }) => share?.namespaces ?? "*"));
  const isTeam = !patterns.includes("*") && patterns.length <= MOST_PATTERNS_IN_SQL;
  const counted = await db
    .selectFrom("plan_clusters")
    .select(["channel", "cluster", "gap"])
    .where("workspace", "=", workspace)
    .where("channel", "in", owners)
    .execute();
  const rows = await db
    .selectFrom("plan_namespaces")
    .select(["channel", "cluster", "namespace", "open", "fixed", "risks"])
    .where("workspace", "=", workspace)
    .where("channel", "in", owners)
    .$if(isTeam, (query) =>
      query.where((eb) =>
        eb.or(patterns.map((pattern) => eb("namespace", "like", pattern.replaceAll("*", "%")))),
      ),
    )
    .execute();
  const gaps = new Map(counted.map((row) => [keyOf(row), row.gap ?? undefined]));
  const byCluster = groupBy(rows, keyOf);
  return new Map(
    clusters.flatMap((cluster) => {
      const key = keyOf(storedAs(cluster));
      if (!gaps.has(key)) return [];
      const isVisible = maySee(cluster.share);
      const namespaces = (byCluster.get(key) ?? [])
        .filter(({ namespace }) => isVisible(namespace))
        .map(({ namespace, open, fixed, risks }) => ({ namespace, open, fixed, risks }));
      return [[cluster.name, { gap: gaps.get(key), namespaces }]];
    }),
  );
}

/** What the channel may see of a cluster's open and fixed findings: in these namespaces, or in all. */
export async function progressOf<Detail>(
  db: Db,
  key: ClusterKey,
  namespaces?: readonly string[],
): Promise<NamespaceProgress<Detail>[]> {
  const cluster = await visibleCluster(db, key);
  if (!cluster) return [];
  const query = db
    .selectFrom("plan_namespaces")
    .select(["namespace", "open", "fixed", "risks", "subjects"])
    .where((eb) => eb.and({ workspace: key.workspace, ...storedAs(cluster) }));
  const rows = namespaces ? [] : await query.execute();
  for (const batch of batchesOf(namespaces ?? []))
    rows.push(...(await query.where("namespace", "in", batch).execute()));
  const isVisible = maySee(cluster.share);
  const narrowed = ({ findings, fixedPlaces, ...subject }: TrackedSubject<Detail>) => ({
    ...subject,
    findings: findings.map((finding) => ({ ...finding, places: visibleUses(finding.places, cluster.share) })),
    fixedPlaces: visibleUses(fixedPlaces, cluster.share),
  });
  return rows
    .filter(({ namespace }) => isVisible(namespace))
    .map((row) => ({ ...row, subjects: JSON.parse(row.subjects).map(narrowed) }));
}
