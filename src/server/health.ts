import type { Logger } from "pino";
import { messageOf } from "../base/errors.js";
import { MINUTE } from "../base/time.js";
import { ChannelFailures } from "../notifications/channels.js";
import type { JobFailure } from "../notifications/job-failure.js";

/** A failed post is tried again within a minute, so one that is not heard of for longer went out elsewhere. */
const POST_FAILURE_EXPIRES_MS = 5 * MINUTE;

/** What is failing in this process. It is kept in memory, because the database may be what fails. */
export class Health {
  /** Failures of each job since the start. */
  readonly errors = new Map<string, number>();
  private readonly failing = new Map<string, JobFailure & { lastAt: number }>();
  private readonly failedChannels = new Map<string, (string | undefined)[]>();

  constructor(
    private readonly log: Logger,
    private readonly clock: () => number,
  ) {}

  /** Runs a job and gives the cause if it failed. */
  async attempt(job: string, work: () => Promise<unknown>, signal: AbortSignal): Promise<string | undefined> {
    try {
      await work();
      this.ended(job, new Map());
      return undefined;
    } catch (error) {
      if (!signal.aborted)
        this.ended(job, error instanceof ChannelFailures ? error.byChannel : new Map([[undefined, error]]));
      return messageOf(error);
    }
  }

  /** Takes a run's failures, by channel or else the whole job's, in place of the last run's. */
  private ended(job: string, failures: ReadonlyMap<string | undefined, unknown>): void {
    for (const channel of [undefined, ...(this.failedChannels.get(job) ?? [])])
      if (!failures.has(channel)) this.recovered(job, channel);
    for (const [channel, error] of failures) this.failed(job, error, channel);
    this.failedChannels.set(job, [...failures.keys()]);
  }

  failed(job: string, error: unknown, channel?: string): void {
    const cause = messageOf(error);
    const key = `${job} ${channel}`;
    const lastAt = this.clock();
    this.failing.set(key, { job, channel, cause, lastAt, since: this.failing.get(key)?.since ?? lastAt });
    this.errors.set(job, (this.errors.get(job) ?? 0) + 1);
    this.log.error({ job, channel, cause }, "A job failed and will be tried again");
  }

  recovered(job: string, channel?: string): void {
    if (this.failing.delete(`${job} ${channel}`)) this.log.info({ job, channel }, "A job works again");
  }

  /** The oldest first. */
  jobFailures(): JobFailure[] {
    for (const [key, { channel, lastAt }] of this.failing) {
      if (channel !== undefined && lastAt < this.clock() - POST_FAILURE_EXPIRES_MS) this.failing.delete(key);
    }
    return [...this.failing.values()];
  }
}
