import { type Migration, Migrator, SqliteAdapter, sql } from "kysely";
import { InputError } from "../../base/errors.js";
import type { Db } from "../schema.js";
import { createNoteTables } from "./001-notes.js";
import { createChannelTables } from "./002-channels.js";
import { createBodyTable } from "./003-bodies.js";
import { createInventoryTables } from "./005-inventories.js";
import { clearConversations } from "./006-conversations.js";
import { createPendingInventoryTable } from "./007-pending-inventories.js";
import { migrateFormat1 } from "./008-format-1.js";
import { createShareTable } from "./010-shares.js";
import { createPlanTables } from "./011-plans.js";

/** A released migration never changes; a new format is a new entry. */
export const MIGRATIONS: Record<string, Migration> = {
  "001-notes": { up: createNoteTables },
  "002-channels": { up: createChannelTables },
  "003-bodies": { up: createBodyTable },
  "005-inventories": { up: createInventoryTables },
  "006-conversations": { up: clearConversations },
  "007-pending-inventories": { up: createPendingInventoryTable },
  "008-format-1": { up: migrateFormat1 },
  "010-shares": { up: createShareTable },
  "011-plans": { up: createPlanTables },
};

/** Runs in one transaction, under an advisory lock on PostgreSQL. */
export async function migrate(db: Db): Promise<void> {
  const migrator = new Migrator({ db, provider: { getMigrations: async () => MIGRATIONS } });
  const { error, results } = await migrator.migrateToLatest();
  if (error instanceof Error && error.message.startsWith("corrupted migrations")) {
    throw new InputError("a newer sigwatch wrote it. Upgrade sigwatch, or restore a backup.");
  }
  if (error) throw error;
  // Deleted text stays readable in SQLite's free pages and its log until the file is rewritten.
  const applied = results?.map(({ migrationName }) => migrationName) ?? [];
  const hadText = applied.includes("006-conversations") && !applied.includes("002-channels");
  if (hadText && db.getExecutor().adapter instanceof SqliteAdapter) {
    await sql`vacuum`.execute(db);
    await sql`pragma wal_checkpoint(truncate)`.execute(db);
  }
}
