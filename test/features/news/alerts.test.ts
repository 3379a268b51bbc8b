import { describe, expect, it } from "vitest";
import { planReminders, planStaleNotices } from "../../../src/notifications/reminders.js";
import { DAY, MINUTE, scratchFolder, testBot } from "../../support/bot.js";
import { Upstream } from "../../support/upstream.js";

async function setUp() {
  const upstream = new Upstream(scratchFolder());
  const bot = await testBot({ mirror: upstream.folder, digestWaitMinutes: 120 });
  async function keepHouse(afterMs) {
    bot.time.now += afterMs;
    await bot.sync();
    const [catalog] = await bot.catalogs();
    const moment = { workspace: bot.workspace, now: bot.time.now };
    await planReminders(bot.store, catalog, moment);
    await planStaleNotices(bot.store, catalog, moment);
    return bot.deliver();
  }
  return { upstream, bot, keepHouse };
}

const removal = {
  pr: 1,
  text: "Removed the `--legacy-cgroups` flag from the kubelet.",
  sigs: ["Node"],
  heading: "Other (Cleanup or Flake)",
};
const cveFix = (pr) => ({ pr, text: "Fixed CVE-2031-1111 in the volume path check.", sigs: ["Storage"] });

describe("alerts", () => {
  it("go at once, whatever the heading, to the channels that asked", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("subscribe deprecations", "all");
    await bot.say("subscribe deprecations node", "node");
    await bot.say("subscribe deprecations storage", "storage");
    await bot.say("subscribe security", "security");
    upstream.release("1.42.1", [
      removal,
      { pr: 2, text: "Fixed removal of a finalizer.", sigs: ["Storage"] },
    ]);
    const posts = await bot.tick();
    expect(posts.map(({ channel }) => channel).sort()).toEqual(["all", "node"]);
    expect(posts[0].reply.summary).toContain("1 removal in Kubernetes 1.42.1");
    expect(posts[0].text).not.toContain("finalizer");
  });

  it("leave out pre-releases unless asked for", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("subscribe deprecations, security", "stable");
    await bot.say("subscribe deprecations prereleases", "early");
    upstream.release("1.43.0-beta.0", [removal, cveFix(2)]);
    expect((await bot.tick()).map(({ channel }) => channel)).toEqual(["early"]);
  });

  it("name a CVE once, on however many branches and in the feed", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("subscribe security");
    upstream.release("1.42.1", [cveFix(1)]);
    expect((await bot.tick()).map(({ reply }) => reply.summary)).toEqual([
      expect.stringContaining("CVE-2031-1111"),
    ]);
    upstream.release("1.41.1", [cveFix(2)]);
    upstream.advise("CVE-2031-1111", "A path check can be bypassed");
    expect(await bot.tick()).toEqual([]);
  });

  it("follow a CVE that is only in the feed, or is added to a stored release", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("subscribe security");
    upstream.advise("CVE-2031-2222", "Tokens leak into logs");
    expect((await bot.tick()).map(({ text }) => text)).toEqual([
      expect.stringMatching(/CVE-2031-2222[\s\S]*Tokens leak/),
    ]);
    upstream.release("1.41.0", [cveFix(901), cveFix(951)]);
    expect((await bot.tick()).map(({ text }) => text)).toEqual([expect.stringContaining("CVE-2031-1111")]);
  });

  it("bring a CVE first seen in a pre-release or on another branch once it concerns the channel", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("subscribe security", "stable");
    await bot.say("subscribe security 1.40", "old");
    upstream.release("1.43.0-rc.0", [cveFix(1)]);
    expect(await bot.tick()).toEqual([]);
    upstream.release("1.42.0", [cveFix(902), cveFix(952)]);
    expect((await bot.tick()).map(({ channel }) => channel)).toEqual(["stable"]);
    upstream.advise("CVE-2031-1111", "A path check can be bypassed");
    expect((await bot.tick(60 * DAY)).map(({ channel }) => channel)).toEqual(["old"]);
  });

  it("do not take a CVE that an advisory cites for a new one", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("subscribe security");
    const path = upstream.changelog("1.42");
    const advisory =
      "## Important Security Information\n\n### CVE-2031-3333: Paths escape\n\nUnlike CVE-2018-0001, this needs no token.\n\n";
    upstream.write(path, `# v1.42.1\n\n${advisory}${upstream.read(path)}`);
    expect((await bot.tick()).map(({ reply }) => reply.summary)).toEqual(["CVE-2031-3333 in Kubernetes."]);
  });

  it("come once a file that was first read cut inside the note is whole", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("subscribe deprecations");
    upstream.release("1.43.0", [
      { pr: 1, text: "The kubelet's `--legacy` flag is deprecated.", sigs: ["Node"] },
    ]);
    const path = upstream.changelog("1.43");
    const whole = upstream.read(path);
    upstream.write(path, whole.slice(0, whole.indexOf(" is deprecated")));
    expect(await bot.tick()).toEqual([]);
    upstream.write(path, whole);
    expect(await bot.tick()).toHaveLength(1);
  });

  it("mention a removal with no SIG to a channel that follows some", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("subscribe deprecations storage");
    upstream.release("1.42.1", [{ ...removal, sigs: [] }]);
    expect((await bot.tick()).map(({ text }) => text)).toEqual([
      expect.stringContaining("`deprecations unlabelled 1.42.1`"),
    ]);
    upstream.label("1.42.1", { 1: ["node"] });
    expect(await bot.tick()).toEqual([]);
  });

  it("keep apart two deprecations that differ only in their flag", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("subscribe deprecations");
    const deprecation = (pr, flag) => ({
      pr,
      text: `The kubelet flag \`${flag}\` is deprecated and will be removed in a future release.`,
    });
    upstream.release("1.42.1", [deprecation(1, "--cloud-config")]);
    upstream.release("1.41.1", [deprecation(2, "--register-schedulable")]);
    expect((await bot.tick())[0].reply.summary).toContain("2 deprecations");
  });

  it("count a backport on a cluster's own branch", async () => {
    const { upstream, bot } = await setUp();
    upstream.release("1.43.0", [removal]);
    upstream.release("1.42.2", [{ ...removal, pr: 2 }]);
    await bot.sync();
    await bot.say("cluster has 1.42.2, lacks 1.42.1, older 1.41.0");
    expect(await bot.say("deprecations 1.42.2")).toMatch(
      /Removed in 1.43, 1.42.2[\s\S]*older .*1 upgrade away\s+lacks .*comes with 1.42.2\s+has .*already applies/,
    );
  });

  it("name the channel's clusters", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("subscribe deprecations");
    await bot.say("cluster prod 1.41.0, edge 1.41.0");
    upstream.release("1.43.0", [removal]);
    expect((await bot.tick())[0].text).toMatch(/edge, prod/);
  });
});

describe("reminders", () => {
  it("come 90, 30 and 7 days before end of life, once each", async () => {
    const { bot, keepHouse } = await setUp();
    await bot.say("cluster prod 1.41.0 eol 2026-06-10");
    const sent = [];
    for (const days of [5, 4, 1, 1, 58, 1, 1, 21, 1, 1, 30]) sent.push(...(await keepHouse(days * DAY)));
    expect(sent.map(({ reply }) => reply.summary)).toEqual(
      [90, 30, 7].map((days) => `Cluster prod reaches end of life in ${days} days.`),
    );
  });

  it("tell subscribers once that the notes have been stale for a day", async () => {
    const { upstream, bot, keepHouse } = await setUp();
    await bot.say("subscribe deprecations");
    const path = upstream.changelog("1.42");
    const whole = upstream.read(path);
    upstream.write(path, "<!DOCTYPE html><html><body>Unicorn</body></html>");
    expect(await keepHouse(DAY - MINUTE)).toEqual([]);
    expect((await keepHouse(MINUTE)).map(({ reply }) => reply.summary)).toEqual([
      expect.stringContaining("stale"),
    ]);
    expect(await keepHouse(DAY)).toEqual([]);
    for (const text of ["status", "volumes detach", "deprecations 1.42"])
      expect(await bot.say(text)).toContain("These notes are stale");

    upstream.write(path, whole);
    expect([...(await keepHouse(MINUTE)), ...(await bot.tick())]).toEqual([]);
    expect(await bot.say("status")).not.toContain("stale");
  });
});
