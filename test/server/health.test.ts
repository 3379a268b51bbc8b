import { join } from "node:path";
import { sql } from "kysely";
import { pino } from "pino";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { runDoctor } from "../../src/adapters/cli/doctor.js";
import { renderText } from "../../src/adapters/terminal/render.js";
import { say } from "../../src/reply/reply.js";
import { Bot } from "../../src/server/bot.js";
import { configuredSources, syncSources } from "../../src/server/runtime.js";
import { readBotSettings } from "../../src/server/settings.js";
import { enqueue } from "../../src/store/outbox.js";
import { openStore } from "../../src/store/store.js";
import { DAY, MINUTE, scratchFolder } from "../support/bot.js";
import { Upstream } from "../support/upstream.js";

const KILLED = "Its process ended with SIGKILL.";

/** The real bot on SQLite, on a clock that the test moves, with C1 subscribed. It syncs in this process. */
async function setUp() {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.parse("2026-03-02T12:00:00Z") });
  onTestFinished(() => void vi.useRealTimers());
  const upstream = new Upstream(scratchFolder());
  const settings = await readBotSettings({
    SIGWATCH_MIRROR: upstream.folder,
    SIGWATCH_MODEL_URL: "off",
    SIGWATCH_DIGEST_WAIT_MINUTES: "0",
    DATABASE_URL: `file:${join(scratchFolder(), "bot.db")}`,
  });
  const store = await openStore(settings.databaseUrl);
  onTestFinished(() => store.close());
  const sources = configuredSources(settings);
  const runtime = { settings, store, sources, projects: sources.map(({ project }) => project) };
  const posted = [];
  const logs = [];
  const sender = {
    workspace: "T1",
    paceMs: 0,
    render: (reply) => [renderText(reply)],
    post: async (text, { channel }) => String(posted.push(`${channel} ${text}`)),
    find: async () => undefined,
  };
  const sync = vi.fn((job) => syncSources(runtime, job.request));
  const bot = new Bot({
    runtime,
    settings,
    sender,
    sync,
    clock: () => Date.now(),
    log: pino({}, { write: (line) => logs.push(line) }),
  });
  const ask = async (text, channel = "C1") =>
    renderText(await bot.chat.respond({ text, user: "U1", place: { workspace: "T1", channel } }));
  await bot.syncer.tick();
  await ask("subscribe node");
  await bot.flush();

  return {
    ...{ upstream, settings, store, sender, sync, bot, ask, logs, posted },
    metric: async (name) =>
      Number((await bot.metrics.scrape()).body.split(`\nsigwatch_${name} `)[1].split("\n")[0]),
    /** Moves the clock, syncs, and gives what is then posted. */
    async postedAfter(ms, { syncs = true } = {}) {
      vi.setSystemTime(Date.now() + ms);
      if (syncs) await bot.syncer.tick();
      await bot.flush();
      return posted.splice(0);
    },
  };
}

const failWrites = (store, table) =>
  sql
    .raw(`create trigger broken before insert on ${table} begin select raise(abort, 'disk is full'); end`)
    .execute(store.db);
const release = (upstream) => upstream.release("1.42.1", [{ pr: 7, text: "Probes close.", sigs: ["Node"] }]);

describe("a sync that never ends well", () => {
  it("shows in status, the metrics and the log at once, and in the channel after a day, once", async () => {
    const { sync, ask, logs, metric, postedAfter } = await setUp();
    sync.mockRejectedValue(new Error(KILLED));
    expect([...(await postedAfter(MINUTE)), ...(await postedAfter(MINUTE))]).toEqual([]);
    expect(await ask("status")).toContain(
      `The sync job has been failing since 2026-03-02 12:01 UTC: ${KILLED}`,
    );
    expect(await metric('sync_errors_total{source="kubernetes"}')).toBe(2);
    expect(await metric('job_errors_total{job="sync"}')).toBe(2);
    expect(await metric('job_failing_seconds{job="sync"}')).toBe(60);
    expect(logs.join("")).toContain(KILLED);

    expect(await postedAfter(DAY)).toEqual([expect.stringMatching(/^C1 .*stale.*SIGKILL/s)]);
    expect(await metric('notes_stale{source="kubernetes"}')).toBe(1);
    expect(await postedAfter(DAY)).toEqual([]);

    sync.mockReset();
    expect(await postedAfter(MINUTE)).toEqual([]);
    expect(await ask("status")).not.toMatch(/job has been failing|stale/);
    expect(await metric('job_failing_seconds{job="sync"}')).toBe(0);
  });

  it("holds up no end-of-life reminder", async () => {
    const { sync, ask, postedAfter } = await setUp();
    await ask("cluster prod 1.33 until 2026-06-30", "C2");
    sync.mockRejectedValue(new Error(KILLED));
    expect(await postedAfter(115 * DAY)).toContainEqual(expect.stringMatching(/^C2 End of life is near/));
  });

  it("is told of when another process keeps the sync lock for a day", async () => {
    const { sync, logs, postedAfter } = await setUp();
    sync.mockResolvedValue(undefined);
    expect(await postedAfter(DAY)).toEqual([expect.stringContaining("stale")]);
    expect(logs.join("")).toContain("The notes are stale");
  });

  it("is not supposed after downtime, before a sync has had its chance", async () => {
    const { postedAfter } = await setUp();
    expect([...(await postedAfter(3 * DAY, { syncs: false })), ...(await postedAfter(0))]).toEqual([]);
  });

  it("is told of past the outbox when the disk is full", async () => {
    const { store, sync, postedAfter } = await setUp();
    await failWrites(store, "outbox");
    sync.mockRejectedValue(new Error("disk is full"));
    expect([...(await postedAfter(MINUTE)), ...(await postedAfter(DAY))]).toEqual([]);
    expect(await postedAfter(10 * MINUTE)).toEqual([
      expect.stringMatching(/^C1 .*not been able.*disk is full/s),
    ]);
  });
});

it("shows a mirror that is no longer updated in the channel, status, the metrics and doctor", async () => {
  const { settings, ask, metric, postedAfter } = await setUp();
  const cause = "Nothing in the mirror has changed since 2026-03-02";
  expect(await postedAfter(15 * DAY)).toEqual([expect.stringContaining(cause)]);
  expect(await ask("status")).toContain(cause);
  expect(await metric('notes_stale{source="kubernetes"}')).toBe(1);
  const printed = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => printed.mockRestore());
  await runDoctor({ DATABASE_URL: settings.databaseUrl, SIGWATCH_MIRROR: settings.mirror });
  expect(printed).toHaveBeenCalledWith(expect.stringMatching(`^warn .*stale.*${cause}`));
});

it("tells of a planner that keeps failing, and loses nothing by it", async () => {
  const { upstream, store, ask, metric, postedAfter } = await setUp();
  await failWrites(store, "outbox");
  release(upstream);
  expect([...(await postedAfter(MINUTE)), ...(await postedAfter(DAY - MINUTE))]).toEqual([]);
  expect(await ask("status")).toMatch(/planning job has been failing.*disk is full/);
  expect(await metric('job_failing_seconds{job="planning"}')).toBe((DAY - MINUTE) / 1000);
  expect(await postedAfter(MINUTE)).toEqual([
    expect.stringMatching(/^C1 .*since 2026-03-02 12:01.*planning/s),
  ]);
  expect(await postedAfter(DAY)).toEqual([]);

  await sql`drop trigger broken`.execute(store.db);
  expect(await postedAfter(MINUTE)).toEqual([expect.stringContaining("Probes close")]);
});

it.each([
  ["filter", "{"],
  ["schedule", JSON.stringify({ period: "daily", time: "09:00", zone: "Mars/Olympus", weekday: 1 })],
])("serves the other channels while one has a %s that cannot be planned", async (column, value) => {
  const { upstream, store, ask, metric, postedAfter } = await setUp();
  // More than one transaction takes.
  const others = Array.from({ length: 55 }, (_, number) => `D${number}`);
  for (const channel of others) await ask("subscribe node", channel);
  const sound = await store.db.selectFrom("subscriptions").select(column).executeTakeFirstOrThrow();
  const setInC1 = (values) =>
    store.db.updateTable("subscriptions").set(values).where("channel", "=", "C1").execute();
  await setInC1({ [column]: value });
  release(upstream);

  const channels = (await postedAfter(MINUTE)).map((post) => post.split(" ")[0]);
  expect(channels.sort()).toEqual(others.sort());
  expect(await ask("status", "D0")).toContain("planning job has been failing for #C1");
  expect(await metric('job_errors_total{job="planning"}')).toBe(1);
  expect(await postedAfter(DAY)).toEqual([expect.stringMatching(/^C1 .*has not been able to post/s)]);

  await setInC1(sound);
  expect(await postedAfter(MINUTE)).toEqual([expect.stringMatching(/^C1 .*Probes close/s)]);
  expect(await ask("status")).not.toContain("planning");
});

it("tells only the channel whose posts keep failing inside the dispatcher", async () => {
  const { store, sender, ask, metric, postedAfter } = await setUp();
  await ask("subscribe node", "C2");
  const { render } = sender;
  sender.render = (reply) => (reply.summary === "Unreadable" ? reply.no.such.field : render(reply));
  await store.exclusively((db) =>
    enqueue(db, "T1", [{ channel: "C1", reply: say("Unreadable") }], Date.now()),
  );
  const posts = [];
  for (let waited = 0; waited <= DAY + 8 * MINUTE; waited += 4 * MINUTE)
    posts.push(...(await postedAfter(4 * MINUTE, { syncs: false })));
  expect(posts).toEqual([expect.stringMatching(/^C1 .*not been able/)]);
  expect(await ask("status")).toContain("delivery job has been failing for #C1");
  expect(await metric('job_failing_seconds{job="delivery"}')).toBeGreaterThan(DAY / 1000);
});

it("tells the channels that it last knew of when the database no longer answers", async () => {
  const { store, postedAfter } = await setUp();
  await sql`drop table subscriptions`.execute(store.db);
  expect(await postedAfter(MINUTE)).toEqual([]);
  expect(await postedAfter(DAY)).toEqual([expect.stringMatching(/^C1 .*not been able/)]);
});

it("reports jobs that hang on the database, and tells the channel", async () => {
  const { store, bot, logs, posted } = await setUp();
  const held = await store.db.startTransaction().execute();
  const now = Date.now();
  vi.useRealTimers();
  vi.useFakeTimers({ toFake: ["Date", "setInterval", "clearInterval"], now });
  bot.start("never");
  onTestFinished(async () => {
    await held.rollback().execute();
    await bot.stop();
  });
  vi.advanceTimersByTime(5 * MINUTE);
  expect(logs.join("")).toContain("A run has not ended");
  vi.advanceTimersByTime(DAY);
  await bot.run(bot.alarm);
  expect(posted).toEqual([expect.stringMatching(/^C1 .*not been able.*has not ended/s)]);
});
