import { describe, expect, it } from "vitest";
import { OWN_SETS, scoreAvailability } from "../../scripts/eval/availability.js";
import { answer } from "../../src/features/answer/answer.js";
import { aliasesByGate } from "../../src/features/availability/profiles.js";
import { gatesOf } from "../../src/model/gates.js";
import { catalogOf, corpusCatalog, corpusCatalogs } from "../support/catalog.js";
import { corpus } from "../support/corpus.js";
import { textOf } from "../support/lifecycle-catalog.js";

const LIVES = {
  QuietDrain: "1.28 alpha off, 1.29 beta off, 1.30 default on, 1.31 stable on, 1.32 deprecated, 1.33 removed",
  LoudReboot: "1.28 alpha off, 1.30 removed",
  OldProxy: "1.28 beta on, 1.30 removed",
  LegacyMounts: "1.31 deprecated off",
  BlueTunnel: "1.28 alpha off, 1.31 beta on",
  GreenTunnel: "1.28 beta on",
  WarmStart: "1.28 alpha off, 1.30 removed",
  HotStart: "1.30 beta off, 1.32 stable on",
  LiveRewire: "1.27 beta on, 1.28 deprecated off, 1.32 removed",
  FastSweep: "1.29 beta on, 1.30.2 default off",
  DisableDriftDetection: "1.28 beta on",
  ...Object.fromEntries(Array.from({ length: 200 }, (_, number) => [`Filler${number}`, "1.28 alpha off"])),
};
const DESCRIPTIONS = {
  QuietDrain: "Empties a node overnight without paging anyone.",
  WarmStart: "Superseded by `HotStart`.",
  BlueTunnel: "Scrambles overlay packets between racks.",
  GreenTunnel: "Scrambles overlay packets between racks.",
};
const eventsOf = (name, life) =>
  life.split(", ").map((words) => {
    const [version, step, state] = words.split(" ");
    const source = { type: "code", url: "https://example.com/gates" };
    return {
      subject: { type: "gate", name },
      step,
      version,
      onByDefault: state && state === "on",
      knownThrough: "1.33",
      source,
    };
  });
const facts = {
  events: [...Object.entries(LIVES).flatMap(([name, life]) => eventsOf(name, life))],
  gateDescriptions: Object.entries(DESCRIPTIONS).map(([gate, text]) => ({
    gate,
    text,
    url: "https://example.com/page",
    stages: [{ version: "1.28", stage: "alpha", onByDefault: false }],
  })),
  proposals: [{ number: 77, title: "Calm evictions", url: "https://example.com/77", gates: ["QuietDrain"] }],
};
const notes = [
  ...["1.27", "1.28", "1.29", "1.30", "1.32", "1.33", "1.34"].map((minor) => ({
    version: `${minor}.0`,
    text: `Built with the tools of ${minor}.`,
  })),
  { version: "1.31.0", prs: [1], actionRequired: true, text: "Rotate the harbour keys before you upgrade." },
  { version: "1.31.0", prs: [2], text: "The kubelet flag `--dock-port` has been removed." },
  { version: "1.31.0", prs: [3], actionRequired: true, text: "Repainted the pier. No action required." },
  { version: "1.30.0", prs: [4], text: "The feature `LiveRewire` has been removed from the kubelet." },
  { version: "1.30.0", prs: [5], text: "Dropped support for the `GreenTunnel` feature in Windows." },
  { version: "1.33.0", prs: [6], text: "Removed the GAed feature gate `QuietDrain`." },
];
const catalog = catalogOf(notes, facts);

async function ask(question, options = {}, on = catalog) {
  const previous = options.previous && (await answer([on], options.previous, { now: 0 })).saved;
  const { verdict, reply } = await answer([on], question, { now: 0, ...options, previous });
  return { verdict, summary: reply.summary, text: textOf(reply.blocks) };
}

describe("availability", () => {
  it.each([
    [
      "can we use QuietDrain on 1.27",
      "absent",
      false,
      /^No\. .* comes as alpha in 1.28, is on by default from 1.30 and is stable from 1.31/,
    ],
    [
      "can we use quiet drain on 1.29?",
      "beta",
      false,
      /^Yes, with a feature gate\. .*--feature-gates=QuietDrain=true/,
    ],
    ["can I empty a node overnight on v1.30.4-eks-a737599", "beta", true, /^Yes\b/],
    ["can staging use quiet drain on 1.30?", "beta", true, /^Yes\./],
    ["are calm evictions GA in 1.30?", "beta", true, /^No\b/],
    ["is QuietDrain on by default in 1.29", "beta", false, /^No\b/],
    ["is QuietDrain available in 1.32", "stable", true, /^Yes\b/],
    ["is QuietDrain available in 1.33", "stable", true, /do not set the gate, which went in 1.33/],
    ["when did QuietDrain go GA?", "stable", true, /^In 1.31\. .* 1.34, the newest release/],
    ["can we use LoudReboot on 1.30", "removed", false, /^No\. .* removed in 1.30/],
    ["can we use FastSweep on 1.30.1", "beta", true, /off by default from 1.30.2/],
    ["can we use FastSweep on 1.30.2 on GKE", "beta", false, /^Only if GKE turns it on\./],
    ["can we use QuietDrain on EKS 1.28", "alpha", false, /^Not on EKS\.(?!.*--feature-gates)/],
    ["can we use HotStart on 1.29", "alpha", false, /--feature-gates=WarmStart=true.* stable from 1.32/],
    ["can we use WarmStart on 1.31", "beta", false, /--feature-gates=HotStart=true/],
    ["can we use HotStart on 1.27", "absent", false, /comes as alpha in 1.28/],
    ["can we use LiveRewire on 1.29", "deprecated", false, /It is removed in 1.30/],
    ["can we use LiveRewire on 1.31", "removed", false, /^No\. .* removed in 1.30\.$/],
    ["does emptying a node overnight page anyone in 1.30?", "beta", true, /^If you mean/],
  ])("%j is %s", async (question, stage, onByDefault, opening) => {
    const { verdict, summary } = await ask(question);
    expect(verdict).toMatchObject({ type: "availability", stage, onByDefault });
    expect(summary).toMatch(opening);
  });

  it.each([
    ["can we use OldProxy on 1.31", /^Not known.* whether its feature stayed/],
    ["can we use LegacyMounts on 1.29", /^Not known.* a switch for something older/],
    ["can we use BlueTunnel on 1.36", /^Not known.* 1.36 is not out/],
    ["can we scramble overlay packets between racks on 1.29", /^Two features fit.*GreenTunnel/s],
    ["can we use drift detection on 1.29", /^I found nothing/],
    ["can we teleport a node on 1.29", /^I found nothing/],
  ])("gives no verdict on %j", async (question, reason) => {
    const { verdict, text } = await ask(question);
    expect(verdict).toBeUndefined();
    expect(text).toMatch(reason);
  });

  it("shows what the feature is, its life and its KEP", async () => {
    expect((await ask("is QuietDrain GA in 1.29")).text).toMatch(
      /Empties a node.*1.28 alpha → 1.29 beta → 1.30 on by default.*KEP-77/s,
    );
  });

  it("answers for the channel's clusters, the oldest first", async () => {
    const clusters = [
      { name: "dev", version: "1.31.1" },
      { name: "prod", version: "1.29.4" },
    ];
    const { verdict, text } = await ask("can we use quiet drain?", { clusters });
    expect(verdict).toMatchObject({ at: "1.29", onByDefault: false });
    expect(text).toMatch(/off by default on prod \(1.29\).*stable and on by default on dev \(1.31\)/s);
    expect((await ask("can we use quiet drain on dev?", { clusters })).verdict?.at).toBe("1.31");
  });

  it("says where sources differ, end or are missing", async () => {
    expect((await ask("is BlueTunnel beta in 1.31")).text).toContain("by hand, has it as alpha");
    expect((await ask("is BlueTunnel beta in 1.34")).text).toContain("The gate lists end at 1.33");
    const bare = catalogOf(notes, { events: facts.events });
    expect((await ask("is BlueTunnel beta in 1.31", {}, bare)).text).toContain(
      "reference pages have not been read",
    );
  });

  it("keeps the feature for a follow-up", async () => {
    const { verdict } = await ask("and on 1.31?", { previous: "can I empty a node overnight on 1.28?" });
    expect(verdict).toMatchObject({ gate: "QuietDrain", at: "1.31", stage: "stable" });
  });

  it("asks a follow-up's stage in place of the last one", async () => {
    const { summary } = await ask("when did it go beta?", { previous: "is quiet drain GA in 1.30?" });
    expect(summary).toMatch(/^In 1.29\./);
    const { verdict } = await ask("how do I turn it on?", { previous: "is quiet drain GA in 1.29?" });
    expect(verdict).toMatchObject({ gate: "QuietDrain", at: "1.29" });
  });

  it("keeps a managed cluster apart from another of its minor", async () => {
    const clusters = [
      { name: "cloud", version: "1.28.1", provider: "eks" },
      { name: "metal", version: "1.28.2" },
    ];
    const { text } = await ask("can we use quiet drain?", { clusters });
    expect(text).toMatch(/Not on EKS.* on cloud \(1.28\).*Yes, with a feature gate.* on metal \(1.28\)/s);
  });

  it("takes from notes no gate that is a mere word, and no end of a feature that lives on", () => {
    expect(gatesOf(catalog).map(({ name }) => name)).not.toContain("GAed");
    const idle = catalog.events.filter(({ step }) => step === "ineffective");
    expect(idle.map(({ subject }) => subject.name)).toEqual(["LiveRewire"]);
  });
});

describe("highlights", () => {
  it("give what became stable, is newly on, goes and needs action", async () => {
    const { verdict, text } = await ask("what's new in 1.31?");
    expect(verdict).toEqual({ type: "highlights", minor: "1.31" });
    expect(text).toMatch(
      /Stable in 1.31.*Calm evictions.*QuietDrain.*Beta in 1.31.*BlueTunnel.*Removed.*--dock-port.*Action required.*harbour keys/s,
    );
    expect(text).not.toContain("Repainted");
  });

  it("give one list whole when it is asked for", async () => {
    const { text } = await ask("what went GA in 1.31?");
    expect(text).toContain("QuietDrain");
    expect(text).not.toContain("BlueTunnel");
  });

  it("leave a release in which no gate moved to the plain list", async () => {
    expect(await ask("what's new in 1.34")).toMatchObject({
      verdict: undefined,
      summary: expect.stringContaining("1 change"),
    });
  });
});

describe.skipIf(!corpus)("on the corpus", () => {
  it.each([
    ["tuned", 0.92, 0.02],
    ["setAside", 0.85, 0.02],
    ["unseen", 0.92, 0.02],
  ])(
    "the %s questions keep their accuracy",
    async (set, least, most) => {
      const { asked, right, wrong, gateless, invented } = await scoreAvailability(
        await corpusCatalogs(),
        OWN_SETS[set],
      );
      expect(right / asked).toBeGreaterThanOrEqual(least);
      expect(wrong / asked).toBeLessThanOrEqual(most);
      expect(invented / gateless).toBeLessThanOrEqual(0.2);
    },
    300_000,
  );

  it("every alias is of a real gate", async () => {
    const names = new Set(gatesOf(await corpusCatalog()).map(({ name }) => name));
    expect([...aliasesByGate().keys()].filter((name) => !names.has(name))).toEqual([]);
  }, 300_000);
});
