import { setImmediate } from "node:timers/promises";
import { runInNewContext } from "node:vm";
import { batchesOf } from "../base/batches.js";
import { InputError } from "../base/errors.js";
import { workerPool } from "../base/workers.js";
import { type Manifest, type ReadOptions, readManifestBytes } from "./manifest.js";

/** The same path from src/ and from dist/: a worker can load only built JavaScript. */
const MODULE = new URL("../../dist/inventory/worker.js", import.meta.url).href;
const USES_PER_BATCH = 2000;
export const SMALL_BYTES = 2 ** 20;

const pool = (maxOldGenerationSizeMb: number, maxQueue: number) =>
  workerPool({ resourceLimits: { maxOldGenerationSizeMb }, maxQueue, idleTimeout: 1000 });

/** A small file never waits for a large one. */
const SMALL = { run: pool(192, 99), seconds: 20 };
const LARGE = { run: pool(768, 7), seconds: 120 };

/** Runs on the worker. Uses go back as batches of JSON, which the main thread can take in one at a time. */
export function readInBatches({
  bytes,
  options,
  seconds,
}: {
  bytes: Uint8Array;
  options: ReadOptions;
  seconds: number;
}) {
  const read = () => readManifestBytes(bytes, options);
  const { uses, ...rest }: Manifest = runInNewContext("read()", { read }, { timeout: seconds * 1000 });
  return { ...rest, batches: batchesOf(uses, USES_PER_BATCH).map((batch) => JSON.stringify(batch)) };
}

function refuse(error: NodeJS.ErrnoException): never {
  if (error.message.includes("queue is at limit"))
    throw new InputError("Too many files of this size are waiting to be read. Try again in a minute.");
  if (error.code === "ERR_WORKER_OUT_OF_MEMORY" || error.message.includes("timed out"))
    throw new InputError("This takes too much time or memory to read. Split it into smaller files.");
  throw error;
}

/** Reads a file within limits of time and memory, without holding up the calling thread. */
export async function readInWorker(bytes: Uint8Array, options: ReadOptions): Promise<Manifest> {
  const { run, seconds } = bytes.length <= SMALL_BYTES ? SMALL : LARGE;
  const { batches, ...rest } = await run(MODULE, readInBatches, { bytes, options, seconds }).catch(refuse);
  const uses = [];
  for (const batch of batches) uses.push(...(await setImmediate(JSON.parse(batch))));
  return { ...rest, uses };
}
