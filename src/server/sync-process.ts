import { fork } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type { Logger } from "pino";
import { MINUTE } from "../base/time.js";
import type { ProjectReport } from "../sync/report.js";
import type { SyncRequest } from "./runtime.js";
import type { Settings } from "./settings.js";

export interface SyncJob {
  settings: Settings;
  request: Omit<SyncRequest, "onProgress">;
}

/** Without reports when another process was syncing. */
export type SyncOutcome = { reports?: ProjectReport[]; error?: string };

/** The sync's name among the jobs. */
export const SYNC = "sync";
/** A sync commits a document at a time, so one that is only slow goes on from there at the next tick. */
const DEADLINE_MS = 10 * MINUTE;
const STDERR_LOGGED = 4000;

/**
 * Parsing and indexing take seconds, and Slack waits three, so a running bot syncs in a child process.
 * Unlike a thread's, all of its memory is given back when it ends.
 */
export async function syncInChild(
  job: SyncJob,
  { signal, log, deadlineMs = DEADLINE_MS }: { signal: AbortSignal; log: Logger; deadlineMs?: number },
): Promise<ProjectReport[] | undefined> {
  const child = fork(new URL("./sync-child.js", import.meta.url), {
    // It prints nothing, but whoever reads the bot's output to its end then waits for this process too.
    stdio: ["ignore", "inherit", "pipe", "ipc"],
    signal,
    timeout: deadlineMs,
    killSignal: "SIGKILL",
  });
  let outcome: SyncOutcome | undefined;
  child.on("message", (message: SyncOutcome) => {
    outcome = message;
  });
  // A child that cannot take the job has ended, and its end says why.
  child.send(job, () => {});
  const [[code, killedBy], stderr] = await Promise.all([
    once(child, "close"),
    text(child.stderr as Readable),
  ]);
  if (stderr.trim())
    log.warn(
      { stderr: withoutSecrets(stderr, job.settings).slice(0, STDERR_LOGGED) },
      "The sync wrote to stderr",
    );
  if (outcome?.error !== undefined) throw new Error(outcome.error);
  if (outcome) return outcome.reports;
  if (child.killed) throw new Error(`It had not ended after ${deadlineMs / 1000} s, and was stopped.`);
  const remedy = killedBy === "SIGKILL" ? "It may have run out of memory." : "The log has what it printed.";
  throw new Error(`Its process ended with ${killedBy ?? `code ${code}`}. ${remedy}`);
}

function withoutSecrets(output: string, { githubToken, databaseUrl }: Settings): string {
  const hidden = output.replaceAll(databaseUrl, "[DATABASE_URL]");
  return githubToken ? hidden.replaceAll(githubToken, "[token]") : hidden;
}
