import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { InputError } from "../base/errors.js";
import type { Manifest, Reading } from "./manifest.js";

/** The same path from src/ and from dist/: a worker can load only built JavaScript. */
const WORKER = new URL("../../dist/inventory/worker.js", import.meta.url);
const IDLE_MS = 1000;

export interface Job extends Reading {
  bytes: Uint8Array;
}

/** Uses cross as batches of JSON, which the main thread can take in one at a time. */
export type Packed = Omit<Manifest, "uses"> & { batches: string[] };

/** Inputs of about one size, which take turns on one thread. */
class Lane {
  private worker?: Worker;
  private idle?: NodeJS.Timeout;
  private lastTurn: Promise<unknown> = Promise.resolve();
  private waiting = 0;

  constructor(private readonly limits: { seconds: number; megabytes: number; waiting: number }) {}

  async read(job: Job): Promise<Packed> {
    if (this.waiting >= this.limits.waiting) {
      throw new InputError("Too many files of this size are waiting to be read. Try again in a minute.");
    }
    this.waiting++;
    const turn = this.lastTurn.then(() => this.run(job)).finally(() => this.waiting--);
    this.lastTurn = turn.catch(() => undefined);
    return turn;
  }

  private async run(job: Job): Promise<Packed> {
    clearTimeout(this.idle);
    const resourceLimits = {
      maxOldGenerationSizeMb: this.limits.megabytes,
    };
    this.worker ??= new Worker(WORKER, { resourceLimits, execArgv: [] });
    const { worker } = this;
    worker.ref();
    worker.postMessage(job);
    try {
      const [packed] = await once(worker, "message", {
        signal: AbortSignal.timeout(this.limits.seconds * 1000),
      });
      worker.unref();
      this.idle = setTimeout(() => this.stop(), IDLE_MS).unref();
      return packed;
    } catch (error) {
      await this.stop();
      const { code } = error as NodeJS.ErrnoException;
      if (code !== "ABORT_ERR" && code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
      throw new InputError("This takes too much time or memory to read. Split it into smaller files.");
    }
  }

  private stop() {
    const { worker } = this;
    this.worker = undefined;
    return worker?.terminate();
  }
}

const SMALL_BYTES = 2 ** 20;
const small = new Lane({ seconds: 20, megabytes: 192, waiting: 100 });
const large = new Lane({ seconds: 120, megabytes: 768, waiting: 8 });

/** No input is parsed on the calling thread, and a small one never waits for a large one. */
export const readAside = (job: Job) => (job.bytes.length <= SMALL_BYTES ? small : large).read(job);
