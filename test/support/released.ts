import { readFileSync } from "node:fs";
import { Migrator } from "kysely";
import { onTestFinished } from "vitest";
import { MIGRATIONS } from "../../src/store/migrations/index.js";
import { openPostgres } from "../../src/store/postgres.js";
import { openSqlite } from "../../src/store/sqlite.js";
import { isPostgres, sqlitePath } from "../../src/store/store.js";
import { scratchFolder } from "./bot.js";
import { freshDatabase } from "./database.js";

export const OFFLINE = "http://127.0.0.1:9";

export const fixtureLines = (name) =>
  readFileSync(new URL(`../store/fixtures/${name}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** The address of a database with a release's tables and a fixture's rows. */
export async function releasedDatabase(lastMigration, lines) {
  const url = await freshDatabase(scratchFolder(), onTestFinished);
  const store = isPostgres(url) ? openPostgres(url) : await openSqlite(sqlitePath(url));
  const provider = { getMigrations: async () => MIGRATIONS };
  await new Migrator({ db: store.db, provider }).migrateTo(lastMigration);
  await store.exclusively(async (db) => {
    for (const { table, row } of lines) if (table) await db.insertInto(table).values(row).execute();
  });
  await store.close();
  return url;
}
