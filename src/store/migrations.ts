import { type ColumnDataType, type Kysely, type Migration, Migrator } from "kysely";
import { InputError } from "../base/errors.js";
import type { Db } from "./schema.js";

/** A trailing `?` allows null. */
type Columns = Record<string, ColumnDataType | `${"text" | "bigint"}?`>;

async function createTable(
  db: Kysely<unknown>,
  name: string,
  key: Columns,
  others: Columns = {},
): Promise<void> {
  let table = db.schema.createTable(name);
  for (const [column, type] of Object.entries({ ...key, ...others })) {
    table = table.addColumn(column, type.replace("?", "") as ColumnDataType, (definition) =>
      type.endsWith("?") ? definition : definition.notNull(),
    );
  }
  await table.addPrimaryKeyConstraint(`${name}_key`, Object.keys(key) as never[]).execute();
}

async function createNoteTables(db: Kysely<unknown>): Promise<void> {
  await createTable(db, "projects", { name: "text" }, { revision: "bigint" });
  await createTable(
    db,
    "documents",
    { project: "text", url: "text" },
    {
      title: "text",
      role: "text",
      refresh: "text",
      listed: "integer",
      first_listed_at: "bigint",
      starts_as_news: "integer",
      etag: "text?",
      hash: "text?",
      reader: "text?",
      facts: "text?",
      tried_at: "bigint?",
      read_at: "bigint?",
      error: "text?",
      failures: "integer",
      paused_until: "bigint?",
    },
  );
  await createTable(
    db,
    "releases",
    { project: "text", version: "text" },
    { document: "text", url: "text?", date: "text?", hash: "text", notes: "text" },
  );
  await createTable(db, "cves", { project: "text", id: "text" });
  await createTable(
    db,
    "news",
    { id: "bigint" },
    { project: "text", type: "text", subject: "text", found_at: "bigint" },
  );
  await createTable(
    db,
    "catalogs",
    { project: "text" },
    { revision: "bigint", build: "text", content: "text", search_index: "text" },
  );
}

async function createChannelTables(db: Kysely<unknown>): Promise<void> {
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

/** A released migration never changes; a new format is a new entry. */
const MIGRATIONS: Record<string, Migration> = {
  "001-notes": { up: createNoteTables },
  "002-channels": { up: createChannelTables },
};

/** Runs in one transaction, under an advisory lock on PostgreSQL. */
export async function migrate(db: Db): Promise<void> {
  const migrator = new Migrator({ db, provider: { getMigrations: async () => MIGRATIONS } });
  const { error } = await migrator.migrateToLatest();
  if (error instanceof Error && error.message.startsWith("corrupted migrations")) {
    throw new InputError("a newer sigwatch wrote it. Upgrade sigwatch, or restore a backup");
  }
  if (error) throw error;
}
