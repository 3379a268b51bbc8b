import { setImmediate } from "node:timers/promises";
import { isBlocker } from "../assessment/finding.js";
import { groupBy, sum } from "../base/collections.js";
import { type Cluster, isStale } from "../model/cluster.js";
import { compareMinors, nextMinor } from "../model/minors.js";
import { type Counts, type Gap, isInPlan, type NamespaceCounts, type Plan } from "../model/plan.js";
import { ALL_CLUSTERS, namespaceMatcher, type Share } from "../model/share.js";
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
export async function assessedFleet(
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
    const namespaces = nextProgress([], assessment?.findings ?? [], "withdrawn").map((progress) => {
      const open = progress.subjects.flatMap(({ findings }) => findings.filter(isBlocker));
      return { ...progress, blockers: open.map(({ sentence }) => plainText(sentence)) };
    });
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

/** The clusters with only those of their namespaces that `keeps` accepts. */
export const narrowed = (
  clusters: readonly ClusterState[],
  keeps: (namespace: string, state: ClusterState) => boolean,
): ClusterState[] =>
  clusters.map((state) => ({
    ...state,
    namespaces: state.namespaces.filter(({ namespace }) => keeps(namespace, state)),
  }));

/** Tests whether these shares cover a namespace of a cluster, or with no namespace, any of it. */
export function coveredBy(shares: readonly Share[]) {
  const matchers = new Map(
    [...groupBy(shares, ({ cluster }) => cluster)].map(([cluster, alike]) => [
      cluster,
      namespaceMatcher(alike.flatMap(({ namespaces }) => namespaces)),
    ]),
  );
  return ({ cluster }: ClusterState, namespace?: string) =>
    !cluster.share &&
    [ALL_CLUSTERS, cluster.name].some((name) =>
      namespace === undefined ? matchers.has(name) : matchers.get(name)?.(namespace),
    );
}

export interface Team {
  channel: string;
  name?: string;
  /** Those shared with it, with its namespaces alone. */
  clusters: ClusterState[];
}

export function teamsOf({ clusters, shares }: Fleet): Team[] {
  return [...groupBy(shares, ({ team }) => team)].flatMap(([channel, own]) => {
    const covers = coveredBy(own);
    const shared = narrowed(
      clusters.filter((state) => covers(state)),
      (namespace, state) => covers(state, namespace),
    );
    return shared.length > 0 ? { channel, name: own[0].teamName, clusters: shared } : [];
  });
}

/** What is shared with no team, which leaves it to the cluster's own channel. */
export function unowned({ clusters, shares }: Fleet): ClusterState[] {
  const covers = coveredBy(shares);
  return narrowed(clusters, (namespace, state) => !covers(state, namespace));
}
