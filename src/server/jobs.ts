import { MINUTE } from "../base/time.js";
import { prepareAnswers } from "../features/answer/ask.js";
import { clusterCatalog } from "../model/cluster.js";
import { planAddonNotices } from "../notifications/addons.js";
import { planDeliveries } from "../notifications/plan.js";
import { planReminders, planStaleNotices } from "../notifications/reminders.js";
import { prune } from "../store/prune.js";
import type { JobContext } from "./job-context.js";
import { scanDue } from "./scans.js";

export interface Job {
  /** One word, for `status`, the log and the metrics. */
  name: string;
  /** The pause between two runs. The first is at the start. */
  everyMs: number;
  /** News cannot reach a channel while it fails. */
  carriesNews?: boolean;
  /** What it throws is logged, counted and shown by `status` until a run ends well. */
  run(run: JobContext): Promise<unknown>;
}

export const NOTICES: Job = { name: "notices", everyMs: MINUTE, carriesNews: true, run: planNotices };
export const DELIVERY: Job = {
  name: "delivery",
  everyMs: 100,
  carriesNews: true,
  run: ({ dispatcher }) => dispatcher.dispatch(),
};

/** All that a running bot does unasked, besides the sync. No job waits for another. */
export const JOBS: Job[] = [
  NOTICES,
  { name: "planning", everyMs: 500, carriesNews: true, run: planNews },
  DELIVERY,
  { name: "scans", everyMs: 1_000, run: scanDue },
  { name: "indexing", everyMs: 1000, run: indexAhead },
  { name: "pruning", everyMs: 15 * MINUTE, run: ({ runtime, now }) => prune(runtime.store, now) },
];

/** So that no question waits for it. */
async function indexAhead({ catalogs }: JobContext) {
  for (const catalog of await catalogs()) await prepareAnswers(catalog);
}

async function planNotices({ runtime: { store, projects }, workspace, now, catalogs, lastSync }: JobContext) {
  if (lastSync)
    for (const project of projects) await planStaleNotices(store, { project }, { workspace, now }, lastSync);
  const catalog = clusterCatalog(await catalogs());
  if (!catalog) return;
  await planReminders(store, catalog, { workspace, now });
  await planAddonNotices(store, catalog, { workspace, now });
}

async function planNews({ runtime, settings, workspace, now, catalogs, lastSync }: JobContext) {
  const loaded = await catalogs();
  // After downtime, an overdue digest waits for the sync, so that a channel gets one catch-up and not two.
  if (!lastSync) return;
  const waitMs = settings.digestWaitMinutes * MINUTE;
  await planDeliveries(runtime.store, { workspace, catalogs: loaded, now, waitMs });
}
