import { availableParallelism } from "node:os";
import type { Options, Tinypool } from "tinypool";

/** A thread that starts when it is needed. The result calls a function that `module` exports on that thread. */
export function workerPool(options: Options) {
  let pool: Promise<Tinypool> | undefined;
  return async <Input, Output>(module: string, { name }: (input: Input) => Output, input: Input) => {
    pool ??= import("tinypool").then(
      ({ Tinypool }) => new Tinypool({ minThreads: 0, maxThreads: 1, execArgv: [], ...options }),
    );
    return (await pool).run(input, { filename: module, name }) as Promise<Output>;
  };
}

const secondCore = workerPool({ idleTimeout: 30_000 });

/**
 * Calls a pure function on a second core. This only saves time: undefined means that the caller must do the work,
 * because there is one core, the call threw, or the program runs from its TypeScript.
 */
export const runInWorker = async <Input, Output>(
  module: string,
  run: (input: Input) => Output,
  input: Input,
) => (availableParallelism() < 2 ? undefined : secondCore(module, run, input).catch(() => undefined));
