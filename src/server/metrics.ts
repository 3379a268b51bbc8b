import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { documentsOf } from "../store/documents.js";
import { backlogOf } from "../store/outbox.js";
import { pausesIn } from "../store/pauses.js";
import type { ProjectReport } from "../sync/sync-project.js";
import type { Parts } from "./parts.js";

/** Counters are this process's own. Gauges are read from the database at each scrape, so all replicas agree. */
export class Metrics {
  private readonly registry = new Registry();
  private readonly syncErrors = this.counter("sync_errors_total", "Documents that a sync could not read", [
    "source",
  ]);
  private readonly syncAge = this.gauge("sync_age_seconds", "Time since a source's newest notes were read", [
    "source",
  ]);
  private readonly failing = this.gauge("sync_failing_documents", "Documents whose last reading failed", [
    "source",
    "role",
  ]);
  private readonly depth = this.gauge("outbox_depth", "Deliveries waiting to be posted");
  private readonly age = this.gauge("outbox_age_seconds", "Age of the oldest waiting delivery");
  private readonly paused = this.gauge("paused_channels", "Channels that refuse posts");
  private readonly posts = this.counter("posts_total", "Tries to post a message", ["outcome"]);
  private readonly unanswered = this.counter("unanswered_questions_total", "Questions that no note answered");
  private readonly latency = new Histogram({
    name: "sigwatch_answer_seconds",
    help: "Time to answer a question",
    registers: [this.registry],
  });

  constructor(
    private readonly parts: Parts,
    private readonly workspace: string,
  ) {
    collectDefaultMetrics({ register: this.registry });
    for (const { name } of parts.projects) this.syncErrors.inc({ source: name }, 0);
  }

  countSync({ project, problems }: ProjectReport): void {
    this.syncErrors.inc({ source: project }, problems.length);
  }

  countPost(outcome: string): void {
    this.posts.inc({ outcome });
  }

  countAnswer(answered: boolean, ms: number): void {
    this.latency.observe(ms / 1000);
    if (!answered) this.unanswered.inc();
  }

  async scrape(): Promise<{ type: string; body: string }> {
    const { store, projects } = this.parts;
    const secondsSince = (time: number) => (Date.now() - time) / 1000;
    for (const { name: source } of projects) {
      const documents = (await documentsOf(store.db, source)).filter(({ listed }) => listed);
      const newest = documents.filter(({ role, refresh }) => role === "notes" && refresh === "tick");
      const readAt = newest.flatMap(({ read_at }) => read_at ?? []);
      this.syncAge.set({ source }, readAt.length > 0 ? secondsSince(Math.min(...readAt)) : process.uptime());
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
    return { type: this.registry.contentType, body: await this.registry.metrics() };
  }

  private counter(name: string, help: string, labelNames: string[] = []): Counter {
    return new Counter({ name: `sigwatch_${name}`, help, labelNames, registers: [this.registry] });
  }

  private gauge(name: string, help: string, labelNames: string[] = []): Gauge {
    return new Gauge({ name: `sigwatch_${name}`, help, labelNames, registers: [this.registry] });
  }
}
