import type { Kysely } from "kysely";
import { createTable } from "./table.js";

export async function createChannelTables(db: Kysely<unknown>): Promise<void> {
  const place = { workspace: "text", channel: "text" } as const;
  await createTable(
    db,
    "subscriptions",
    { ...place, project: "text", topic: "text", sig: "text" },
    {
      id: "text",
      filter: "text",
      schedule: "text?",
      created_by: "text",
      since_news: "bigint",
      planned_news: "bigint",
      planned_revision: "bigint",
      due_at: "bigint?",
    },
  );
  await createTable(
    db,
    "clusters",
    { ...place, name: "text" },
    { version: "text", end_of_life: "text?", created_by: "text" },
  );
  await createTable(db, "told", { ...place, matter: "text" }, { items: "text" });
  await createTable(db, "replies", { hash: "text" }, { content: "text" });
  await createTable(
    db,
    "outbox",
    { position: "bigint" },
    {
      id: "text",
      ...place,
      reply: "text",
      state: "text",
      messages_sent: "integer",
      thread: "text?",
      uncertain_since: "bigint?",
      attempts: "integer",
      due_at: "bigint",
      claim: "text?",
      created_at: "bigint",
    },
  );
  await createTable(db, "pauses", place, { reason: "text", since: "bigint" });
  await createTable(db, "events", { workspace: "text", id: "text" }, { seen_at: "bigint" });
  await createTable(
    db,
    "conversations",
    { workspace: "text", id: "text" },
    { subject: "text", asked_at: "bigint" },
  );

  const index = (name: string, table: string, columns: string[]) =>
    db.schema.createIndex(name).on(table).columns(columns).execute();
  await index("subscriptions_by_id", "subscriptions", ["id"]);
  await index("outbox_by_due", "outbox", ["state", "workspace", "due_at", "position"]);
  await index("outbox_by_channel", "outbox", ["workspace", "channel", "state", "position"]);
}
