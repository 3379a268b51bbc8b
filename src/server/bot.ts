import { setTimeout as sleep } from "node:timers/promises";
import { type ScheduledTask, schedule } from "node-cron";
import type { Logger } from "pino";
import { messageOf } from "../base/errors.js";
import { Courier } from "../delivery/courier.js";
import { DeliveryError, type Sender } from "../delivery/sender.js";
import type { Chat } from "../features/chat.js";
import { createChat } from "../features/create-chat.js";
import type { LastSync } from "../features/news/reminders.js";
import type { Shelf } from "../search/search-index.js";
import { stalenessOf } from "../store/documents.js";
import { libraryOf } from "../sync/library.js";
import { Alarm } from "./alarm.js";
import { Health } from "./health.js";
import { DELIVERY, JOBS, type Job, NOTICES } from "./jobs.js";
import { Metrics } from "./metrics.js";
import { type Parts, scheduledScope } from "./parts.js";
import type { BotSettings } from "./settings.js";
import { SYNC, syncInChild } from "./sync-process.js";

export interface BotOptions {
  parts: Parts;
  settings: BotSettings;
  sender: Sender;
  log: Logger;
  commandsPerMinute?: number;
  clock?(): number;
  sync?: typeof syncInChild;
}

const PAUSE_AFTER_FAILURE_MS = 5_000;
/** A job that carries news takes seconds. After this long it waits for something that will not come. */
const HUNG_AFTER_MS = 5 * 60_000;
/** How long a command waits for a project's very first sync before it goes on without that project. */
const FIRST_NOTES_WAIT_MS = 30_000;

/** The running bot: a chat, a sync on schedule, and the jobs. */
export class Bot {
  readonly chat: Chat;
  readonly metrics: Metrics;
  readonly shelves: () => Promise<Shelf[]>;
  private readonly clock: () => number;
  private readonly courier: Courier;
  private readonly health: Health;
  private readonly alarm: Job;
  private readonly stopping = new AbortController();
  private loops: Promise<void>[] = [];
  private syncing?: Promise<void>;
  /** Whoever does not start the bot with a sync has just run one. */
  private lastSync?: LastSync;
  private task?: ScheduledTask;

  constructor(private readonly options: BotOptions) {
    const { parts, settings, sender, log, commandsPerMinute, clock = Date.now } = options;
    const { store, projects } = parts;
    const troubles = () => this.health.troubles();
    const alarm = new Alarm(sender);
    this.clock = clock;
    this.lastSync = { startedAt: clock() };
    this.alarm = { name: "alarm", everyMs: 60_000, run: (run) => alarm.check(run, troubles()) };
    this.shelves = libraryOf(store.db, projects);
    this.health = new Health(log, clock);
    this.metrics = new Metrics(parts, sender.workspace, this.health, clock);
    this.courier = new Courier({
      store,
      sender,
      clock,
      onOutcome: (...outcome) => this.notePost(...outcome),
    });
    this.chat = createChat(
      {
        store,
        projects,
        clock,
        troubles,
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
      this.lastSync = undefined;
      this.sync();
    }
    if (sync !== "never") {
      const ignore = () => {};
      const error = (cause: unknown) => log.error(messageOf(cause));
      const logger = { info: ignore, debug: ignore, warn: ignore, error };
      this.task = schedule(settings.syncCron, () => this.sync(), { timezone: "UTC", logger });
    }
    this.loops = [...JOBS, this.alarm].map((job) => this.repeat(job));
  }

  /** Posts all that is due now. */
  async flush(): Promise<void> {
    for (const job of [...JOBS.filter(({ carriesNews }) => carriesNews), this.alarm]) await this.run(job);
    await this.run({ ...DELIVERY, run: () => this.courier.drain() });
  }

  /** Syncs, unless a sync is running. Then the notices go out, however it ended. */
  sync(): Promise<void> {
    this.syncing ??= this.syncOnce().finally(() => {
      this.syncing = undefined;
    });
    return this.syncing;
  }

  /** Finishes the posts in hand. A sync is ended: it commits a document at a time, and resumes. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await this.task?.destroy();
    await Promise.all([...this.loops, this.syncing]);
    await this.courier.settle();
  }

  private async shelvesOnceRead(): Promise<Shelf[]> {
    const shelves = await this.shelves();
    if (shelves.length === this.options.parts.projects.length || this.lastSync) return shelves;
    await Promise.race([this.syncing, sleep(FIRST_NOTES_WAIT_MS, undefined, { ref: false })]);
    return this.shelves();
  }

  private async syncOnce(): Promise<void> {
    const startedAt = this.clock();
    const { signal } = this.stopping;
    const endedWell = await this.health.attempt(SYNC, () => this.syncAndLog(startedAt), signal);
    if (signal.aborted) return;
    if (!endedWell) for (const { name } of this.options.parts.projects) this.metrics.countSyncErrors(name, 1);
    this.lastSync = { startedAt, failure: this.health.troubles().find(({ job }) => job === SYNC)?.cause };
    await this.run(NOTICES);
  }

  private async syncAndLog(startedAt: number): Promise<void> {
    const { parts, log, sync = syncInChild } = this.options;
    // This fails if the bot's database file is gone, where the child would sync into a new one.
    await parts.store.exclusively(async () => {});
    const request = { scope: scheduledScope(parts.settings), skipIfBusy: this.lastSync !== undefined };
    const reports = await sync({ settings: parts.settings, request }, { signal: this.stopping.signal, log });
    if (!reports) log.info("Another process is syncing");
    for (const { project, checked, addedReleases, problems } of reports ?? []) {
      this.metrics.countSyncErrors(project, problems.length);
      log.info({ project, checked, added: addedReleases.length, failed: problems.length }, "Synced");
      for (const { title, message } of problems.slice(0, 5))
        log.warn({ project, document: title, cause: message }, "Could not read a document");
    }
    for (const { name: project } of parts.projects) {
      const stale = await stalenessOf(parts.store.db, project, startedAt);
      if (stale)
        log.error({ project, since: new Date(stale.since), cause: stale.error }, "The notes are stale");
    }
  }

  private async run({ name, carriesNews, run }: Job): Promise<boolean> {
    const { parts, settings, sender, log } = this.options;
    const { shelves, courier, lastSync, health } = this;
    const { signal } = this.stopping;
    const moment = { workspace: sender.workspace, now: this.clock() };
    const work = () => run({ ...moment, parts, settings, shelves, courier, lastSync, signal, log });
    const hung = () => health.failed(name, "A run has not ended. Check the database, or restart sigwatch.");
    const watch = carriesNews ? setInterval(hung, HUNG_AFTER_MS) : undefined;
    return health.attempt(name, work, signal).finally(() => clearInterval(watch));
  }

  private async repeat(job: Job): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      const pauseMs = (await this.run(job)) ? job.everyMs : Math.max(job.everyMs, PAUSE_AFTER_FAILURE_MS);
      await sleep(pauseMs, undefined, { signal }).catch(() => {});
    }
  }

  private notePost(channel: string, error?: unknown): void {
    const outcome = !error ? "sent" : error instanceof DeliveryError ? error.failure : "error";
    this.metrics.countPost(outcome);
    // Slack's plain refusals are recorded in the database, where every replica's `status` finds them.
    if (outcome === "error" || outcome === "uncertain") this.health.failed(DELIVERY.name, error, channel);
    else if (!error) this.health.recovered(DELIVERY.name, channel);
    else
      this.options.log[outcome === "wait" ? "warn" : "error"](
        { channel, outcome, cause: messageOf(error) },
        "Could not post",
      );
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
