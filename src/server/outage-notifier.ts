import { setTimeout as sleep } from "node:timers/promises";
import { union } from "../base/collections.js";
import { DAY, MINUTE } from "../base/time.js";
import { DeliveryError, type Sender } from "../delivery/sender.js";
import { type JobFailure, outageNotice } from "../notifications/job-failure.js";
import { subscribedChannels } from "../store/subscriptions.js";
import type { JobContext } from "./job-context.js";
import { JOBS } from "./jobs.js";
import { SYNC } from "./sync-process.js";

/** A shorter failure of the outbox does not justify bypassing it. */
const GRACE_MS = 10 * MINUTE;
const READ_WAIT_MS = 1000;

/** Tells subscribed channels, once, that news has not reached them for a day, when the outbox cannot. */
export class OutageNotifier {
  /** As last read, for when the database no longer answers. */
  private channels: string[] = [];
  private readonly notified = new Set<string>();

  constructor(private readonly sender: Sender) {}

  async check(
    { runtime: { store, projects }, workspace, now, signal }: JobContext,
    jobFailures: JobFailure[],
  ) {
    const query = Promise.all(projects.map(({ name }) => subscribedChannels(store.db, workspace, name)))
      .then((lists) => union(...lists))
      .catch(() => undefined);
    const tooLate = sleep(READ_WAIT_MS, undefined, { ref: false });
    this.channels = (await Promise.race([query, tooLate])) ?? this.channels;
    const ofSync = jobFailures.find(({ job }) => job === SYNC);
    const lasting = jobFailures.filter(
      ({ job, since }) => since <= now - GRACE_MS && JOBS.find(({ name }) => name === job)?.carriesNews,
    );
    for (const channel of this.channels) {
      const failure = lasting.find((candidate) => (candidate.channel ?? channel) === channel);
      if (!failure) this.notified.delete(channel);
      if (!failure || this.notified.has(channel) || signal.aborted) continue;
      // A full disk stops the sync first, and the outbox only once the notice about that is due.
      const since = Math.min(failure.since, ofSync?.since ?? now);
      if (since <= now - DAY) await this.notify(channel, since, failure);
    }
  }

  private async notify(channel: string, since: number, failure: JobFailure): Promise<void> {
    const { sender } = this;
    const envelope = { channel, id: "outage" };
    try {
      // Another replica may have posted it.
      if (await sender.find(envelope, since)) return void this.notified.add(channel);
      // Marked first: without history, a notice that is never confirmed would be repeated every minute.
      this.notified.add(channel);
      await sender.post(sender.render(outageNotice(since, failure))[0], envelope);
    } catch (error) {
      if (!(error instanceof DeliveryError)) throw error;
      if (error.failure === "wait") this.notified.delete(channel);
    }
  }
}
