import { setImmediate } from "node:timers/promises";
import { type Assessment, assess, upgradeOf } from "../assessment/assess.js";
import type { Catalog } from "../model/catalog.js";
import type { Cluster } from "../model/cluster.js";
import { compareMinors } from "../model/minors.js";
import { type Gap, isInPlan, type Plan } from "../model/plan.js";
import type { Inventory } from "../model/use.js";
import { visibleCluster } from "../store/boundary.js";
import { ownClustersIn } from "../store/clusters.js";
import { inventoryOf, outlinesIn } from "../store/inventories.js";
import { plansBy } from "../store/plans.js";
import { progressBases, progressOf, saveProgress } from "../store/progress.js";
import type { Db } from "../store/schema.js";
import type { Store } from "../store/store.js";
import { type Detail, hasUnplacedBlockers, nextProgress } from "./progress.js";

/** What work on a fleet needs, besides the database. */
export interface FleetRun {
  workspace: string;
  catalog: Catalog;
  now: number;
}

const basisOf = ({ revision }: Catalog, { version, provider }: Cluster) =>
  `${revision} ${version} ${provider}`;

/** A cluster that is past the target is judged where it stands. */
export const assessFor = (
  { catalog, now }: FleetRun,
  cluster: Cluster,
  inventory: Inventory,
  target: string,
) =>
  assess(catalog, inventory, {
    ...upgradeOf(cluster, compareMinors(cluster.version, target) > 0 ? cluster.version : target),
    now,
  });

export function gapOf({ partial }: Inventory, { problems, findings }: Assessment): Gap | undefined {
  if (partial) return "incomplete scan";
  if (problems.length > 0 || findings.some(({ isUncertain }) => isUncertain)) return "incomplete check";
  return hasUnplacedBlockers(findings) ? "unlisted objects" : undefined;
}

async function updateCluster(db: Db, run: FleetRun, { id, owner }: Plan, name: string): Promise<void> {
  const { workspace, catalog } = run;
  const key = { workspace, channel: owner, cluster: name };
  // Any of these may have changed since the caller looked, and another replica may have done the work.
  const [plan] = await plansBy(db, workspace, [owner]);
  const cluster = await visibleCluster(db, key);
  if (plan?.id !== id || !isInPlan(plan, name) || !cluster || cluster.share) return;
  const last = (await progressBases(db, key)).get(name);
  const basis = basisOf(catalog, cluster);
  const inventory = last?.basis !== basis && (await inventoryOf(db, key));
  if (!inventory) return;

  const assessment = assessFor(run, cluster, inventory, plan.target);
  const takenAt = Math.max(inventory.takenAt, last?.takenAt ?? 0);
  const isOlder = inventory.takenAt < takenAt;
  const closesNothing = inventory.partial || isOlder || assessment.problems.some(({ isFatal }) => isFatal);
  const missing = closesNothing ? "open" : last?.basis ? "withdrawn" : "fixed";
  const namespaces = nextProgress(await progressOf<Detail>(db, key), assessment.findings, {
    missing,
    at: last && takenAt,
  });
  const gap = isOlder ? "older inventory" : gapOf(inventory, assessment);
  await saveProgress(db, key, { basis, takenAt, gap }, namespaces);
}

/** Assesses those of a plan's clusters whose inventory, version or sources have changed since they were counted. */
export async function updateProgress(store: Store, run: FleetRun, plan: Plan): Promise<void> {
  const { workspace, catalog } = run;
  const bases = await progressBases(store.db, { workspace, channel: plan.owner });
  const known = new Set((await outlinesIn(store.db, workspace, [plan.owner])).map(({ cluster }) => cluster));
  for (const cluster of await ownClustersIn(store.db, workspace, [plan.owner])) {
    const { name } = cluster;
    if (!isInPlan(plan, name) || !known.has(name) || bases.get(name)?.basis === basisOf(catalog, cluster))
      continue;
    // A transaction for each cluster, so that other people's commands run in between.
    await setImmediate();
    await store.exclusively((db) => updateCluster(db, run, plan, name));
  }
}
