import { fork } from "node:child_process";
import { once } from "node:events";
import type { ProjectReport } from "../sync/sync-project.js";
import type { SyncRequest } from "./parts.js";
import type { Settings } from "./settings.js";

export interface SyncJob {
  settings: Settings;
  request: Omit<SyncRequest, "onProgress">;
}

/** Without reports when another process was syncing. */
export type SyncOutcome = { reports?: ProjectReport[]; error?: string };

/**
 * Parsing and indexing take seconds, and Slack waits three, so a running bot syncs in a child process.
 * Unlike a thread's, all of its memory is given back when it ends.
 */
export async function syncInChild(job: SyncJob, signal: AbortSignal): Promise<ProjectReport[]> {
  const child = fork(new URL("./sync-child.js", import.meta.url), {
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    signal,
  });
  let outcome: SyncOutcome | undefined;
  child.on("message", (message: SyncOutcome) => {
    outcome = message;
  });
  child.send(job);
  const [code, cause] = await once(child, "close");
  if (!outcome || outcome.error)
    throw new Error(outcome?.error ?? `its process ended with ${cause ?? `code ${code}`}`);
  return outcome.reports ?? [];
}
