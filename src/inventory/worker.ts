import { parentPort } from "node:worker_threads";
import { batchesOf } from "../base/batches.js";
import type { Subject } from "../model/subject.js";
import { isWorthJudging } from "../model/use.js";
import { readManifest } from "./manifest.js";
import type { Job, Packed } from "./threads.js";

const USES_PER_BATCH = 2000;

parentPort?.on("message", ({ name, bytes, names }: Job) => {
  const isWanted = names && ((subject: Subject) => isWorthJudging(subject, names));
  const { uses, ...rest } = readManifest(new TextDecoder().decode(bytes), name, isWanted);
  const batches = batchesOf(uses, USES_PER_BATCH).map((batch) => JSON.stringify(batch));
  parentPort?.postMessage({ ...rest, batches } satisfies Packed);
});
