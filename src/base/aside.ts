import { once } from "node:events";
import { availableParallelism } from "node:os";
import { MessageChannel, type MessagePort, Worker } from "node:worker_threads";

export interface Call {
  module: string;
  name: string;
  input: unknown;
  port: MessagePort;
}

let thread: { worker: Worker; ended: Promise<undefined> } | undefined;

function startThread() {
  const worker = new Worker(new URL("./aside-worker.js", import.meta.url), { execArgv: [] });
  const ended = new Promise<undefined>((resolve) =>
    worker.on("exit", (code) => {
      // One that has failed is not started again.
      if (code === 0) thread = undefined;
      resolve(undefined);
    }),
  );
  worker.on("error", () => {}).unref();
  return { worker, ended };
}

/**
 * Calls a pure function that `module` exports, on a second core. This only saves time: undefined means that the
 * caller must do the work, because there is one core, the call threw, or the program runs from its TypeScript.
 */
export async function aside<Input, Output>(
  module: string,
  { name }: (input: Input) => Output,
  input: Input,
): Promise<Output | undefined> {
  if (availableParallelism() < 2) return undefined;
  const { port1, port2 } = new MessageChannel();
  thread ??= startThread();
  thread.worker.postMessage({ module, name, input, port: port2 } satisfies Call, [port2]);
  // A port that is sent to an ending thread may close before the thread's end is told, or never.
  const closed = once(port1, "close").then(() => undefined);
  const answer = await Promise.race([once(port1, "message"), closed, thread.ended]);
  port1.close();
  return answer?.[0];
}
