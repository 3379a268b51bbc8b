import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Migrator, sql } from "kysely";
import { expect, it } from "vitest";
import { createNoteTables } from "../../../src/store/migrations/001-notes.js";
import { createChannelTables } from "../../../src/store/migrations/002-channels.js";
import { openSqlite } from "../../../src/store/sqlite.js";
import { openStore } from "../../../src/store/store.js";
import { running } from "../../adapters/slack/harness.js";
import { scratchFolder } from "../../support/bot.js";

const SECRET = "zq8hunter2x";

it("keeps no text of a message in a table, a button or the log", async () => {
  const { slack, bot, logs } = await running();
  const buttons = [];
  for (const text of [
    `check 1.31 kube-apiserver --oidc-client-secret=${SECRET}`,
    `DATABASE_URL=postgres://app:${SECRET}@db/app\nDEBUG=1`,
    `env:\n  - name: TOKEN\n    value: ${SECRET}`,
    `sidecar containers restart, and my login is ${SECRET}`,
    `can we use sidecar containers on v1.28.1-${SECRET}?`,
    `kubelet --${SECRET}`,
    "482913",
  ]) {
    const replies = [(await slack.mention(text)).reply, (await slack.command(text)).reply];
    buttons.push(...replies.flatMap((reply) => reply.buttons.map(({ value }) => value)));
  }
  const rows = [];
  for (const { name } of await bot.store.db.introspection.getTables())
    if (name !== "catalogs")
      rows.push((await sql`select * from ${sql.table(name)}`.execute(bot.store.db)).rows);
  expect(buttons.length).toBeGreaterThan(0);
  expect(JSON.stringify(rows)).toContain("sidecar containers");
  expect(JSON.stringify([rows, buttons, logs])).not.toMatch(new RegExp(`${SECRET}|\\b482913\\b|my login`));
});

it("does not repeat the value of a credential", async () => {
  const { slack } = await running();
  expect((await slack.command("kubelet --client-secret=s3_cr3t_value")).text).not.toContain("cr3t");
});

it("clears the text that earlier releases stored, from SQLite's free pages too", async () => {
  const folder = scratchFolder();
  const old = await openSqlite(join(folder, "old.db"));
  const migrations = { "001-notes": { up: createNoteTables }, "002-channels": { up: createChannelTables } };
  await new Migrator({ db: old.db, provider: { getMigrations: async () => migrations } }).migrateToLatest();
  const row = { workspace: "T1", id: "D1", subject: `token ${SECRET}`, asked_at: Date.now() };
  await old.db.insertInto("conversations").values(row).execute();
  await old.close();

  const store = await openStore(`file:${join(folder, "old.db")}`);
  expect(await store.db.selectFrom("conversations").selectAll().execute()).toEqual([]);
  await store.close();
  const files = readdirSync(folder).map((name) => readFileSync(join(folder, name), "latin1"));
  expect(files.join()).not.toContain(SECRET);
});
