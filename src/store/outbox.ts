import { createHash, randomUUID } from "node:crypto";
import { batchesOf } from "../base/batches.js";
import type { Db, OutboxRow } from "./schema.js";
import type { Store } from "./store.js";
import { insertIfNew } from "./upsert.js";

export interface Posting {
  channel: string;
  /** Stored as JSON. Postings that share one object share one row. */
  reply: object;
}

/** Call within `exclusively`, in the transaction that decides to post. */
export async function enqueue(
  db: Db,
  workspace: string,
  postings: readonly Posting[],
  now: number,
): Promise<void> {
  if (postings.length === 0) return;
  const hashes = new Map<object, string>();
  for (const reply of new Set(postings.map((posting) => posting.reply)))
    hashes.set(reply, await saveReply(db, reply));

  const last = await db
    .selectFrom("outbox")
    .select(({ fn }) => fn.max("position").as("position"))
    .executeTakeFirst();
  const rows = postings.map(({ channel, reply }, offset) => ({
    position: (last?.position ?? 0) + offset + 1,
    id: randomUUID(),
    workspace,
    channel,
    reply: hashes.get(reply) as string,
    state: "pending" as const,
    messages_sent: 0,
    attempts: 0,
    due_at: now,
    created_at: now,
  }));
  for (const batch of batchesOf(rows)) await db.insertInto("outbox").values(batch).execute();
}

async function saveReply(db: Db, reply: object): Promise<string> {
  const content = JSON.stringify(reply);
  const hash = createHash("sha256").update(content).digest("base64url");
  await insertIfNew(db, "replies", { hash, content });
  return hash;
}

export async function replyContent(db: Db, hash: string): Promise<string> {
  return (await db.selectFrom("replies").select("content").where("hash", "=", hash).executeTakeFirstOrThrow())
    .content;
}

export interface Claim extends OutboxRow {
  claim: string;
}

interface ClaimOptions {
  now: number;
  leaseMs: number;
  limit: number;
  /** Whether to take deliveries whose lease has run out. */
  takeOver?: boolean;
}

/**
 * Leases the first pending delivery of up to `limit` channels. The stored rows are marked uncertain at once,
 * since the process may die at any moment from here on; the returned ones say whether they were before.
 */
export async function claimDeliveries(
  store: Store,
  workspace: string,
  { now, leaseMs, limit, takeOver = true }: ClaimOptions,
): Promise<Claim[]> {
  const claimable = (db: Db) =>
    db
      .selectFrom("outbox")
      .selectAll()
      .where((eb) => eb.and({ state: "pending", workspace }))
      .where("due_at", "<=", now)
      .$if(!takeOver, (query) => query.where("claim", "is", null))
      .where(({ not, exists, selectFrom }) =>
        not(
          exists(
            selectFrom("outbox as earlier")
              .select("earlier.position")
              .whereRef("earlier.workspace", "=", "outbox.workspace")
              .whereRef("earlier.channel", "=", "outbox.channel")
              .where("earlier.state", "=", "pending")
              .whereRef("earlier.position", "<", "outbox.position"),
          ),
        ),
      )
      .orderBy("due_at")
      .orderBy("position");
  // An idle bot only reads, so it never waits for a sync's write lock.
  if (!(await claimable(store.db).limit(1).executeTakeFirst())) return [];

  const claim = randomUUID();
  return store.db.transaction().execute(async (db) => {
    const query = claimable(db).limit(limit);
    const rows = await (store.locksRows ? query.forUpdate().skipLocked() : query).execute();
    if (rows.length === 0) return [];
    await db
      .updateTable("outbox")
      .set((eb) => ({
        claim,
        due_at: now + leaseMs,
        uncertain_since: eb.fn.coalesce("uncertain_since", eb.val(now)),
      }))
      .where(
        "position",
        "in",
        rows.map(({ position }) => position),
      )
      .execute();
    return rows.map((row) => ({ ...row, claim }));
  });
}

/** False if the lease ran out and another process has taken the delivery. */
export async function updateClaimed(
  db: Db,
  { position, claim }: Claim,
  values: Partial<OutboxRow>,
): Promise<boolean> {
  const result = await db
    .updateTable("outbox")
    .set(values)
    .where((eb) => eb.and({ position, claim }))
    .executeTakeFirst();
  return result.numUpdatedRows > 0n;
}

/** Records a message as posted, whoever holds the lease by now. False if it was recorded already. */
export async function markPosted(
  db: Db,
  { id, position, messages_sent }: Claim,
  values: Pick<OutboxRow, "state" | "thread" | "due_at">,
): Promise<boolean> {
  const result = await db
    .updateTable("outbox")
    .set({ ...values, messages_sent: messages_sent + 1, uncertain_since: null, claim: null })
    .where((eb) => eb.and({ id, position, messages_sent }))
    .executeTakeFirst();
  return result.numUpdatedRows > 0n;
}

/** Sets when the channel's unclaimed deliveries are next tried. */
export async function reschedule(db: Db, workspace: string, channel: string, dueAt: number): Promise<void> {
  await db
    .updateTable("outbox")
    .set({ due_at: dueAt, attempts: 0 })
    .where((eb) => eb.and({ workspace, channel, state: "pending" }))
    .where("claim", "is", null)
    .execute();
}

export async function dropPending(db: Db, workspace: string, channel: string): Promise<void> {
  await db
    .deleteFrom("outbox")
    .where((eb) => eb.and({ workspace, channel, state: "pending" }))
    .execute();
}

/**
 * Erases the text of a channel's finished deliveries, and rewrites that of the pending ones. Where `rewrite` gives
 * nothing, the delivery is dropped. Call within `exclusively`.
 */
export async function rewriteReplies(
  db: Db,
  { workspace, channel }: { workspace: string; channel: string },
  rewrite: (content: string) => object | undefined,
): Promise<void> {
  const rows = await db
    .selectFrom("outbox")
    .select(["position", "reply", "state"])
    .where((eb) => eb.and({ workspace, channel }))
    .execute();
  for (const { position, reply, state } of rows) {
    const next = state === "pending" ? rewrite(await replyContent(db, reply)) : {};
    const change = next
      ? db
          .updateTable("outbox")
          .set({ reply: await saveReply(db, next) })
          .where("position", "=", position)
      : db.deleteFrom("outbox").where("position", "=", position);
    await change.execute();
  }
  await deleteUnusedReplies(db);
}

export async function deleteUnusedReplies(db: Db): Promise<void> {
  await db
    .deleteFrom("replies")
    .where("hash", "not in", db.selectFrom("outbox").select("reply").distinct())
    .execute();
}

export interface Backlog {
  pending: number;
  oldest?: number;
  refused: number;
}

export async function backlogOf(db: Db, workspace: string): Promise<Backlog> {
  const rows = await db
    .selectFrom("outbox")
    .select(({ fn }) => ["state", fn.countAll<number>().as("count"), fn.min("created_at").as("oldest")])
    .where("state", "in", ["pending", "refused"])
    .where("workspace", "=", workspace)
    .groupBy("state")
    .execute();
  const pending = rows.find(({ state }) => state === "pending");
  return {
    pending: pending?.count ?? 0,
    oldest: pending?.oldest,
    refused: rows.find(({ state }) => state === "refused")?.count ?? 0,
  };
}
