import { MINUTE } from "../base/time.js";
import type { Reply } from "../reply/reply.js";
import {
  type Claim,
  claimDeliveries,
  enqueue,
  markPosted,
  replyContent,
  reschedule,
  updateClaimed,
} from "../store/outbox.js";
import { addPause, liftPauses, WHOLE_WORKSPACE } from "../store/pauses.js";
import type { Store } from "../store/store.js";
import { refusedNotice } from "./notices.js";
import { pause } from "./pause.js";
import { DeliveryError, type Envelope, type Sender } from "./sender.js";

export interface DispatcherOptions {
  store: Store;
  sender: Sender;
  clock(): number;
  /** Called for every post: `error` is absent when it went through. */
  onOutcome?(channel: string, error?: unknown): void;
}

interface Rendering {
  reply: Reply;
  messages: unknown[];
}

interface ConfirmedPost {
  claim: Claim;
  /** Its id in the chat system. */
  posted: string;
  /** How many messages its reply has. */
  total: number;
  isRecording?: boolean;
}

/** Longer than a sender's request may take. A dead process's work is taken up after it. */
const LEASE_MS = 15_000;
const PARALLEL_CHANNELS = 100;
const INSTALLATION_RETRY_MS = 20_000;
/** After this many failures a look-up that fails too is taken as "not found": a duplicate beats a lost alert. */
const MOST_FAILED_LOOKUPS = 10;
const RENDERINGS_KEPT = 200;

const backoff = (attempts: number, firstMs: number, longestMs: number) =>
  Math.min(firstMs * 2 ** attempts, longestMs);

/** Drains the outbox one message at a time for each channel, so that order holds and no channel waits for another. */
export class Dispatcher {
  private readonly inFlight = new Set<Promise<void>>();
  private readonly renderings = new Map<string, Promise<Rendering>>();
  /** Posts that the chat system has confirmed and the database has not yet recorded, by envelope id. */
  private readonly confirmed = new Map<string, ConfirmedPost>();
  private restingUntil = 0;
  private lastClaimFailed = false;
  private noTakeOverUntil = 0;

  constructor(private readonly options: DispatcherOptions) {}

  /** Starts the posts that are due, and counts them. */
  async dispatch(): Promise<number> {
    const { onOutcome } = this.options;
    const claims = await this.claim();
    for (const claim of claims) {
      const delivery = this.deliver(claim)
        // The database failed. A confirmed post is recorded later; any other is tried again when its lease ends.
        .catch((error) => onOutcome?.(claim.channel, error))
        .finally(() => this.inFlight.delete(delivery));
      this.inFlight.add(delivery);
    }
    return claims.length;
  }

  /** Waits for the posts in flight. */
  async idle(): Promise<void> {
    await Promise.all(this.inFlight);
    await this.recordConfirmed().catch(() => {});
  }

  /** Posts until nothing is due. */
  async drain(): Promise<void> {
    do await this.idle();
    while ((await this.dispatch()) > 0);
  }

  private async claim(): Promise<Claim[]> {
    const { store, sender, clock } = this.options;
    const limit = PARALLEL_CHANNELS - this.inFlight.size;
    if (limit === 0 || clock() < this.restingUntil) return [];
    // Leases run out while the database is down. Their holders get time to record what they have posted.
    if (this.lastClaimFailed) this.noTakeOverUntil = clock() + LEASE_MS;
    try {
      await this.recordConfirmed();
      const now = clock();
      const takeOver = now >= this.noTakeOverUntil;
      const claims = await claimDeliveries(store, sender.workspace, {
        now,
        leaseMs: LEASE_MS,
        limit,
        takeOver,
      });
      this.lastClaimFailed = false;
      return claims;
    } catch (error) {
      this.lastClaimFailed = true;
      throw error;
    }
  }

  private async recordConfirmed(): Promise<void> {
    for (const [id, post] of this.confirmed) if (!post.isRecording) await this.recordPost(id, post);
  }

  private async deliver(claim: Claim): Promise<void> {
    const { store, sender, clock, onOutcome } = this.options;
    const { reply, messages } = await this.render(claim.reply);
    const envelope = {
      channel: claim.channel,
      id: `${claim.id}:${claim.messages_sent}`,
      thread: claim.thread ?? undefined,
    };
    try {
      let posted = this.confirmed.get(envelope.id)?.posted ?? (await this.findEarlierTry(claim, envelope));
      if (posted === undefined) {
        // The look-up and the wait for a turn take time, so the lease is checked and renewed just before posting.
        if (!(await updateClaimed(store.db, claim, { due_at: clock() + LEASE_MS }))) return;
        const message = messages[claim.messages_sent];
        // A new build may lay a half-sent reply out in fewer messages.
        posted = message === undefined ? "" : await sender.post(message, envelope);
      }
      await this.recordPost(envelope.id, { claim, posted, total: messages.length });
      onOutcome?.(claim.channel);
    } catch (error) {
      if (!(error instanceof DeliveryError)) throw error;
      await this.recordFailure(claim, error, reply, messages.length);
      onOutcome?.(claim.channel, error);
    }
  }

  /** Many channels claim the same reply at once, and share one reading of it. */
  private render(hash: string): Promise<Rendering> {
    const known = this.renderings.get(hash);
    if (known) return known;
    const rendering = replyContent(this.options.store.db, hash).then((content) => {
      const reply: Reply = JSON.parse(content);
      return { reply, messages: this.options.sender.render(reply) };
    });
    if (this.renderings.size >= RENDERINGS_KEPT) this.renderings.clear();
    this.renderings.set(hash, rendering);
    rendering.catch(() => this.renderings.delete(hash));
    return rendering;
  }

  private async findEarlierTry(claim: Claim, envelope: Envelope): Promise<string | undefined> {
    if (claim.uncertain_since === null) return undefined;
    try {
      return await this.options.sender.find(envelope, claim.uncertain_since);
    } catch (error) {
      if (
        error instanceof DeliveryError &&
        error.failure === "uncertain" &&
        claim.attempts >= MOST_FAILED_LOOKUPS
      )
        return undefined;
      throw error;
    }
  }

  private async recordPost(id: string, post: ConfirmedPost): Promise<void> {
    const { store, sender, clock } = this.options;
    const { claim, posted, total } = post;
    this.confirmed.set(id, post);
    post.isRecording = true;
    try {
      await store.db.transaction().execute(async (db) => {
        const dueAt = clock() + sender.paceMs;
        const state = claim.messages_sent + 1 >= total ? "sent" : "pending";
        if (!(await markPosted(db, claim, { state, thread: claim.thread ?? posted, due_at: dueAt }))) return;
        await reschedule(db, claim.workspace, claim.channel, dueAt);
        await liftPauses(db, claim.workspace, [claim.channel, WHOLE_WORKSPACE]);
      });
      this.confirmed.delete(id);
    } finally {
      post.isRecording = false;
    }
  }

  private recordFailure(claim: Claim, error: DeliveryError, reply: Reply, total: number): Promise<void> {
    const { workspace, channel, attempts } = claim;
    const now = this.options.clock();
    return this.options.store.exclusively(async (db) => {
      const retryIn = (delayMs: number) =>
        updateClaimed(db, claim, {
          claim: null,
          attempts: attempts + 1,
          due_at: now + delayMs,
          // Every other failure is a plain "no", so it adds no doubt of its own.
          ...(error.failure !== "uncertain" && { uncertain_since: claim.uncertain_since }),
        });

      switch (error.failure) {
        case "wait":
          await retryIn(Math.ceil(error.retryAfterMs ?? 1000));
          return;
        case "uncertain":
          await retryIn(backoff(attempts, 1000, MINUTE));
          return;
        case "channel":
          if (await retryIn(backoff(attempts, 5000, 15 * MINUTE)))
            await pause(db, { workspace, channel }, error.message, now);
          return;
        case "installation":
          this.restingUntil = now + INSTALLATION_RETRY_MS;
          await retryIn(0);
          await addPause(db, { workspace, channel: WHOLE_WORKSPACE, reason: error.message, since: now });
          return;
        case "message": {
          // The rest is still sent, and the channel learns once that something is missing.
          const sent = claim.messages_sent + 1;
          const skipped = {
            state: sent >= total ? "refused" : "pending",
            messages_sent: sent,
            due_at: now,
          } as const;
          const isOurs = await updateClaimed(db, claim, { ...skipped, uncertain_since: null, claim: null });
          const notice = refusedNotice(reply);
          if (isOurs && notice) await enqueue(db, workspace, [{ channel, reply: notice }], now);
        }
      }
    });
  }
}
