import { DAY } from "../base/time.js";
import { deleteUnusedReplies } from "./outbox.js";
import { prunePlanPosts } from "./plans.js";
import type { Store } from "./store.js";

/** Drops finished deliveries and ended plans' records after a week, and event ids and questions after a day. */
export function prune(store: Store, now: number): Promise<void> {
  return store.exclusively(async (db) => {
    const [dayAgo, weekAgo] = [now - DAY, now - 7 * DAY];
    await db.deleteFrom("outbox").where("state", "!=", "pending").where("due_at", "<", weekAgo).execute();
    await deleteUnusedReplies(db);
    await prunePlanPosts(db, weekAgo);
    await db.deleteFrom("pending_inventories").where("expires_at", "<", now).execute();
    await db.deleteFrom("events").where("seen_at", "<", dayAgo).execute();
    await db.deleteFrom("conversations").where("asked_at", "<", dayAgo).execute();
  });
}
