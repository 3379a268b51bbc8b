import { Worker } from "node:worker_threads";
import { createBirpc } from "birpc";
import { InputError, messageOf } from "../../base/errors.js";
import type { Page } from "../../server/http.js";
import type { SlackSettings } from "../../server/settings.js";
import type { SlackEvent } from "./receivers.js";

export interface ReceiverSettings {
  slack: SlackSettings;
  port?: number;
  logLevel: string;
}

export interface BotCalls {
  handle(event: SlackEvent): void;
  /** `problem` says why no events arrive from Slack. */
  page(path: string, problem?: string): Promise<Page>;
}

export interface ReceiverCalls {
  serve(): Promise<void>;
  /** In Socket Mode it resolves once connected. */
  open(): Promise<void>;
  /** Every event that was acknowledged has been passed to `handle` when it resolves. */
  close(): Promise<void>;
}

/**
 * Slack waits three seconds for an acknowledgement, and answers can keep the main thread busy for longer. So the
 * WebSocket and the HTTP port belong to a thread that only acknowledges events and passes them on.
 */
export async function startReceiverThread(
  settings: ReceiverSettings,
  bot: BotCalls,
): Promise<Omit<ReceiverCalls, "serve">> {
  // With no listener for its errors, a crash of the thread ends the process, which is then restarted.
  const worker = new Worker(new URL("./receiver-worker.js", import.meta.url), {
    workerData: settings,
    resourceLimits: { maxYoungGenerationSizeMb: 2 },
  });
  const receiver = createBirpc<ReceiverCalls, BotCalls>(bot, {
    post: (data) => worker.postMessage(data),
    on: (listener) => void worker.on("message", listener),
    timeout: -1,
  });
  await receiver.serve().catch(async (error) => {
    await worker.terminate();
    // An error loses its class between threads.
    throw new InputError(messageOf(error));
  });
  return { open: receiver.open, close: receiver.close };
}
