import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { messageOf } from "../base/errors.js";
import { MINUTE } from "../base/time.js";
import { Dispatcher } from "../delivery/dispatcher.js";
import { DeliveryError, type Sender } from "../delivery/sender.js";
import type { Chat } from "../features/chat.js";
import { createChat } from "../features/create-chat.js";
import type { Catalog } from "../model/catalog.js";
import { pausesIn, WHOLE_WORKSPACE } from "../store/pauses.js";
import { catalogCache } from "../sync/catalog-cache.js";
import { Health } from "./health.js";
import { DELIVERY, JOBS, type Job, NOTICES } from "./jobs.js";
import { Metrics } from "./metrics.js";
import { OutageNotifier } from "./outage-notifier.js";
import type { Runtime } from "./runtime.js";
import type { BotSettings } from "./settings.js";
import { Syncer, type SyncerOptions } from "./syncer.js";

export interface BotOptions extends Pick<SyncerOptions, "sync"> {
  runtime: Runtime;
  settings: BotSettings;
  sender: Sender;
  log: Logger;
  commandsPerMinute?: number;
  clock?(): number;
}

const PAUSE_AFTER_FAILURE_MS = 5_000;
/** A job that carries news takes seconds. After this long it waits for something that will not come. */
const HUNG_AFTER_MS = 5 * MINUTE;
/** The delivery job runs ten times a second, so after this long it is failing or waiting for the database. */
const STALLED_AFTER_MS = 10_000;
/** How long a command waits for a project's very first sync before it goes on without that project. */
const FIRST_NOTES_WAIT_MS = 30_000;

/** The running bot: a chat, a sync on schedule, and the jobs. */
export class Bot {
  readonly chat: Chat;
  readonly metrics: Metrics;
  readonly catalogs: () => Promise<Catalog[]>;
  readonly syncer: Syncer;
  private readonly clock: () => number;
  private readonly dispatcher: Dispatcher;
  private readonly health: Health;
  private readonly alarm: Job;
  private readonly stopping = new AbortController();
  private loops: Promise<void>[] = [];
  private lastDeliveryRun?: number;

  constructor(private readonly options: BotOptions) {
    const { runtime, settings, sender, log, commandsPerMinute, clock = Date.now } = options;
    const { store, projects } = runtime;
    const jobFailures = () => this.health.jobFailures();
    const alarm = new OutageNotifier(sender);
    this.clock = clock;
    this.alarm = { name: "alarm", everyMs: MINUTE, run: (run) => alarm.check(run, jobFailures()) };
    this.catalogs = catalogCache(store.db, projects);
    this.health = new Health(log, clock);
    this.metrics = new Metrics(runtime, sender.workspace, this.health, clock);
    this.syncer = new Syncer({
      ...options,
      clock,
      health: this.health,
      metrics: this.metrics,
      signal: this.stopping.signal,
      onEnd: () => this.run(NOTICES),
    });
    this.dispatcher = new Dispatcher({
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
        jobFailures,
        digestWaitMinutes: settings.digestWaitMinutes,
        catalogs: () => this.catalogsOnceRead(),
        onAnswer: (answered, ms) => this.metrics.countAnswer(answered, ms),
      },
      { commandsPerMinute, onError: (error) => log.error({ stack: framesOf(error) }, "A command failed") },
    );
  }

  /** `synced`: the caller has just synced. `never`: the notes are a sample, so nothing is fetched. */
  start(sync: "now" | "synced" | "never"): void {
    if (sync !== "never") this.syncer.start(this.options.settings.syncCron, sync === "now");
    this.lastDeliveryRun = this.clock();
    this.loops = [...JOBS, this.alarm].map((job) => this.repeat(job));
  }

  /** Posts all that is due now. */
  async flush(): Promise<void> {
    for (const job of [...JOBS.filter(({ carriesNews }) => carriesNews), this.alarm]) await this.run(job);
    await this.run({ ...DELIVERY, run: () => this.dispatcher.drain() });
  }

  /** Finishes the posts in flight. A sync is ended: it commits a document at a time, and resumes. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all([...this.loops, this.syncer.stop()]);
    await this.dispatcher.idle();
  }

  /** Undefined when the bot can answer and post. */
  async whyNotReady(): Promise<string | undefined> {
    const { runtime, sender } = this.options;
    if ((await this.catalogs()).length === 0) return "no notes have been read yet";
    if (this.clock() - (this.lastDeliveryRun ?? this.clock()) > STALLED_AFTER_MS)
      return "the delivery job is failing, or is waiting for the database";
    const pauses = await pausesIn(runtime.store.db, sender.workspace);
    return pauses.find(({ channel }) => channel === WHOLE_WORKSPACE)?.reason;
  }

  private async catalogsOnceRead(): Promise<Catalog[]> {
    const catalogs = await this.catalogs();
    if (catalogs.length === this.options.runtime.projects.length || this.syncer.last) return catalogs;
    await Promise.race([this.syncer.running, sleep(FIRST_NOTES_WAIT_MS, undefined, { ref: false })]);
    return this.catalogs();
  }

  private async run({ name, carriesNews, run }: Job): Promise<string | undefined> {
    const { runtime, settings, sender, log } = this.options;
    const { catalogs, dispatcher, health } = this;
    const { signal } = this.stopping;
    const moment = { workspace: sender.workspace, now: this.clock(), lastSync: this.syncer.last };
    const work = () => run({ ...moment, runtime, settings, catalogs, dispatcher, signal, log });
    const hung = () => health.failed(name, "A run has not ended. Check the database, or restart sigwatch.");
    const watch = carriesNews ? setInterval(hung, HUNG_AFTER_MS) : undefined;
    return health.attempt(name, work, signal).finally(() => clearInterval(watch));
  }

  private async repeat(job: Job): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      const failure = await this.run(job);
      if (job === DELIVERY && failure === undefined) this.lastDeliveryRun = this.clock();
      const pauseMs = Math.max(job.everyMs, failure === undefined ? 0 : PAUSE_AFTER_FAILURE_MS);
      await sleep(pauseMs, undefined, { signal }).catch(() => {});
    }
  }

  private notePost(channel: string, error?: unknown): void {
    const outcome = !error ? "sent" : error instanceof DeliveryError ? error.failure : "error";
    this.metrics.posts.inc({ outcome });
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
