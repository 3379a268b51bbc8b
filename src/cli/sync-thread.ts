import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { Settings } from "../config.js";
import type { ProjectReport } from "../sync/sync-project.js";
import type { SyncRequest } from "./parts.js";

export interface SyncJob {
  settings: Settings;
  request: Omit<SyncRequest, "onProgress">;
}

/** Parsing and indexing take seconds, and Slack waits three, so a running bot syncs on a thread of its own. */
export async function syncOnThread(job: SyncJob): Promise<ProjectReport[] | undefined> {
  const worker = new Worker(new URL("./sync-worker.js", import.meta.url), { workerData: job });
  const [reports] = await once(worker, "message");
  return reports;
}
