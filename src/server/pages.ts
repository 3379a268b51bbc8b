import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../base/errors.js";
import type { Bot } from "./bot.js";
import type { Page } from "./http.js";

/** Less than a probe's timeout, so that the probe shows the cause. */
const READY_WAIT_MS = 4_000;
const NO_ANSWER = "the database does not answer";

const unavailable = (reason: string): Page => ({ status: 503, body: `${reason}\n` });

/** The probes and the metrics. `chatProblem` says why no messages arrive from the chat system. */
export async function pageAt(bot: Bot, path: string, chatProblem?: string): Promise<Page> {
  try {
    if (path === "/healthz") return { body: "ok\n" };
    if (path === "/metrics") return await bot.metrics.scrape();
    if (path !== "/readyz") return { status: 404, body: "not found\n" };
    const timeout = sleep(READY_WAIT_MS, NO_ANSWER, { ref: false });
    const reason = (await Promise.race([bot.whyNotReady(), timeout])) ?? chatProblem;
    return reason ? unavailable(reason) : { body: "ready\n" };
  } catch (error) {
    return unavailable(error instanceof InputError ? error.message : NO_ANSWER);
  }
}
