import { describe, expect, it } from "vitest";
import { answer } from "../../src/features/answer/answer.js";
import { dictionarySize } from "../../src/question/dictionary.js";
import { noteTypesIn } from "../../src/question/note-types.js";
import { catalogOf } from "../support/catalog.js";
import { sampleCatalog } from "./sample-catalog.js";

const NOTES: [pr: number, version: string, text: string, retires?: boolean][] = [
  [2001, "1.24.0", "The rocketshim runtime is removed from the kubelet, which no longer starts it.", true],
  [2002, "1.30.0", "The `Lantern` admission plugin is removed.", true],
  [2003, "1.28.0", "Behind the `CalmEviction` feature gate, tenants get a countdown before displacement."],
  [2004, "1.30.0", "Promoted the `CalmEviction` feature gate to GA."],
  [2005, "1.30.0", "Promoted the `WideLabels` feature gate to GA."],
  [2006, "1.17.0", "Deprecated the flush-ferry flag.", true],
  [2007, "1.30.0", "The ferry mode of kube-proxy is deprecated, and users should plan a migration.", true],
  [2008, "1.29.0", "Raised the timeout for balancer listeners."],
  [2009, "1.29.0", "Raised the timeout for archive extraction."],
  [2020, "1.20.0", "Changed what `kubectl sail` prints when it is given `--brief` and a list of contexts."],
  [2021, "1.30.0", "Brief outages no longer restart the watch."],
  [2022, "1.30.0", "Removed the deprecated `--harbour-dock` flag.", true],
  [2023, "1.22.0", "The value of `--harbour-dock-port` must now be a number, and is checked at start."],
  ...[1, 2, 3].map((n): [number, string, string] => [
    2010 + n,
    "1.28.0",
    `Zephyr balancer listeners, part ${n}.`,
  ]),
];

const catalog = catalogOf([
  ...NOTES.map(([pr, version, text, retires]) => ({
    prs: [pr],
    version,
    text,
    alerts: retires ? ["removal" as const] : [],
  })),
  ...sampleCatalog.notes.map(({ prs, version, text }) => ({ prs, version, text })),
]);
const ask = (question: string) => answer([catalog], question, { now: 0 });
const prsOf = async (question: string) => (await ask(question)).results.map(({ prs }) => prs[0]);
const entriesOf = async (question: string) =>
  (await ask(question)).reply.blocks.flatMap((block) => (block.type === "entry" ? [block.text] : []));
const boldOf = async (question: string) =>
  (await entriesOf(question))[0]?.flatMap(({ text, bold }) => (bold ? text : []));

describe("the order", () => {
  it("reaches a promotion that names only the gate, through the note that describes the feature", async () => {
    const prs = await prsOf("is the countdown for tenants GA");
    expect(prs.slice(0, 2).sort()).toEqual([2003, 2004]);
    expect(prs).not.toContain(2005);
  });

  it("prefers the note that keeps the company of a word that it lacks", async () => {
    const raised = (await prsOf("zephyr timeout raised")).filter((pr) => pr === 2008 || pr === 2009);
    expect(raised[0]).toBe(2008);
  });

  it("puts the present state of a subject above an old, short note", async () => {
    expect(await prsOf("why is ferry deprecated")).toEqual([2007, 2006]);
  });

  it.each([
    ["--brief", 2020],
    ["what happened to --brief", 2020],
    ["is --harbour-dock-port removed?", 2023],
  ])("puts the flag in %j above prose and above flags like it", async (question, pr) => {
    expect((await prsOf(question))[0]).toBe(pr);
  });
});

describe("the entries shown", () => {
  it("leave out a note that shares only what happened", async () => {
    expect(await prsOf("when was rocketshim removed?")).toEqual([2001]);
  });

  it("leave out a note with little of the subject", async () => {
    const question = "certificate renewal organization on linux";
    expect(await entriesOf(question)).toHaveLength(1);
    expect((await prsOf(question))[0]).toBe(1013);
  });

  it("have only the telling words in bold", async () => {
    expect(await boldOf("is rocketshim gone")).toContain("rocketshim");
    expect((await boldOf("is rocketshim no longer there"))?.join(" ")).not.toContain("longer");
  });
});

it.each([
  "thanks, that fixed it",
  "can the kubelet forecast the weather",
  "blender 4.1 timeout for archive extraction of sculpted meshes",
])("%j has no answer", async (message) => {
  expect((await ask(message)).answered).toBe(false);
});

it.each([
  ["our nodes report twice the memory that they have", ["fix"]],
  ["which metric reports the memory that our nodes have", []],
  ["node memory", []],
])("reads the intent of %j as %j", async (text, intents) => {
  expect(noteTypesIn(text)).toEqual(intents);
});

it("knows how common an English word is", () => {
  expect(["water", "color", "kubelet"].map(dictionarySize)).toEqual([10, 10, undefined]);
  expect(dictionarySize("zephyr")).toBeGreaterThan(10);
});
