import { describe, expect, it } from "vitest";
import { renderText } from "../../../src/adapters/terminal/render.js";
import { DAY, MINUTE, scratchFolder, testBot } from "../../support/bot.js";
import { Upstream } from "../../support/upstream.js";

async function setUp(options = {}) {
  const upstream = new Upstream(scratchFolder());
  return { upstream, bot: await testBot({ mirror: upstream.folder, ...options }) };
}

const probeFix = (pr) => ({
  pr,
  text: "Fixed a leak of sockets when readiness probes time out.",
  sigs: ["Node"],
});
const mountFix = (pr) => ({ pr, text: "Block volumes are unmapped after a reboot.", sigs: ["Storage"] });
const prs = ({ text }) => [...text.matchAll(/#(\d+)/g)].map(([, pr]) => Number(pr)).sort();

describe("digests", () => {
  it("posts no history, then each channel's own changes once", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("subscribe node", "C1");
    await bot.say("subscribe storage", "C2");
    await bot.say("subscribe auth", "C3");
    expect(await bot.tick()).toEqual([]);

    upstream.release("1.42.1", [probeFix(1), mountFix(2)]);
    expect((await bot.tick()).map((post) => [post.channel, prs(post)]).sort()).toEqual([
      ["C1", [1]],
      ["C2", [2]],
    ]);
    expect(await bot.tick()).toEqual([]);
  });

  it("does not post what was stored before the subscription", async () => {
    const { upstream, bot } = await setUp();
    upstream.release("1.42.1", [probeFix(1)]);
    await bot.sync();
    await bot.say("subscribe node");
    expect(await bot.tick()).toEqual([]);
  });

  it("updates an edited note and announces nothing more", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("subscribe node, deprecations");
    upstream.release("1.42.1", [probeFix(1)]);
    expect(await bot.tick()).toHaveLength(1);
    upstream.release("1.42.1", [{ ...probeFix(1), text: "Deprecated the `--probe-sockets` flag." }]);
    expect(await bot.tick()).toEqual([]);
    expect(await bot.say("digest 1.42.1")).toContain("--probe-sockets");
  });

  it("makes one digest of several subscriptions, with a shared change once", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("subscribe node, storage");
    upstream.release("1.42.1", [{ ...probeFix(1), sigs: ["Node", "Storage"] }, mountFix(2)]);
    expect((await bot.tick()).map(prs)).toEqual([[1, 2]]);
  });

  it("waits for quiet, so that three branches in three ticks make one digest", async () => {
    const { upstream, bot } = await setUp({ digestWaitMinutes: 120 });
    expect(await bot.say("subscribe node")).toContain("quiet for 120 minutes");
    for (const [pr, version] of ["1.42.1", "1.41.1", "1.40.1"].entries()) {
      upstream.release(version, [probeFix(pr + 1)]);
      expect(await bot.tick(90 * MINUTE)).toEqual([]);
    }
    expect(await bot.tick(119 * MINUTE)).toEqual([]);
    const posts = await bot.tick(MINUTE);
    expect(posts.map(prs)).toEqual([[1, 2, 3]]);
    expect(posts[0].reply.summary).toBe("SIG Node: 1 change in Kubernetes 1.42.1, 1.41.1, 1.40.1.");
  });

  it("waits no more than three times the quiet time", async () => {
    const { upstream, bot } = await setUp({ digestWaitMinutes: 60 });
    await bot.say("subscribe node");
    const counts = [];
    for (let patch = 1; patch <= 6; patch++) {
      upstream.release(`1.42.${patch}`, [probeFix(patch)]);
      counts.push((await bot.tick(45 * MINUTE)).length);
    }
    expect(counts).toEqual([0, 0, 0, 0, 1, 0]);
  });

  it("gives one short line to a change seen on another branch or as an alert", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("subscribe node and deprecations");
    upstream.release("1.42.1", [probeFix(1)]);
    await bot.tick();
    upstream.release("1.41.1", [
      probeFix(2),
      { pr: 3, text: "Deprecated the `--slow-start` flag.", sigs: ["Node"] },
    ]);
    const [alert, digest] = await bot.tick();
    expect(prs(alert)).toEqual([3]);
    expect(digest.reply.blocks.map(({ type }) => type)).toEqual(["heading", "text", "list"]);
    expect(digest.text).toMatch(/Already reported here[\s\S]*1\.42\.1, 1\.41\.1 · #2/);
  });

  it("counts a note with no SIG, and brings it to the channels that missed it when its label arrives", async () => {
    const { upstream, bot } = await setUp();
    for (const sig of ["node", "storage", "all"]) await bot.say(`subscribe ${sig}`, sig);
    upstream.release("1.42.1", [probeFix(1), { ...mountFix(2), sigs: [] }]);
    const first = await bot.tick();
    expect(first.map(({ channel }) => channel).sort()).toEqual(["all", "node"]);
    const hint = /1 more note has no SIG label: `(.*)`/.exec(
      first.find(({ channel }) => channel === "node").text,
    );
    expect(await bot.say(hint[1], "node")).toContain("Block volumes");

    upstream.label("1.42.1", { 1: ["node"], 2: ["storage"] });
    expect((await bot.tick(2 * DAY)).map((post) => [post.channel, prs(post)])).toEqual([["storage", [2]]]);
  });

  it("announces a release once, and not its candidate, to a channel that wants stable ones", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("subscribe node");
    upstream.release("1.43.0-rc.1", [probeFix(1)]);
    expect(await bot.tick()).toEqual([]);
    upstream.release("1.43.0", [{ ...probeFix(1), sigs: [] }]);
    const posts = await bot.tick();
    expect(posts.map(({ reply }) => reply.summary)).toEqual(["SIG Node: 1 change in Kubernetes 1.43.0."]);
    expect(posts[0].text).not.toContain("rc.1");
  });

  it("repeats only removals and required actions to a channel that took the pre-releases", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("subscribe node prereleases");
    const bullets = [
      probeFix(1),
      { pr: 2, text: "Removed the `--legacy-cgroups` flag from the kubelet.", sigs: ["Node"] },
      { pr: 3, text: "ACTION REQUIRED: rotate the node's serving certificate.", sigs: ["Node"] },
    ];
    upstream.release("1.43.0-rc.1", bullets);
    expect((await bot.tick()).map(prs)).toEqual([[1, 2, 3]]);
    upstream.release("1.43.0", [...bullets, { ...mountFix(4), sigs: ["Node"] }]);
    expect((await bot.tick()).map(prs)).toEqual([[2, 3, 4]]);
  });

  it("filters by kind and by minor", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("subscribe all 1.41+ features");
    const feature = (pr, text) => ({ pr, text, sigs: ["Apps"], heading: "Feature" });
    upstream.release("1.40.1", [feature(1, "Jobs can sleep.")]);
    upstream.release("1.42.1", [feature(2, "Deployments report their age."), probeFix(3)]);
    expect((await bot.tick()).map(prs)).toEqual([[2]]);
  });

  it("leads a long digest with what is urgent and puts the rest, whole, in the thread", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("subscribe node");
    const many = Array.from({ length: 30 }, (_, n) => ({
      pr: 100 + n,
      text: `Fixed fault number ${n}.`,
      sigs: ["Node"],
    }));
    const bump = {
      pr: 11,
      text: "Updated a library.",
      sigs: ["Apps", "Auth", "CLI", "Node", "Storage"],
      heading: "Feature",
    };
    upstream.release("1.43.0", [
      bump,
      ...many,
      { pr: 12, text: "ACTION REQUIRED: drain first.", sigs: ["Node"] },
    ]);
    const [post] = await bot.tick();
    expect(prs({ text: renderText({ ...post.reply, thread: [] }) })).toEqual([12]);
    expect(prs(post)).toHaveLength(32);
    expect(post.text).toMatch(/#11\)$/);
  });

  it("sends a daily digest at the local time, and one catch-up after days of downtime", async () => {
    const { upstream, bot } = await setUp({ now: "2026-03-28T12:00:00Z" });
    await bot.say("subscribe node, storage daily at 09:00 Europe/Berlin");
    upstream.release("1.42.1", [probeFix(1)]);
    // Summer time starts that night, so 09:00 is 07:00 UTC.
    expect(await bot.tick(19 * 60 * MINUTE - 1)).toEqual([]);
    expect((await bot.tick(1)).map(prs)).toEqual([[1]]);

    upstream.release("1.42.2", [mountFix(2)]);
    await bot.tick(MINUTE);
    upstream.release("1.42.3", [{ pr: 3, text: "Swap limits are honoured.", sigs: ["Node"] }]);
    expect((await bot.tick(45 * DAY)).map(prs)).toEqual([[2, 3]]);
    expect(await bot.tick(DAY)).toEqual([]);
  });

  it("takes a subscription made during the wait along with the overdue one", async () => {
    const { upstream, bot } = await setUp({ digestWaitMinutes: 60 });
    await bot.say("subscribe node");
    const posts = [];
    for (let patch = 1; patch <= 5; patch++) {
      upstream.release(`1.42.${patch}`, [patch < 5 ? probeFix(patch) : mountFix(patch)]);
      posts.push(...(await bot.tick(45 * MINUTE)));
      if (patch === 3) await bot.say("subscribe storage");
    }
    expect(posts.map(prs)).toEqual([[1, 2, 3, 4, 5]]);
  });

  it("still brings a late label after a subscription was narrowed, and no history after it was widened", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("subscribe storage", "narrowed");
    await bot.say("subscribe node 1.40", "widened");
    upstream.release("1.42.1", [probeFix(1), { ...mountFix(2), sigs: [] }]);
    await bot.tick();
    await bot.say("subscribe storage 1.41+", "narrowed");
    await bot.say("subscribe node", "widened");
    upstream.label("1.42.1", { 2: ["storage"] });
    expect((await bot.tick()).map(({ channel }) => channel)).toEqual(["narrowed"]);
  });

  it("keeps a waiting digest when its subscription is changed", async () => {
    const { upstream, bot } = await setUp();
    await bot.say("subscribe node weekly");
    upstream.release("1.42.1", [probeFix(1)]);
    await bot.tick();
    await bot.say("subscribe node");
    expect((await bot.tick()).map(prs)).toEqual([[1]]);
  });
});
