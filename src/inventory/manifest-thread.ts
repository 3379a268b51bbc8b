import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { type Manifest, readManifest } from "./manifest.js";

/** The same path from src/ and from dist/: a worker can load only built JavaScript. */
const WORKER = new URL("../../dist/inventory/manifest-worker.js", import.meta.url);

/** Up to this many characters, reading is quicker than starting a thread. */
const SMALL = 32_000;
const LONGEST_READ_MS = 120_000;
const MOST_MEMORY_MB = 2048;

/** Large manifests take turns, so that several at once cannot exhaust memory. */
let lastTurn: Promise<unknown> = Promise.resolve();

/** `readManifest` without holding up the calling thread. */
export function readManifestAside(text: string): Promise<Manifest> {
  if (text.length <= SMALL) return Promise.resolve(readManifest(text));
  const turn = lastTurn.then(() => readInWorker(text));
  lastTurn = turn.catch(() => undefined);
  return turn;
}

async function readInWorker(text: string): Promise<Manifest> {
  const worker = new Worker(WORKER, {
    workerData: text,
    resourceLimits: { maxOldGenerationSizeMb: MOST_MEMORY_MB },
  });
  try {
    const [manifest] = await once(worker, "message", { signal: AbortSignal.timeout(LONGEST_READ_MS) });
    return manifest;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== "ABORT_ERR" && code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
    return {
      objects: [],
      problems: [{ message: "This takes too much time or memory to read. Split it into smaller files." }],
    };
  } finally {
    await worker.terminate();
  }
}
