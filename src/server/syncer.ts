import { type ScheduledTask, schedule } from "node-cron";
import type { Logger } from "pino";
import { messageOf } from "../base/errors.js";
import type { LastSync } from "../notifications/reminders.js";
import { stalenessOf } from "../store/documents.js";
import type { Health } from "./health.js";
import type { Metrics } from "./metrics.js";
import { type Runtime, scheduledScope } from "./runtime.js";
import { SYNC, syncInChild } from "./sync-process.js";

export interface SyncerOptions {
  runtime: Runtime;
  log: Logger;
  health: Health;
  metrics: Metrics;
  signal: AbortSignal;
  clock(): number;
  /** Called after each sync, however it ended. */
  onEnd(): Promise<unknown>;
  sync?: typeof syncInChild;
}

const MOST_PROBLEMS_LOGGED = 5;

/** A running bot's syncs, one at a time, and how the last one ended. */
export class Syncer {
  /** Absent while the sync that the bot starts with runs. Whoever starts it without one has just synced. */
  last?: LastSync;
  running?: Promise<void>;
  private task?: ScheduledTask;

  constructor(private readonly options: SyncerOptions) {
    this.last = { startedAt: options.clock() };
  }

  start(cron: string, atOnce: boolean): void {
    const ignore = () => {};
    const error = (cause: unknown) => this.options.log.error(messageOf(cause));
    const logger = { info: ignore, debug: ignore, warn: ignore, error };
    this.task = schedule(cron, () => this.tick(), { timezone: "UTC", logger });
    if (!atOnce) return;
    this.last = undefined;
    this.tick();
  }

  tick(): Promise<void> {
    this.running ??= this.attempt().finally(() => {
      this.running = undefined;
    });
    return this.running;
  }

  /** Call once the signal is aborted, which ends the running sync. */
  async stop(): Promise<void> {
    await this.task?.destroy();
    await this.running;
  }

  private async attempt(): Promise<void> {
    const { runtime, health, metrics, signal, clock, onEnd } = this.options;
    const startedAt = clock();
    const failure = await health.attempt(SYNC, () => this.syncAndLog(startedAt), signal);
    if (signal.aborted) return;
    if (failure !== undefined)
      for (const { name } of runtime.projects) metrics.syncErrors.inc({ source: name });
    this.last = { startedAt, failure };
    await onEnd();
  }

  private async syncAndLog(startedAt: number): Promise<void> {
    const { runtime, log, metrics, signal, sync = syncInChild } = this.options;
    const { settings, store, projects } = runtime;
    // This fails if the bot's database file is gone, where the child would sync into a new one.
    await store.exclusively(async () => {});
    const request = { scope: scheduledScope(settings), skipIfBusy: this.last !== undefined };
    const reports = await sync({ settings, request }, { signal, log });
    if (!reports) log.info("Another process is syncing");
    for (const { project, checked, addedReleases, problems } of reports ?? []) {
      metrics.syncErrors.inc({ source: project }, problems.length);
      log.info({ project, checked, added: addedReleases.length, failed: problems.length }, "Synced");
      for (const { title, message } of problems.slice(0, MOST_PROBLEMS_LOGGED))
        log.warn({ project, document: title, cause: message }, "Could not read a document");
    }
    for (const { name: project } of projects) {
      const stale = await stalenessOf(store.db, project, startedAt);
      if (stale)
        log.error({ project, since: new Date(stale.since), cause: stale.error }, "The notes are stale");
    }
  }
}
