import { DAY } from "../base/time.js";
import type { Store } from "./store.js";

/** Drops finished deliveries after a week, and event ids and questions after a day. */
export function prune(store: Store, now: number): Promise<void> {
  return store.exclusively(async (db) => {
    await db
      .deleteFrom("outbox")
      .where("state", "!=", "pending")
      .where("due_at", "<", now - 7 * DAY)
      .execute();
    await db
      .deleteFrom("replies")
      .where("hash", "not in", db.selectFrom("outbox").select("reply").distinct())
      .execute();
    await db
      .deleteFrom("events")
      .where("seen_at", "<", now - DAY)
      .execute();
    await db
      .deleteFrom("conversations")
      .where("asked_at", "<", now - DAY)
      .execute();
  });
}
