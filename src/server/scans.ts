import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { createTask } from "node-cron";
import pMap from "p-map";
import { InputError } from "../base/errors.js";
import { MINUTE } from "../base/time.js";
import { recordScan, type ScanOutcome } from "../features/cluster/scans.js";
import { parseInventory } from "../inventory/export.js";
import { clusterCatalog } from "../model/cluster.js";
import { claimScan, registerScans, type ScanClaim, scansIn, updateClaimedScan } from "../store/scans.js";
import type { JobContext } from "./job-context.js";
import type { ScannedCluster } from "./scan-settings.js";

/** The same path from src/ and from dist/. */
const PROGRAM = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

const LEASE_MS = 30_000;
const DEADLINE_MINUTES = 10;
const LARGEST_OUTPUT_BYTES = 64 * 2 ** 20;
const SCANS_AT_ONCE = 2;

/** The bots that have written their list of clusters to the database. */
const registered = new WeakSet<JobContext["runtime"]>();

export async function scanDue(run: JobContext): Promise<void> {
  const { runtime, settings, workspace, now, lastSync, signal } = run;
  const { clusters } = settings.scans;
  const keyOf = ({ channel, name }: ScannedCluster) => ({ workspace, channel, cluster: name });
  if (!registered.has(runtime))
    await runtime.store.exclusively((db) => registerScans(db, workspace, clusters.map(keyOf)));
  registered.add(runtime);
  // What a scan finds is judged by the notes, so it waits for them.
  if (clusters.length === 0 || !lastSync) return;

  const startedAt = performance.now();
  const clock = () => now + Math.round(performance.now() - startedAt);
  const rows = await scansIn(runtime.store.db, workspace);
  const due = clusters.filter(
    ({ channel, name }) =>
      !rows.some((row) => row.channel === channel && row.cluster === name && row.due_at > now),
  );
  await pMap(
    due,
    async (cluster) => {
      const claim = !signal.aborted && (await claimScan(runtime.store.db, keyOf(cluster), clock(), LEASE_MS));
      if (claim) await scanClaimed(run, cluster, claim, clock);
    },
    { concurrency: SCANS_AT_ONCE, stopOnError: false },
  );
}

async function scanClaimed(
  run: JobContext,
  cluster: ScannedCluster,
  claim: ScanClaim,
  clock: () => number,
): Promise<void> {
  const { runtime, settings, catalogs, signal, log } = run;
  const { store } = runtime;
  const ending = new AbortController();
  const end = () => ending.abort();
  signal.addEventListener("abort", end);
  const renewal = setInterval(
    () => updateClaimedScan(store.db, claim, { due_at: clock() + LEASE_MS }).then((row) => row ?? end(), end),
    LEASE_MS / 3,
  );
  const outcome = await scanInChild(cluster, settings.scans.helm, ending.signal).finally(() => {
    clearInterval(renewal);
    signal.removeEventListener("abort", end);
  });
  if (ending.signal.aborted)
    return void (await updateClaimedScan(store.db, claim, { claim: null, due_at: clock() }));

  const where = { channel: cluster.channel, cluster: cluster.name };
  if ("error" in outcome) log.warn({ ...where, cause: outcome.error }, "Could not scan a cluster");
  else log.info({ ...where, objects: outcome.inventory.objects }, "Scanned");
  const catalog = clusterCatalog(await catalogs());
  const now = clock();
  await recordScan(store, claim, outcome, { catalog, now, nextAt: now + untilNext(settings.scans.cron) });
}

function untilNext(cron: string): number {
  const task = createTask(cron, () => {}, { timezone: "UTC" });
  const [next] = task.getNextRuns(1);
  task.destroy();
  return Number(next) - Date.now();
}

/** Runs `sigwatch inventory`, so that reading a large cluster takes neither the bot's thread nor its memory. */
export async function scanInChild(
  { context }: ScannedCluster,
  helm: boolean,
  signal?: AbortSignal,
): Promise<ScanOutcome> {
  const args = [PROGRAM, "inventory", `--context=${context}`, ...(helm ? ["--helm"] : [])];
  try {
    const limits = { timeout: DEADLINE_MINUTES * MINUTE, maxBuffer: LARGEST_OUTPUT_BYTES };
    const { stdout } = await promisify(execFile)(process.execPath, args, {
      ...limits,
      signal,
      killSignal: "SIGKILL",
    });
    return { inventory: parseInventory(stdout) };
  } catch (error) {
    if (error instanceof InputError) return { error: "It uses more than an inventory can hold." };
    const { killed, code, stderr = "" } = error as { killed?: boolean; code?: unknown; stderr?: string };
    if (killed) return { error: `It had not ended after ${DEADLINE_MINUTES} minutes, and was stopped.` };
    // The command's own message is one sentence or more on the last line. Above it is what a credential plugin wrote.
    const last = stderr.trim().split("\n").at(-1) ?? "";
    const isExplained = code === 2 && /^\S.*\s\S/.test(last);
    return {
      error: isExplained ? last : "The scan ended without saying why. Run `sigwatch inventory` by hand.",
    };
  }
}
