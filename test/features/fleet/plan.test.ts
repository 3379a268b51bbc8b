import { describe, expect, it } from "vitest";
import { renderText } from "../../../src/adapters/terminal/render.js";
import { recordScan } from "../../../src/features/cluster/scans.js";
import { takeInventory } from "../../../src/inventory/export.js";
import { addPause, liftPauses } from "../../../src/store/pauses.js";
import { prune } from "../../../src/store/prune.js";
import { claimScan, registerScans } from "../../../src/store/scans.js";
import { DAY } from "../../support/bot.js";
import {
  fleetBot,
  manifestFile,
  newJob,
  oldBudget,
  oldJob,
  PAYMENTS,
  PLATFORM,
  SEARCH,
} from "../../support/fleet.js";

const [SETTLE, CART, LEGACY] = [
  oldJob("payments/settle"),
  oldBudget("payments/cart"),
  oldJob("legacy/backup"),
];
const CLEAN = newJob("search/reindex");

async function planned(command = "plan 1.25") {
  const bot = await fleetBot();
  await bot.say("cluster prod 1.24.3");
  await bot.send("prod", [SETTLE, CART, LEGACY, CLEAN]);
  await bot.say("share all payments with #team-payments");
  await bot.say("share all search with #search");
  await bot.deliver();
  const counts = async (channel = PLATFORM) =>
    /\d+ open, \d+ fixed/.exec(await bot.say("plan", channel))?.[0];
  const channels = async (afterMs = 0) => (await bot.posts(afterMs)).map(({ channel }) => channel).sort();
  return { ...bot, started: await bot.say(command), counts, channels };
}

describe("plan", () => {
  it("shows each cluster and each team, what has no owner, what is not known and a date that is too late", async () => {
    const bot = await planned();
    await bot.say("cluster lab 1.24.3, old 1.24.3, a 1.24.1 eol 2026-04-01, b 1.24.2 eol 2026-04-01");
    await bot.send("old", [CLEAN], { takenAt: bot.time.now - 20 * DAY });
    for (const name of ["a", "b"]) await bot.send(name, [CLEAN]);
    const screen = await bot.say("plan 1.25 by 2026-04-30");
    expect(screen).toMatch(
      /^Upgrade to 1.25 by 2026-04-30 \(in 59 days\): 3 open, 0 fixed. 0 of 5 clusters upgraded. Not known: lab/,
    );
    expect(screen).toContain("a and b (1.24, 30 days of support left): no known blocker");
    expect(screen).toMatch(/lab \(.*\): not known \(no inventory\)/);
    expect(screen).toMatch(/old \(.*\): not known \(inventory from 20 days ago\)/);
    expect(screen).toMatch(/2026-04-30 is later than the end of support of .*a and b \(2026-04-01\)/);
    expect(screen).toMatch(
      /No owner: 1 open, 0 fixed \(in `legacy`\)\n• #CPAYMENTS: 2 open, 0 fixed; not known on lab and old/,
    );
    expect(await bot.say("is old ready for 1.25?")).toMatch(/^Whether old is ready for 1.25 is not known/);
    const { overview } = await bot.chat.home(bot.workspace, new Set([PAYMENTS]));
    expect(renderText({ summary: "", blocks: overview })).toContain("2 open, 0 fixed in your namespaces");
  });

  it("reads the command as people type it, and refuses what cannot be planned", async () => {
    const bot = await planned();
    for (const typed of [
      "Plan v1.25.2 BY 2026-4-30 for Prod.",
      "plan `1.25` for prod, by April 30th, 2026",
      "plan 1.25 before 30 apr 2026",
    ]) {
      await bot.say("plan 1.25 by none");
      expect(await bot.say(typed), typed).toMatch(/^Upgrade to 1.25 by 2026-04-30/);
    }
    for (const [typed, error] of [
      ["plan 1.25 by 04/05/2026", "Write it year first"],
      ["plan 1.25 by 2026-02-30", "Write it year first"],
      ["plan 1.25 by 2026-03-01", "has passed"],
      ["plan 1.25 for prd", "no cluster `prd`"],
      ["plan 1.24", "nothing to plan"],
      ["plan 1.99", "No source covers 1.99"],
    ])
      expect(await bot.say(typed), typed).toContain(error);
    await bot.say("plan an upgrade from 1.24 to 1.26");
    expect(await bot.say("plan")).toMatch(/^Upgrade to 1.25 by 2026-04-30/);
  });

  it("lists the blockers of a team, a namespace or no one", async () => {
    const bot = await planned();
    expect(await bot.say("plan blockers #team-payments")).toMatch(
      /^2 blockers in 2 places.*payments\/settle/s,
    );
    expect(await bot.say("plan blockers unowned")).toMatch(/^1 blocker in 1 place.*legacy\/backup/s);
    expect(await bot.say("plan blockers search")).toMatch(/^No known blocker for 1.25/);
    expect(await bot.say("plan blockers serch")).toMatch(/^That is not known/);
    expect(await bot.say("plan blockers legacy", PAYMENTS)).toBe(
      await bot.say("plan blockers nothing", PAYMENTS),
    );
  });

  it("gives the findings as a file in which no cell is a formula", async () => {
    const bot = await planned();
    await bot.say("cluster lab 1.24.3");
    await bot.send("prod", [CART, oldJob('legacy/=HYPERLINK("x"),1'), oldJob("payments/@sum")]);
    const { name, content } = (await bot.respond("plan csv")).file;
    expect(name).toBe("upgrade-1.25-2026-03-02.csv");
    expect(content).toMatch(/^\ufeff"cluster","version"/);
    expect(content).toContain('"#team-payments","payments","CronJob","settle","fixed",1');
    expect(content).toContain(`"'=HYPERLINK(""x""),1","open"`);
    expect(content).toContain(`"'@sum"`);
    expect(content).toMatch(/"lab","v1.24.3".*"not known"/);
  });
});

describe("progress", () => {
  it("closes a blocker on a complete, newer inventory alone, and opens it again when it is back", async () => {
    const bot = await planned();
    bot.time.now += DAY;
    await bot.send("prod", [CART, LEGACY, oldJob("legacy/new")], {
      partial: true,
      unseen: ["x"],
      listed: ["CronJob"],
    });
    expect(await bot.counts()).toBe("4 open, 0 fixed");
    expect(await bot.say("plan", PAYMENTS)).toMatch(/the last scan was incomplete.*payments\/settle/s);
    await bot.send("prod", [CLEAN], { takenAt: bot.time.now - 2 * DAY });
    expect(await bot.counts()).toBe("4 open, 0 fixed");
    await bot.send("prod", [newJob("payments/settle"), CART, LEGACY]);
    expect([await bot.counts(), await bot.counts(PAYMENTS)]).toEqual(["2 open, 2 fixed", "1 open, 1 fixed"]);
    await bot.send("prod", [SETTLE, CART, LEGACY]);
    expect(await bot.counts(PAYMENTS)).toBe("2 open, 0 fixed");
  });

  it("counts each fix among more objects than an inventory lists", async () => {
    const bot = await planned();
    const jobs = Array.from({ length: 150 }, (_, number) => oldJob(`search/job-${number}`));
    await bot.send("prod", jobs);
    expect(await bot.counts(SEARCH)).toBe("150 open, 0 fixed");
    await bot.send("prod", jobs.slice(10));
    expect(await bot.counts(SEARCH)).toBe("140 open, 10 fixed");
    await bot.send("prod", jobs.slice(140));
    expect(await bot.counts(SEARCH)).toBe("10 open, 140 fixed");
  });

  it("is kept when the date changes, and starts again with another target", async () => {
    const bot = await planned();
    await bot.send("prod", [CART, LEGACY]);
    await bot.posts();
    expect(await bot.say("plan 1.25 by 2026-09-01")).toContain("2 open, 1 fixed");
    expect(await bot.channels()).toEqual([PLATFORM]);
    expect(await bot.channels(8 * DAY)).toEqual([PAYMENTS]);
    expect(await bot.say("plan 1.26")).toContain("Upgrade to 1.26: 2 open, 0 fixed");
    expect(await bot.channels()).toEqual([PAYMENTS, PLATFORM]);
  });
});

describe("posts", () => {
  it("gives each team with blockers its list once, then at most a post a week, and only of a change", async () => {
    const bot = await planned();
    const first = await bot.posts();
    expect(first.map(({ channel }) => channel).sort()).toEqual([PAYMENTS, PLATFORM]);
    expect(first.find(({ channel }) => channel === PAYMENTS).text).toMatch(
      /2 blockers in 2 places.*payments\/settle.*Use `batch\/v1`/s,
    );
    expect(first.find(({ channel }) => channel === PLATFORM).text).toMatch(
      /No team has these.*legacy\/backup/s,
    );
    await bot.say("plan 1.25");
    expect(await bot.channels(DAY)).toEqual([]);

    await bot.send("prod", [CART, LEGACY]);
    expect(await bot.channels(5 * DAY)).toEqual([]);
    expect((await bot.posts(DAY)).map(({ text }) => /Since the last post: 1 fixed\./.test(text))).toEqual([
      true,
      true,
    ]);
    await bot.send("prod", [CART, LEGACY]);
    expect(await bot.channels(8 * DAY)).toEqual([]);

    await bot.send("prod", [CART, oldJob("search/new")]);
    expect(await bot.channels()).toEqual([PLATFORM, SEARCH]);
  });

  it("has a scan's new blockers in the weekly post, and not in one of their own", async () => {
    const bot = await planned();
    await bot.posts();
    const key = { workspace: bot.workspace, channel: PLATFORM, cluster: "prod" };
    await registerScans(bot.store.db, bot.workspace, [key]);
    const { now } = bot.time;
    const [catalog] = await bot.catalogs();
    const found = await takeInventory([manifestFile([SETTLE, CART, oldJob("legacy/new")])], now);
    const claim = await claimScan(bot.store.db, key, now, 1);
    await recordScan(
      bot.store,
      claim,
      { inventory: { ...found, version: "v1.24.3" } },
      { catalog, now, nextAt: now },
    );
    expect(await bot.channels()).toEqual([]);
    expect((await bot.posts(7 * DAY)).map(({ text }) => text)).toEqual([
      expect.stringMatching(/1 fixed, 1 new.*legacy\/new/s),
    ]);
  });

  it("reminds those with work left when the date is near, and once when it has passed", async () => {
    const bot = await planned("plan 1.25 by 2026-04-11");
    const days = [];
    for (let day = 0; day < 70; day++) {
      if (day % 10 === 0) await bot.send("prod", [SETTLE, CART, LEGACY, CLEAN]);
      const channels = await bot.channels();
      if (channels.length > 0) days.push([day, ...channels]);
      bot.time.now += DAY;
    }
    expect(days).toEqual([0, 26, 33, 41].map((day) => [day, PAYMENTS, PLATFORM]));
  });

  it("ends by itself when every cluster is on the target, and leaves nothing behind", async () => {
    const bot = await planned();
    await bot.say("cluster edge 1.24.3");
    await bot.posts();
    await bot.send("prod", [CLEAN], { version: "v1.25.2" });
    expect(await bot.channels()).toEqual([]);
    await bot.say("cluster edge 1.26.1");
    const closing = await bot.posts();
    expect(
      closing
        .map(({ channel, text }) => [
          channel,
          /^The upgrade to 1.25 is done.*0 open, (\d) fixed/.exec(text)?.[1],
        ])
        .sort(),
    ).toEqual([
      [PAYMENTS, "2"],
      [PLATFORM, "3"],
    ]);
    expect(await bot.say("plan")).toContain("has no plan");
    expect(await bot.channels(8 * DAY)).toEqual([]);
    await prune(bot.store, bot.time.now);
    for (const table of ["plans", "plan_clusters", "plan_namespaces", "plan_posts"])
      expect(await bot.store.db.selectFrom(table).selectAll().execute(), table).toEqual([]);
  });

  it("tells those who had work when someone ends the plan", async () => {
    const bot = await planned();
    await bot.posts();
    expect(await bot.say("plan end")).toContain("Ended the plan for 1.25");
    expect(await bot.channels()).toEqual([PAYMENTS, PLATFORM]);
  });

  it("posts once however many planners run, and keeps a paused channel's list until it can post", async () => {
    const bot = await planned();
    const { db } = bot.store;
    await addPause(db, { workspace: bot.workspace, channel: PAYMENTS, reason: "archived", since: 0 });
    await Promise.all([bot.plan(), bot.plan(), bot.say("plan")]);
    expect(await bot.channels()).toEqual([PLATFORM]);
    await liftPauses(db, bot.workspace, [PAYMENTS]);
    expect(await bot.channels(DAY)).toEqual([PAYMENTS]);
  });
});
