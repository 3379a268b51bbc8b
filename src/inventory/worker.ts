import { parentPort } from "node:worker_threads";
import { batchesOf } from "../base/batches.js";
import { decodeText } from "../base/decode.js";
import { readManifest } from "./manifest.js";
import type { Job, Packed } from "./threads.js";

const USES_PER_BATCH = 2000;

parentPort?.on("message", ({ bytes, ...reading }: Job) => {
  const { uses, ...rest } = readManifest(decodeText(bytes), reading);
  const batches = batchesOf(uses, USES_PER_BATCH).map((batch) => JSON.stringify(batch));
  parentPort?.postMessage({ ...rest, batches } satisfies Packed);
});
