import type { Db } from "./schema.js";
import { insertIfNew, upsert } from "./upsert.js";

/** True if no process has recorded this event before. */
export const recordEvent = (db: Db, workspace: string, id: string, now: number) =>
  insertIfNew(db, "events", { workspace, id, seen_at: now });

/** The last question of a thread or direct message, serialized. */
export async function lastQuestion(db: Db, workspace: string, id: string): Promise<string | undefined> {
  const row = await db
    .selectFrom("conversations")
    .select("subject")
    .where((eb) => eb.and({ workspace, id }))
    .executeTakeFirst();
  return row?.subject;
}

export function saveQuestion(db: Db, workspace: string, id: string, subject: string, now: number) {
  return upsert(db, "conversations", ["workspace", "id"], [{ workspace, id, subject, asked_at: now }]);
}

/** Those of a channel's threads, or of a direct message. They may name clusters and namespaces. */
export async function deleteQuestions(db: Db, workspace: string, channel: string): Promise<void> {
  await db
    .deleteFrom("conversations")
    .where("workspace", "=", workspace)
    .where((eb) => eb.or([eb("id", "=", channel), eb("id", "like", `${channel}/%`)]))
    .execute();
}

/** What the outbox posted as this message, for as long as it keeps finished deliveries. */
export async function postedReply<Reply>(
  db: Db,
  { workspace, channel }: { workspace: string; channel: string },
  thread: string,
): Promise<Reply | undefined> {
  const row = await db
    .selectFrom("outbox")
    .innerJoin("replies", "replies.hash", "outbox.reply")
    .select("replies.content")
    .where((eb) => eb.and({ workspace, channel, thread }))
    .executeTakeFirst();
  return row && JSON.parse(row.content);
}
