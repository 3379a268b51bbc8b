import { type Migration, Migrator } from "kysely";
import { InputError } from "../../base/errors.js";
import type { Db } from "../schema.js";
import { createNoteTables } from "./001-notes.js";
import { createChannelTables } from "./002-channels.js";
import { createBodyTable } from "./003-bodies.js";
import { createInventoryTables } from "./005-inventories.js";

/** A released migration never changes; a new format is a new entry. */
const MIGRATIONS: Record<string, Migration> = {
  "001-notes": { up: createNoteTables },
  "002-channels": { up: createChannelTables },
  "003-bodies": { up: createBodyTable },
  "005-inventories": { up: createInventoryTables },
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
