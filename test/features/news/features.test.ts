import { describe, expect, it } from "vitest";
import { DAY, MINUTE, scratchFolder, testBot } from "../../support/bot.js";
import { Upstream } from "../../support/upstream.js";

const KEPS = "storage.googleapis.com/k8s-keps/keps.json";
const GATES =
  "raw.githubusercontent.com/kubernetes/kubernetes/master/test/compatibility_lifecycle/reference/versioned_feature_list.yaml";

const kep = (number, title, ...gates) => ({
  kepNumber: String(number),
  title,
  owningSig: "sig-node",
  name: `${number}-x`,
  featureGates: gates.map((name) => ({ name })),
});
const spec = (version, stage, isOn) =>
  `    - { version: "${version}", preRelease: ${stage}, default: ${isOn}, lockToDefault: false }\n`;
const gate = (name, ...specs) =>
  `- name: ${name}\n  versionedSpecs:\n${spec("1.41", "Alpha", false)}${specs.join("")}`;
const prs = ({ text }) => [...text.matchAll(/#(\d+)/g)].map(([, pr]) => Number(pr)).sort();
const note = (pr, text) => ({ pr, text, sigs: ["Node"] });

async function setUp(options = {}) {
  const upstream = new Upstream(scratchFolder());
  const gates = (warm = "", ...more) =>
    upstream.write(
      GATES,
      [gate("WarmPools", warm), gate("TidalQueueing"), gate("TQXDrain"), gate("TQXLimits"), ...more].join(""),
    );
  upstream.write(KEPS, JSON.stringify([kep(7001, "Pools of started pods", "WarmPools", "PoolTrimming")]));
  gates();
  return { upstream, gates, bot: await testBot({ mirror: upstream.folder, ...options }) };
}

describe("following a feature", () => {
  it("sends each note that names a gate or the KEP once, and no other", async () => {
    const { upstream, gates, bot } = await setUp();
    expect(await bot.say("subscribe warmpools", "gate")).toContain("Pools of started pods (KEP-7001");
    await bot.say("subscribe KEP 7001", "kep");
    await bot.say("subscribe WarmPools, KEP-7001", "both");
    await bot.say("subscribe tqx", "family");
    expect(await bot.tick()).toEqual([]);

    gates("", gate("PoolTrimming"), gate("TQXPriority"));
    upstream.release("1.42.1", [
      note(1, "Fixed a crash with `WarmPools` on."),
      note(2, "A warm pool no longer starts twice."),
      note(3, "Nodes report their spare pods (KEP-7001)."),
      note(4, "`PoolTrimming` spares the newest pod."),
      note(5, "Fixed a leak in the pool of connections (KEP-70011)."),
      note(6, "TQX: fixed a stall."),
      note(7, "`TQXPriority` honours ties."),
    ]);
    expect(Object.fromEntries((await bot.tick()).map((post) => [post.channel, prs(post)]))).toEqual({
      gate: [1, 2, 3, 4],
      kep: [1, 2, 3, 4],
      both: [1, 2, 3, 4],
      family: [6, 7],
    });
    expect(await bot.tick(DAY)).toEqual([]);
  });

  it("sends a change of stage once, whether the note or the gate list tells first", async () => {
    const { upstream, gates, bot } = await setUp();
    await bot.say("subscribe WarmPools");
    upstream.release("1.43.0", [note(1, "Promoted the `WarmPools` feature gate to beta.")]);
    expect((await bot.tick()).map(({ reply }) => reply.summary)).toEqual([
      "Pools of started pods: now beta, 1 note in Kubernetes 1.43.0.",
    ]);
    gates(spec("1.43", "Beta", true));
    expect(await bot.tick(2 * DAY)).toEqual([]);

    upstream.release("1.44.0", [note(2, "Fixed the clock.")]);
    expect(await bot.tick()).toEqual([]);
    gates(spec("1.43", "Beta", true) + spec("1.44", "GA", true));
    expect((await bot.tick(2 * DAY)).map(({ text }) => text)).toEqual([
      expect.stringMatching(/`WarmPools`: stable \(GA\), on by default in 1\.44/),
    ]);
    expect(await bot.tick(2 * DAY)).toEqual([]);
  });

  it("waits as a digest does, which then gives the note one short line", async () => {
    const { upstream, bot } = await setUp({ digestWaitMinutes: 60 });
    await bot.say("subscribe node, WarmPools");
    await bot.say("subscribe WarmPools weekly", "weekly");
    upstream.release("1.42.1", [note(1, "Fixed a crash with `WarmPools` on."), note(2, "Fixed the clock.")]);
    expect(await bot.tick()).toEqual([]);
    const [feature, digest, other] = await bot.tick(60 * MINUTE);
    expect([prs(feature), other]).toEqual([[1], undefined]);
    expect(digest.text).toMatch(/Fixed the clock.*Already reported here.*WarmPools/s);
    expect((await bot.tick(7 * DAY)).map((post) => [post.channel, prs(post)])).toEqual([["weekly", [1]]]);
  });

  it("is listed, changed and ended by any of its names", async () => {
    const { bot } = await setUp();
    await bot.say("follow all warm pools notes");
    await bot.say("subscribe TidalQueueing");
    expect(await bot.say("subscribe `WarmPools`.")).toContain("Already subscribed");
    expect(await bot.say("subscriptions")).toMatch(/^2 subscriptions.*TidalQueueing.*WarmPools/s);
    expect(await bot.say("unsubscribe kep-7001")).toBe("Unsubscribed from notes on WarmPools.");
    expect(await bot.say("unsubscribe all")).toBe("Unsubscribed from notes on TidalQueueing.");

    expect(await bot.say("subscribe node, WarmPoolz")).toMatch(
      /nearest feature is `WarmPools`. Nothing was stored/,
    );
    expect(await bot.say("subscribe KEP 7999")).toMatch(/no KEP-7999.*Nothing was stored/);
    expect(await bot.say("subscriptions")).toContain("no subscriptions");
  });
});

describe("what only a table tells", () => {
  const removalKep = kep(7002, "Remove the tidal queue", "TidalQueueing");
  const turnedOff = `- name: TidalQueueing\n  versionedSpecs:\n${spec("1.41", "Beta", true)}${spec("1.43", "Deprecated", false)}`;

  it("is alerted once, with its release or when the table catches up, and not to a later subscriber", async () => {
    const { upstream, bot } = await setUp();
    upstream.write(KEPS, JSON.stringify([removalKep]));
    for (const sig of ["", "node", "storage"]) await bot.say(`subscribe deprecations ${sig}`, sig || "all");
    upstream.release("1.43.0", [note(1, "Fixed the clock.")]);
    expect(await bot.tick(2 * DAY)).toEqual([]);
    await bot.say("subscribe deprecations", "later");

    upstream.write(GATES, turnedOff);
    const posts = await bot.tick(2 * DAY);
    expect(posts.map(({ channel }) => channel).sort()).toEqual(["all", "node"]);
    expect(posts[0].text).toMatch(/Turned off in 1.43.*tidal queue: `TidalQueueing` is now off by default/s);
    expect(await bot.tick(2 * DAY)).toEqual([]);
  });
});
