import { parentPort, workerData } from "node:worker_threads";
import { syncParts, withParts } from "./parts.js";
import type { SyncJob } from "./sync-thread.js";

const { settings, request }: SyncJob = workerData;
parentPort?.postMessage(await withParts(settings, (parts) => syncParts(parts, request)));
