import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { documentsOf, stalenessOf } from "../store/documents.js";
import { backlogOf } from "../store/outbox.js";
import { pausesIn } from "../store/pauses.js";
import { scansIn } from "../store/scans.js";
import type { Health } from "./health.js";
import { JOBS } from "./jobs.js";
import type { Runtime } from "./runtime.js";
import { SYNC } from "./sync-process.js";

/** Counters and jobs are this process's own. The rest is read from the database at each scrape, so all replicas agree. */
export class Metrics {
  private readonly registry = new Registry();
  readonly syncErrors = this.counter("sync_errors_total", "Documents not read, and syncs that broke off", [
    "source",
  ]);
  private readonly syncAge = this.gauge("sync_age_seconds", "Time since a source's newest notes were read", [
    "source",
  ]);
  private readonly failing = this.gauge("sync_failing_documents", "Documents whose last reading failed", [
    "source",
    "role",
  ]);
  private readonly stale = this.gauge("notes_stale", "1 while answers warn that a source's notes are stale", [
    "source",
  ]);
  private readonly jobErrors = this.counter("job_errors_total", "Failed runs of a background job", ["job"]);
  private readonly jobFailing = this.gauge("job_failing_seconds", "How long a job has been failing", ["job"]);
  private readonly depth = this.gauge("outbox_depth", "Deliveries waiting to be posted");
  private readonly age = this.gauge("outbox_age_seconds", "Age of the oldest waiting delivery");
  private readonly paused = this.gauge("paused_channels", "Channels that refuse posts");
  private readonly scanFailures = this.gauge(
    "scan_failures",
    "Scans of a cluster that failed or were incomplete, in a row",
    ["channel", "cluster"],
  );
  readonly posts = this.counter("posts_total", "Tries to post a message", ["outcome"]);
  private readonly unanswered = this.counter("unanswered_questions_total", "Questions that no note answered");
  private readonly latency = new Histogram({
    name: "sigwatch_answer_seconds",
    help: "Time to answer a question",
    registers: [this.registry],
  });

  constructor(
    private readonly runtime: Runtime,
    private readonly workspace: string,
    private readonly health: Health,
    private readonly clock: () => number,
  ) {
    collectDefaultMetrics({ register: this.registry });
    for (const { name } of runtime.projects) this.syncErrors.inc({ source: name }, 0);
  }

  countAnswer(answered: boolean, ms: number): void {
    this.latency.observe(ms / 1000);
    if (!answered) this.unanswered.inc();
  }

  async scrape(): Promise<{ type: string; body: string }> {
    const { store, projects } = this.runtime;
    const secondsSince = (time: number) => (this.clock() - time) / 1000;
    this.jobErrors.reset();
    for (const job of [SYNC, ...JOBS.map(({ name }) => name)]) {
      const failure = this.health.jobFailures().find((candidate) => candidate.job === job);
      this.jobFailing.set({ job }, failure ? secondsSince(failure.since) : 0);
      this.jobErrors.inc({ job }, this.health.errors.get(job) ?? 0);
    }
    for (const { name: source } of projects) {
      const documents = (await documentsOf(store.db, source)).filter(({ listed }) => listed);
      const newest = documents.filter(({ role, refresh }) => role === "notes" && refresh === "tick");
      const readAt = newest.flatMap(({ read_at }) => read_at ?? []);
      this.syncAge.set({ source }, readAt.length > 0 ? secondsSince(Math.min(...readAt)) : process.uptime());
      this.stale.set({ source }, (await stalenessOf(store.db, source, this.clock())) ? 1 : 0);
      for (const role of ["notes", "side"]) {
        this.failing.set(
          { source, role },
          documents.filter((document) => document.role === role && document.error !== null).length,
        );
      }
    }
    const { pending, oldest } = await backlogOf(store.db, this.workspace);
    this.depth.set(pending);
    this.age.set(oldest === undefined ? 0 : secondsSince(oldest));
    this.paused.set((await pausesIn(store.db, this.workspace)).length);
    this.scanFailures.reset();
    for (const { channel, cluster, failures } of await scansIn(store.db, this.workspace))
      this.scanFailures.set({ channel, cluster }, failures);
    return { type: this.registry.contentType, body: await this.registry.metrics() };
  }

  private counter(name: string, help: string, labelNames: string[] = []): Counter {
    return new Counter({ name: `sigwatch_${name}`, help, labelNames, registers: [this.registry] });
  }

  private gauge(name: string, help: string, labelNames: string[] = []): Gauge {
    return new Gauge({ name: `sigwatch_${name}`, help, labelNames, registers: [this.registry] });
  }
}
