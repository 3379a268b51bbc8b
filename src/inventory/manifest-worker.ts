import { parentPort, workerData } from "node:worker_threads";
import { readManifest } from "./manifest.js";

parentPort?.postMessage(readManifest(workerData));
