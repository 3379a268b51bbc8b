import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { expect, it, onTestFinished } from "vitest";
import { openStore } from "../../src/store/store.js";
import { scratchFolder } from "../support/bot.js";
import { freshDatabase } from "../support/database.js";
import { run } from "../support/process.js";

it("is created once when several processes start together", async () => {
  const DATABASE_URL = await freshDatabase(scratchFolder(), onTestFinished);
  const results = await Promise.all([1, 2, 3, 4].map(() => run(["export"], { DATABASE_URL })));
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0]);
});

it("refuses a database that a newer release has migrated", async () => {
  const url = await freshDatabase(scratchFolder(), onTestFinished);
  const store = await openStore(url);
  await sql`insert into kysely_migration values ('999-future', '2031-01-01T00:00:00Z')`.execute(store.db);
  await store.close();
  await expect(openStore(url)).rejects.toThrow(/a newer sigwatch wrote it/);
});

it("names the setting when the file is no database", async () => {
  const path = join(scratchFolder(), "notes.txt");
  writeFileSync(path, "Not a database. ".repeat(100));
  await expect(openStore(`file:${path}`)).rejects.toThrow(/DATABASE_URL: .*not a database/);
});
