import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { expect, it, onTestFinished } from "vitest";
import { sampleFolder } from "../../src/server/sample.js";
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

it("touches no SQLite connection that it has freed", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "notes.txt"), "Not a database. ".repeat(100));
  // glibc then fills freed memory with the byte by which SQLite knows an open connection: a second close crashes.
  const GLIBC_TUNABLES = "glibc.malloc.tcache_count=0:glibc.malloc.perturb=118";
  const syncInto = (name: string) =>
    run(["sync"], {
      GLIBC_TUNABLES,
      SIGWATCH_MIRROR: sampleFolder("mirror"),
      DATABASE_URL: `file:${join(folder, name)}`,
    });
  const results = await Promise.all(["shared.db", "shared.db", "notes.txt"].map(syncInto));
  expect(results.map(({ code }) => code)).toEqual([0, 0, 2]);
});

it("gives the sync lock to one caller at a time in one process too", async () => {
  const store = await openStore(await freshDatabase(scratchFolder(), onTestFinished));
  onTestFinished(() => store.close());
  const attempt = () => store.withSyncLock(() => sleep(50));
  expect((await Promise.all([attempt(), attempt()])).sort()).toEqual([false, true]);
  expect(await attempt()).toBe(true);
});
