import { parentPort } from "node:worker_threads";
import type { Call } from "./aside.js";

const IDLE_MS = 30_000;
const idle = setTimeout(() => process.exit(), IDLE_MS);

parentPort?.on("message", async ({ module, name, input, port }: Call) => {
  try {
    port.postMessage((await import(module))[name](input));
  } catch {
    // The caller meets the same error, and reports it.
    port.postMessage(undefined);
  }
  idle.refresh();
});
