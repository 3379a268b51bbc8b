import { readdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { recordEvent } from "../../src/store/chat-memory.js";
import { openStore } from "../../src/store/store.js";
import { scratchFolder } from "../support/bot.js";

async function open(path = join(scratchFolder(), "data", "bot.db")) {
  const store = await openStore(`file:${path}`);
  onTestFinished(() => store.close());
  return {
    store,
    path,
    write: (id, db = store.db) => recordEvent(db, "T1", id, 0),
    read: async () => (await store.db.selectFrom("events").select("id").execute()).map(({ id }) => id).sort(),
  };
}

describe("while another connection holds the write lock", () => {
  async function locked() {
    const ours = await open();
    const theirs = await open(ours.path);
    return { ...ours, theirs, lock: await theirs.store.db.startTransaction().execute() };
  }

  it("timers and reads go on, and the writes follow", async () => {
    const { store, write, read, theirs, lock } = await locked();
    const writes = Promise.all([write("alone"), store.exclusively((db) => write("within", db))]);
    await sleep(20);
    expect(await read()).toEqual([]);
    await lock.commit().execute();
    expect(await writes).toEqual([true, true]);
    expect(await theirs.read()).toEqual(["alone", "within"]);
  });

  it("a write gives up in the end with the remedy, and later ones work", async () => {
    const { write, theirs, lock } = await locked();
    const refused = expect(write("early")).rejects.toThrow(/locked for 30 s.*End that process/);
    await sleep(20);
    const later = vi.spyOn(performance, "now").mockReturnValue(performance.now() + 31_000);
    await refused.finally(() => later.mockRestore());
    await lock.commit().execute();
    await write("late");
    expect(await theirs.read()).toEqual(["late"]);
  });
});

it("names a full disk as the cause, and works again once there is room", async () => {
  const { store, write, read } = await open();
  const large = "x".repeat(100_000);
  await sql`pragma max_page_count = 1`.execute(store.db);
  await expect(write(large)).rejects.toThrow("disk is full");
  await expect(store.exclusively((db) => write(large, db))).rejects.toThrow("disk is full");
  await sql`pragma max_page_count = 100000`.execute(store.db);
  await write("small");
  expect(await read()).toEqual(["small"]);
});

it.each([
  ["is deleted", (path) => rmSync(path)],
  ["loses its log", (path) => rmSync(`${path}-wal`)],
  ["goes with its folder", (path) => rmSync(dirname(path), { recursive: true })],
  ["is replaced", (path, other) => renameSync(other, path)],
])("refuses all work once the file %s, and keeps what it held", async (_, harm) => {
  const { path, write, read } = await open();
  const other = join(dirname(path), "backup.db");
  await (await openStore(`file:${other}`)).close();
  await write("before");
  harm(path, other);
  await expect(write("after")).rejects.toThrow(/deleted or replaced.*bot\.db\.rescued-\d+.*Restart/);
  await expect(read()).rejects.toThrow("deleted or replaced");
  const copies = readdirSync(dirname(path)).filter((name) => name.includes("rescued"));
  expect(copies).toHaveLength(1);
  expect(await (await open(join(dirname(path), copies[0]))).read()).toEqual(["before"]);
});
