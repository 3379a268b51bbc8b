import { setTimeout as sleep } from "node:timers/promises";
import { type ScheduledTask, schedule } from "node-cron";
import type { Logger } from "pino";
import { messageOf } from "../base/errors.js";
import { Courier } from "../delivery/courier.js";
import { DeliveryError, type Sender } from "../delivery/sender.js";
import type { Chat } from "../features/chat.js";
import { createChat } from "../features/create-chat.js";
import { planDeliveries } from "../features/news/plan.js";
import { planReminders, planStaleNotices } from "../features/news/reminders.js";
import { isKubernetes } from "../model/minors.js";
import type { Shelf } from "../search/search-index.js";
import { prune } from "../store/prune.js";
import { libraryOf } from "../sync/library.js";
import { Metrics } from "./metrics.js";
import type { Parts } from "./parts.js";
import { scheduledScope } from "./parts.js";
import type { BotSettings } from "./settings.js";
import { syncInChild } from "./sync-process.js";

export interface BotOptions {
  parts: Parts;
  settings: BotSettings;
  sender: Sender;
  log: Logger;
  commandsPerMinute?: number;
}

const PLAN_EVERY_MS = 500;
const DISPATCH_EVERY_MS = 100;
const PAUSE_AFTER_FAILURE_MS = 5_000;
/** How long a command waits for a project's very first sync before it goes on without that project. */
const FIRST_NOTES_WAIT_MS = 30_000;

/** The running bot: a chat, a sync on schedule, and two loops that ask the database what is due. */
export class Bot {
  readonly chat: Chat;
  readonly metrics: Metrics;
  readonly shelves: () => Promise<Shelf[]>;
  private readonly courier: Courier;
  private readonly stopping = new AbortController();
  private readonly loops: Promise<void>[] = [];
  private firstSync: Promise<void> = Promise.resolve();
  private hasSynced = true;
  private isSyncing = false;
  private task?: ScheduledTask;

  constructor(private readonly options: BotOptions) {
    const { parts, settings, sender, log, commandsPerMinute } = options;
    const { store, projects } = parts;
    this.shelves = libraryOf(store.db, projects);
    this.metrics = new Metrics(parts, sender.workspace);
    this.courier = new Courier({
      store,
      sender,
      clock: Date.now,
      onOutcome: (...outcome) => this.notePost(...outcome),
    });
    this.chat = createChat(
      {
        store,
        projects,
        clock: Date.now,
        digestWaitMinutes: settings.digestWaitMinutes,
        shelves: () => this.shelvesOnceRead(),
        onAnswer: (answered, ms) => this.metrics.countAnswer(answered, ms),
      },
      { commandsPerMinute, onError: (error) => log.error({ stack: framesOf(error) }, "A command failed") },
    );
  }

  /** `synced`: the caller has just synced. `never`: the notes are a sample, so nothing is fetched. */
  start(sync: "now" | "synced" | "never"): void {
    const { settings, log } = this.options;
    if (sync === "now") {
      this.hasSynced = false;
      this.firstSync = this.tick();
    }
    if (sync !== "never") {
      const logger = {
        info: () => {},
        debug: () => {},
        warn: () => {},
        error: (error: unknown) => log.error(messageOf(error)),
      };
      this.task = schedule(settings.syncCron, () => this.tick(), { timezone: "UTC", logger });
    }
    this.loops.push(
      this.repeat("Planning", PLAN_EVERY_MS, () => this.plan()),
      this.repeat("Delivery", DISPATCH_EVERY_MS, () => this.courier.dispatch()),
    );
  }

  /** Posts all that is due now. */
  async flush(): Promise<void> {
    await this.keepHouse();
    await this.plan();
    await this.courier.drain();
  }

  /** Finishes the posts in hand. A sync is ended: it commits a document at a time, and resumes. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await this.task?.destroy();
    await Promise.all(this.loops);
    await this.courier.settle();
  }

  private async shelvesOnceRead(): Promise<Shelf[]> {
    const shelves = await this.shelves();
    if (shelves.length === this.options.parts.projects.length || this.hasSynced) return shelves;
    await Promise.race([this.firstSync, sleep(FIRST_NOTES_WAIT_MS, undefined, { ref: false })]);
    return this.shelves();
  }

  private async tick(): Promise<void> {
    if (this.isSyncing) return;
    this.isSyncing = true;
    const { parts, log } = this.options;
    try {
      const request = { scope: scheduledScope(parts.settings), skipIfBusy: this.hasSynced };
      for (const report of await syncInChild({ settings: parts.settings, request }, this.stopping.signal)) {
        const { project, checked, addedReleases, problems } = report;
        this.metrics.countSync(report);
        log.info({ project, checked, added: addedReleases.length, failed: problems.length }, "Synced");
        for (const { title, message } of problems.slice(0, 5))
          log.warn({ project, document: title, cause: message }, "Could not read a document");
      }
      await this.keepHouse();
    } catch (error) {
      if (!this.stopping.signal.aborted) log.error({ cause: messageOf(error) }, "A sync failed");
    } finally {
      this.isSyncing = false;
      this.hasSynced = true;
    }
  }

  private async keepHouse(): Promise<void> {
    const { parts, sender } = this.options;
    const moment = { workspace: sender.workspace, now: Date.now() };
    for (const { catalog } of await this.shelves()) {
      await planStaleNotices(parts.store, catalog, moment);
      if (isKubernetes(catalog)) await planReminders(parts.store, catalog, moment);
    }
    await prune(parts.store, moment.now);
  }

  private async plan(): Promise<void> {
    const { parts, settings, sender } = this.options;
    const catalogs = (await this.shelves()).map(({ catalog }) => catalog);
    // After downtime, an overdue digest waits for the sync, so that a channel gets one catch-up and not two.
    if (!this.hasSynced) return;
    await planDeliveries(parts.store, {
      workspace: sender.workspace,
      catalogs,
      now: Date.now(),
      waitMs: settings.digestWaitMinutes * 60_000,
    });
  }

  private async repeat(name: string, everyMs: number, work: () => Promise<unknown>): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      const pauseMs = await work().then(
        () => everyMs,
        (error) => {
          this.options.log.error({ cause: messageOf(error) }, `${name} failed and will be tried again`);
          return PAUSE_AFTER_FAILURE_MS;
        },
      );
      await sleep(pauseMs, undefined, { signal }).catch(() => {});
    }
  }

  private notePost(channel: string, error?: unknown): void {
    const outcome = !error ? "sent" : error instanceof DeliveryError ? error.failure : "error";
    this.metrics.countPost(outcome);
    const level = outcome === "wait" || outcome === "uncertain" ? "warn" : "error";
    if (error) this.options.log[level]({ channel, outcome, cause: messageOf(error) }, "Could not post");
  }
}

/** An error's message may quote what a person typed, so only its type and frames are logged. */
function framesOf(error: unknown): string[] {
  if (!(error instanceof Error)) return [];
  const { code = "" } = error as NodeJS.ErrnoException;
  return [
    `${error.name} ${code}`.trim(),
    ...(error.stack?.replace(error.message, "").match(/^\s+at .*$/gm) ?? []).map((frame) => frame.trim()),
  ];
}
