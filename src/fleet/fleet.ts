import { setImmediate } from "node:timers/promises";
import { isBlocker } from "../assessment/finding.js";
import { groupBy, sum } from "../base/collections.js";
import { type Cluster, isStale } from "../model/cluster.js";
import { compareMinors, nextMinor } from "../model/minors.js";
import { type Counts, type Gap, isInPlan, type NamespaceCounts, type Plan } from "../model/plan.js";
import type { Share } from "../model/share.js";
import { plainText } from "../reply/reply.js";
import { storedAs } from "../store/boundary.js";
import { clustersIn, type StoredCluster } from "../store/clusters.js";
import { inventoryOf, type Outline, outlinesIn } from "../store/inventories.js";
import { plansBy } from "../store/plans.js";
import { countsIn, progressOf } from "../store/progress.js";
import type { Db } from "../store/schema.js";
import { sharesBy } from "../store/shares.js";
import type { Store } from "../store/store.js";
import { type Detail, nextProgress, type Progress } from "./progress.js";
import { assessFor, type FleetRun, gapOf, updateProgress } from "./update.js";

export interface ClusterState {
  cluster: Cluster;
  target: string;
  inventory?: Pick<Outline, "origin" | "takenAt">;
  /** Why its counts may be wrong. With this set, a cluster is never ready. */
  unknown?: Gap | "no inventory" | "stale inventory" | "not counted yet";
  namespaces: NamespaceCounts[];
  /** The findings of those namespaces, which are read only when they are to be listed. */
  progress(namespaces: readonly string[]): Promise<Progress[]>;
}

/** Some clusters on their way to a target, as one channel sees them. */
export interface Fleet {
  /** Absent where the clusters were assessed for one question, and nothing counts as fixed. */
  plan?: Plan;
  clusters: ClusterState[];
  /** What the channel shares of them with teams. */
  shares: Share[];
}

export type PlannedFleet = Fleet & { plan: Plan; isOwn: boolean };

export const isOnTarget = ({ cluster, target }: ClusterState) => compareMinors(cluster.version, target) >= 0;

export const totalOf = (all: readonly Counts[]): Counts => ({
  open: sum(all.map(({ open }) => open)),
  fixed: sum(all.map(({ fixed }) => fixed)),
  risks: sum(all.map(({ risks }) => risks)),
});

export const countsOf = (clusters: readonly ClusterState[]) =>
  totalOf(clusters.map(({ namespaces }) => totalOf(namespaces)));

function unknownOf(inventory: ClusterState["inventory"], gap: ClusterState["unknown"], now: number) {
  if (!inventory) return "no inventory";
  return isStale(inventory, now) ? "stale inventory" : gap;
}

/** The channel's own plan and those that cover a cluster shared with it, as they were last counted. */
export async function plannedFleets(db: Db, run: FleetRun, channel: string): Promise<PlannedFleet[]> {
  const { workspace, now } = run;
  const byOwner = groupBy(await clustersIn(db, workspace, [channel]), (cluster) => storedAs(cluster).channel);
  const plans = await plansBy(db, workspace, [...byOwner.keys()]);
  if (plans.length === 0) return [];
  const outlines = new Map((await outlinesIn(db, workspace, [channel])).map((it) => [it.cluster, it]));
  const counts = await countsIn(db, workspace, channel);
  const shares = await sharesBy(db, workspace, channel);
  const stateOf = (cluster: StoredCluster, target: string): ClusterState => {
    const inventory = outlines.get(cluster.name);
    const { gap, namespaces } = counts.get(cluster.name) ?? { gap: "not counted yet", namespaces: [] };
    const key = { workspace, channel, cluster: cluster.name };
    const progress = (wanted: readonly string[]) => progressOf<Detail>(db, key, wanted);
    return { cluster, target, inventory, unknown: unknownOf(inventory, gap, now), namespaces, progress };
  };
  return plans.flatMap((plan) => {
    const clusters = (byOwner.get(plan.owner) ?? [])
      .filter((cluster) => isInPlan(plan, storedAs(cluster).cluster))
      .map((cluster) => stateOf(cluster, plan.target));
    const isOwn = plan.owner === channel;
    return clusters.length > 0 ? { plan, isOwn, clusters, shares: isOwn ? shares : [] } : [];
  });
}

/** The same, with every new inventory counted first. */
export async function currentFleets(store: Store, run: FleetRun, channel: string): Promise<PlannedFleet[]> {
  const owners = (await clustersIn(store.db, run.workspace, [channel])).map((it) => storedAs(it).channel);
  for (const plan of await plansBy(store.db, run.workspace, owners)) await updateProgress(store, run, plan);
  return plannedFleets(store.db, run, channel);
}

/** A channel's clusters without a plan: assessed now, for a target or else each for its next minor. */
async function assessedFleet(
  db: Db,
  run: FleetRun,
  channel: string,
  clusters: readonly Cluster[],
  asked?: string,
): Promise<Fleet> {
  const { workspace, now } = run;
  const states: ClusterState[] = [];
  for (const cluster of clusters) {
    await setImmediate();
    const target = asked ?? nextMinor(cluster.version);
    const stored = await inventoryOf(db, { workspace, channel, cluster: cluster.name });
    const assessment = stored && assessFor(run, cluster, stored, target);
    const namespaces = nextProgress([], assessment?.findings ?? [], { missing: "withdrawn" }).map(
      (progress) => {
        const open = progress.subjects.flatMap(({ findings }) => findings.filter(isBlocker));
        return { ...progress, blockers: open.map(({ sentence }) => plainText(sentence)) };
      },
    );
    const inventory = stored && { origin: stored.origin, takenAt: stored.takenAt };
    const unknown = unknownOf(inventory, assessment && gapOf(stored, assessment), now);
    const progress = async (wanted: readonly string[]) => {
      const names = new Set(wanted);
      return namespaces.filter(({ namespace }) => names.has(namespace));
    };
    states.push({ cluster, target, inventory, unknown, namespaces, progress });
  }
  return { clusters: states, shares: await sharesBy(db, workspace, channel) };
}

/** The plan, if one covers the target and the clusters that are named. Otherwise they are assessed for this once. */
export async function fleetFor(
  store: Store,
  run: FleetRun,
  channel: string,
  named: readonly Cluster[],
  target?: string,
): Promise<Fleet> {
  const isAsked = ({ name }: Cluster) => named.length === 0 || named.some((cluster) => cluster.name === name);
  const all = await currentFleets(store, run, channel);
  const planned = all.filter(({ plan }) => plan.target === (target ?? all[0]?.plan.target));
  const clusters = planned.flatMap((fleet) => fleet.clusters).filter(({ cluster }) => isAsked(cluster));
  const [first] = planned;
  if (first && clusters.length >= named.length)
    return { plan: first.plan, clusters, shares: planned.flatMap(({ shares }) => shares) };
  const visible = await clustersIn(store.db, run.workspace, [channel]);
  return assessedFleet(store.db, run, channel, visible.filter(isAsked), target);
}
