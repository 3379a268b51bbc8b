import { copyFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { recordEvent } from "../../src/store/chat-memory.js";
import { openStore } from "../../src/store/store.js";
import { scratchFolder } from "../support/bot.js";

async function open(path = join(scratchFolder(), "data", "bot.db")) {
  const store = await openStore(`file:${path}`);
  let closed: Promise<void> | undefined;
  const close = () => (closed ??= store.close());
  onTestFinished(close);
  return {
    store,
    close,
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

describe("a file that is overwritten in place", () => {
  const checkpoint = ({ store }) => sql`pragma wal_checkpoint(passive)`.execute(store.db);

  it.each([
    [
      "an older copy",
      async (ours, backup) => {
        await checkpoint(ours);
        copyFileSync(ours.path, backup);
        await ours.write("later");
        await checkpoint(ours);
      },
      ["before"],
    ],
    [
      "a backup by VACUUM INTO",
      ({ store }, backup) => sql`vacuum into ${backup}`.execute(store.db),
      ["before"],
    ],
    ["another database", async (_, backup) => (await openStore(`file:${backup}`)).close(), []],
  ])("with %s is refused, and is whole at the next start", async (_, prepare, content) => {
    const ours = await open();
    const backup = join(dirname(ours.path), "backup.db");
    await ours.write("before");
    await prepare(ours, backup);
    await ours.write("in the log");
    // A file's time is as coarse as the kernel's tick.
    await sleep(20);
    copyFileSync(backup, ours.path);
    await expect(ours.read()).rejects.toThrow(/was overwritten.*start it again/);
    await expect(ours.write("after")).rejects.toThrow("was overwritten");
    await ours.close();
    const restarted = join(dirname(ours.path), "restarted.db");
    for (const suffix of ["", "-wal"]) copyFileSync(ours.path + suffix, restarted + suffix);
    expect(await (await open(restarted)).read()).toEqual(content);
  });

  it("with nothing is refused", async () => {
    const { path, read } = await open();
    writeFileSync(path, "");
    await expect(read()).rejects.toThrow("was overwritten");
  });

  it("is not confused with another connection's checkpoints and VACUUM", async () => {
    const ours = await open();
    const theirs = await open(ours.path);
    for (const statement of ["pragma wal_checkpoint(passive)", "vacuum", "pragma wal_checkpoint(truncate)"]) {
      await theirs.write(statement);
      await sleep(20);
      await sql.raw(statement).execute(theirs.store.db);
      expect(await ours.read()).toContain(statement);
    }
  });
});
