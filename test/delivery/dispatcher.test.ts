import { pino } from "pino";
import { describe, expect, it, onTestFinished } from "vitest";
import { connectSlack } from "../../src/adapters/slack/app.js";
import { Dispatcher } from "../../src/delivery/dispatcher.js";
import { paragraph, say } from "../../src/reply/reply.js";
import { backlogOf, claimDeliveries, enqueue } from "../../src/store/outbox.js";
import { prune } from "../../src/store/prune.js";
import { DAY, MINUTE, scratchFolder, testBot } from "../support/bot.js";
import { freshPostgres, postgres } from "../support/database.js";
import { startProxy } from "../support/proxy.js";
import { startSlack, TEAM } from "../support/slack/index.js";
import { Upstream } from "../support/upstream.js";

async function setUp({ history = true, databaseUrl } = {}) {
  const slack = await startSlack({ history });
  const { sender } = await connectSlack(slack.settings, pino({ level: "silent" }));
  onTestFinished(() => slack.stop());
  const upstream = new Upstream(scratchFolder());
  // The clock only runs ahead of the loopback Slack's by minutes, so that look-ups in history find their message.
  const bot = await testBot({
    mirror: upstream.folder,
    sender,
    databaseUrl,
    now: new Date(Date.now() - 10 * MINUTE).toISOString(),
  });
  return {
    slack,
    bot,
    sender,
    upstream,
    queue: (channel, ...replies) =>
      bot.store.exclusively((db) =>
        enqueue(
          db,
          TEAM,
          replies.map((reply) => ({ channel, reply })),
          bot.time.now,
        ),
      ),
    async pass(seconds) {
      for (let second = 0; second < seconds; second++) {
        await bot.dispatcher.drain();
        bot.time.now += 1000;
      }
    },
    failPost(nth, fault) {
      let posts = 0;
      slack.fault = ({ method }) => (method === "chat.postMessage" && ++posts === nth ? fault : undefined);
    },
    texts: (channel) => slack.timeline(channel).map(({ text }) => text.slice(0, 6)),
  };
}

const long = {
  ...say("lead"),
  thread: ["part 1", "part 2"].map((name) => paragraph(name.padEnd(7000, " and more"))),
};

describe("the dispatcher", () => {
  const faults = [
    { type: "rate-limit", retryAfter: 3 },
    { type: "server-error" },
    { type: "server-error", stored: true },
    { type: "cut" },
    { type: "cut", stored: true },
    { type: "refuse", error: "internal_error", stored: true },
  ];
  it.each(faults.flatMap((fault) => [1, 2].map((nth) => ({ fault, nth }))))(
    "delivers once and in order after $fault on post $nth",
    async ({ fault, nth }) => {
      const { slack, sender, queue, pass, failPost } = await setUp();
      await queue("C1", long, say("second"));
      failPost(nth, fault);
      await pass(12);
      const [lead, second, ...others] = slack.messages("C1");
      expect([lead.text, second.text, others]).toEqual(["lead", "second", []]);
      expect(lead.thread).toHaveLength(sender.render(long).length - 1);
      expect(slack.timeline("C1").at(-1)).toBe(second);
    },
  );

  it("waits as long as Slack asks, and paces each channel", async () => {
    const { queue, pass, failPost, texts } = await setUp();
    await queue("C1", say("one"), say("two"));
    failPost(1, { type: "rate-limit", retryAfter: 30 });
    await pass(30);
    expect(texts("C1")).toEqual([]);
    await pass(1);
    expect(texts("C1")).toEqual(["one"]);
    await pass(1);
    expect(texts("C1")).toEqual(["one", "two"]);
  });

  it("posts again when it may not read history", async () => {
    const { queue, pass, failPost, texts } = await setUp({ history: false });
    await queue("C1", say("alert"));
    failPost(1, { type: "cut", stored: true });
    await pass(5);
    expect(texts("C1")).toEqual(["alert", "alert"]);
  });

  it("takes up a dead process's claim within 30 seconds", async () => {
    const { bot, queue, pass, texts } = await setUp();
    await queue("C1", say("alert"));
    await claimDeliveries(bot.store, TEAM, { now: bot.time.now, leaseMs: 15_000, limit: 1 });
    await pass(10);
    expect(texts("C1")).toEqual([]);
    await pass(20);
    expect(texts("C1")).toEqual(["alert"]);
  });

  it("shares the outbox between couriers without repeating", async () => {
    const { bot, sender, queue, slack } = await setUp();
    for (let channel = 0; channel < 150; channel++) await queue(`C${channel}`, say("alert"));
    const other = new Dispatcher({ store: bot.store, sender, clock: () => bot.time.now });
    await Promise.all([bot.dispatcher.drain(), other.drain()]);
    expect(new Set(slack.posted.map(({ channel }) => channel)).size).toBe(150);
    expect(slack.posted).toHaveLength(150);
  });

  it.skipIf(!postgres)(
    "repeats no confirmed post after a restart of PostgreSQL, on either replica",
    async () => {
      const proxy = await startProxy(await freshPostgres(postgres, onTestFinished));
      onTestFinished(proxy.stop);
      const { bot, slack, sender, queue, texts } = await setUp({ history: false, databaseUrl: proxy.url });
      const other = new Dispatcher({ store: bot.store, sender, clock: () => bot.time.now });
      await queue("C1", say("one"), say("two"));
      slack.fault = () => void proxy.down();
      await expect(bot.dispatcher.drain()).rejects.toThrow("PostgreSQL is not available");
      await expect(other.drain()).rejects.toThrow("PostgreSQL is not available");
      expect(await bot.say("status")).toMatch(/PostgreSQL is not available.*server is up/s);

      slack.fault = undefined;
      proxy.up();
      for (const afterMs of [MINUTE, 1000]) {
        bot.time.now += afterMs;
        await other.drain();
        await bot.dispatcher.drain();
      }
      expect(texts("C1")).toEqual(["one", "two"]);
    },
  );

  it("pauses an archived channel, tells its subscriber once, and loses nothing", async () => {
    const { slack, bot, upstream, pass } = await setUp();
    await bot.say("subscribe node", "C1", "U0OWNER");
    await bot.say("subscribe node", "C2");
    slack.channel("C1", { archived: true });
    for (const patch of [1, 2, 3]) {
      upstream.release(`1.42.${patch}`, [{ pr: patch, text: `Fixed fault ${patch}.`, sigs: ["Node"] }]);
      await bot.tick();
      await pass(8);
    }
    expect(slack.messages("C2")).toHaveLength(3);
    expect(slack.messages("U0OWNER").map(({ text }) => text)).toEqual([
      expect.stringMatching(/paused[\s\S]*archived/),
    ]);
    expect(await bot.say("status", "C2")).toMatch(/Paused in #C1/);

    slack.channel("C1", { archived: false });
    await pass(45);
    await bot.tick();
    expect(slack.messages("C1").map(({ text }) => text.match(/fault \d/g).sort())).toEqual([
      ["fault 1"],
      ["fault 2", "fault 3"],
    ]);
    expect(await bot.say("status", "C2")).not.toContain("Paused");
  });

  it("reports a revoked token and keeps the outbox", async () => {
    const { slack, bot, queue, pass, texts } = await setUp();
    await queue("C1", say("alert"));
    slack.botTokenRevoked = true;
    await pass(5);
    expect(await bot.say("status")).toMatch(/1 post waiting[\s\S]*Paused everywhere.*SLACK_BOT_TOKEN/);
    slack.botTokenRevoked = false;
    await pass(20);
    expect(texts("C1")).toEqual(["alert"]);
    expect(await bot.say("status")).not.toContain("Paused");
  });

  it("says so when Slack refuses a message, and goes on", async () => {
    const { slack, queue, pass, failPost } = await setUp();
    await queue("C1", say("first"), say("second"));
    failPost(1, { type: "refuse", error: "invalid_blocks" });
    await pass(4);
    expect(slack.messages("C1").map(({ text }) => text)).toEqual([
      "second",
      expect.stringMatching(/could not be posted.*first/),
    ]);
  });

  it("prunes what was delivered, and never what waits", async () => {
    const { bot, queue, pass } = await setUp();
    await queue("C1", say("sent"));
    await pass(1);
    await queue("C2", say("waiting"));
    await bot.chat.isFirstDelivery(TEAM, "Ev1");
    await prune(bot.store, bot.time.now + 8 * DAY);
    const count = async (table) => (await bot.store.db.selectFrom(table).selectAll().execute()).length;
    expect([await count("outbox"), await count("replies"), await count("events")]).toEqual([1, 1, 0]);
    expect((await backlogOf(bot.store.db, TEAM)).pending).toBe(1);
  });
});
