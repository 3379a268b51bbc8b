import { describe, expect, it } from "vitest";
import { DAY, MINUTE, scratchFolder, testBot } from "../support/bot.js";
import { Upstream } from "../support/upstream.js";

const fix = (pr) => ({ pr, text: `Fixed fault number ${pr} in the kubelet.`, sigs: ["Node"] });
const retired = (pr) => ({
  pr,
  text: `The \`--mode-${pr}\` flag is obsolete, deprecated.`,
  heading: "Deprecation",
});
const URGENT = { pr: 20, text: "Set `--root` before you upgrade.", heading: "Urgent Upgrade Notes" };
const ADVISORY = "CVE-2031-1234";

/** 1.42.0 is history. 1.42.1 and 1.42.2 have been posted, so a note that seemed new in them would be too. */
async function setUp() {
  const upstream = new Upstream(scratchFolder(), ["1.42.0"]);
  const bot = await testBot({ mirror: upstream.folder });
  await bot.say("subscribe all, deprecations, security");
  upstream.release("1.42.1", [fix(11), fix(12), fix(13), fix(14), fix(15)]);
  upstream.release("1.42.2", [
    URGENT,
    { ...URGENT, heading: "Deprecation" },
    retired(21),
    { pr: 22, text: `Fixed ${ADVISORY} in a path check.` },
  ]);
  expect(await bot.tick()).not.toEqual([]);
  const path = upstream.changelog("1.42");
  const notes = async () =>
    (await bot.catalogs())[0].notes.map(({ version, text, prs, sigs, kinds, alerts, actionRequired }) =>
      JSON.stringify([version, text, prs, sigs, kinds.toSorted(), alerts, actionRequired]),
    );
  return {
    ...{ upstream, bot, notes, before: await notes() },
    rewrite: (edit) => {
      const text = upstream.read(path);
      expect(edit(text)).not.toBe(text);
      upstream.write(path, edit(text));
    },
    problems: async () => (await bot.sync())[0].problems.map(({ role, message }) => `${role}: ${message}`),
  };
}

const prsOf = (posts) => posts.flatMap(({ text }) => text.match(/(?<=#)\d+/g) ?? []).map(Number);
const emptied = (text) => text.replace(/(?<=# v1\.42\.1\n).*(?=# v1\.42\.0)/s, "\n");

const UNDERSTOOD = [
  ["a date in a heading", (text) => text.replace("# v1.42.2", "# v1.42.2 (2024-10-22)")],
  ["a name in each heading", (text) => text.replace(/^# v/gm, "# Kubernetes v")],
  ["linked headings", (text) => text.replace(/^# (v.*)/gm, "# [$1](https://example.com/$1)")],
  ["headings a level down", (text) => text.replace(/^#/gm, "##")],
  ["bare addresses", (text) => text.replace(/\[[#@]\w+\]\(([^()]+)\)/g, "$1")],
  ["other bullets and line ends", (text) => text.replace(/^- /gm, "* ").replaceAll("\n", "\r\n")],
];
const NOT_UNDERSTOOD = [
  ["a heading in words", (text) => text.replace("# v1.42.2", "# The second patch"), /heading for 1\.42\.2/],
  ["the last heading lost", (text) => text.replace("# v1.42.0\n", ""), /heading for 1\.42\.0/],
  ["an emptied release", emptied, /Notes of 1\.42\.1/],
  [
    "most of a release lost",
    (text) => text.replace(/^- Fixed fault number 1[2-5].*/gm, ""),
    /Notes of 1\.42\.1/,
  ],
  [
    "PRs in an unknown form",
    (text) => text.replace(/\(\[#(\d+)\].*?\)\)/g, "{PR $1}"),
    /Notes of 1\.42\.2, 1\.42\.1/,
  ],
  ["a renamed kind", (text) => text.replaceAll("### Deprecation", "### Sunset"), /Notes of 1\.42\.2/],
  [
    "a renamed urgent section",
    (text) => text.replace("Urgent Upgrade Notes", "Other changes"),
    /Notes of 1\.42\.2/,
  ],
  ["SIGs in an unknown form", (text) => text.replace(/\[SIG (\w+)\]/g, "{$1}"), /Notes of 1\.42\.1/],
];

describe("a changelog that upstream reformats", () => {
  it.each([...UNDERSTOOD, ...NOT_UNDERSTOOD])(
    "loses nothing to %s, and posts only what is new",
    async (_, edit, cause) => {
      const { upstream, bot, notes, before, rewrite, problems } = await setUp();
      const expected = cause ? [expect.stringMatching(new RegExp(`^notes: .*${cause.source}`))] : [];
      rewrite(edit);
      expect(await problems()).toEqual(expected);
      expect(await problems()).toEqual(expected);
      expect(await bot.tick()).toEqual([]);
      expect(await notes()).toEqual(before);

      upstream.release("1.42.3", [fix(31)]);
      rewrite(edit);
      const [digest, ...others] = await bot.tick();
      expect([digest.reply.summary, others]).toEqual(["1 change in Kubernetes 1.42.3.", []]);

      upstream.release("1.42.3", [fix(31)]);
      expect([await problems(), await bot.tick()]).toEqual([[], []]);
      expect((await notes()).slice(1)).toEqual(before);
    },
  );

  it("stops reporting a loss that has stood for a day, and still keeps the notes", async () => {
    const { upstream, bot, notes, before, rewrite, problems } = await setUp();
    rewrite(emptied);
    expect(await problems()).toHaveLength(1);
    expect(await bot.say("status")).toContain("Notes of 1.42.1");
    bot.time.now += DAY;
    expect(await problems()).toEqual([]);
    upstream.release("1.42.3", [fix(31)]);
    rewrite(emptied);
    expect(await problems()).toEqual([]);
    expect((await notes()).slice(1)).toEqual(before);
  });

  it("posts a new release that is headed in a new way", async () => {
    const { upstream, bot, rewrite } = await setUp();
    upstream.release("1.42.3", [fix(31)]);
    rewrite((text) => text.replace("# v1.42.3", "# Kubernetes v1.42.3"));
    expect(prsOf(await bot.tick())).toEqual([31]);
  });

  it("reports a new release whose heading cannot be read, until it can", async () => {
    const { upstream, bot, rewrite, problems } = await setUp();
    upstream.release("1.42.3", [fix(31)]);
    rewrite((text) => text.replace("# v1.42.3", "# Out now: 1.42.3"));
    for (const ms of [MINUTE, 2 * DAY]) {
      bot.time.now += ms;
      expect(await problems()).toEqual([expect.stringContaining('"Out now: 1.42.3"')]);
    }
    upstream.release("1.42.4", [fix(41)]);
    expect(prsOf(await bot.tick()).sort()).toEqual([31, 41]);
  });

  it("posts and reports a new release whose PRs cannot be read", async () => {
    const { upstream, bot, rewrite, problems } = await setUp();
    upstream.release("1.42.3", [fix(31), fix(32)]);
    rewrite((text) => text.replace(/\(\[#(3\d)\].*?\)\)/g, "{PR $1}"));
    expect(await bot.tick()).toHaveLength(1);
    expect(await problems()).toEqual([expect.stringContaining("Notes of 1.42.3")]);
  });

  it("posts nothing when the details of a note become notes of their own", async () => {
    const { upstream, bot, notes, rewrite, problems } = await setUp();
    const text = ["Removed these plugins:", "AlphaLimits", "BetaLimits", "GammaLimits", "DeltaLimits"].join(
      "\n  - ",
    );
    upstream.release("1.42.3", [{ pr: 31, text }]);
    await bot.tick();
    const before = await notes();
    rewrite((text) => text.replace(/^ +- /gm, "- "));
    expect([await bot.tick(), await notes()]).toEqual([[], before]);
    expect(await problems()).toEqual([expect.stringContaining("Notes of 1.42.3")]);
  });

  it("still follows a note that upstream withdraws or adds", async () => {
    const { upstream, bot, notes, problems } = await setUp();
    upstream.release("1.42.1", [fix(11), fix(12), fix(13), fix(14), { pr: 16, text: "Pods start sooner." }]);
    expect([prsOf(await bot.tick()), await problems()]).toEqual([[16], []]);
    expect((await notes()).join()).not.toContain("number 15");
  });

  it("makes no note of NONE, said twice", async () => {
    const { upstream, bot } = await setUp();
    upstream.release("1.42.3", [fix(31), { pr: 127462, text: "NONE\n  NONE" }]);
    expect(prsOf(await bot.tick())).toEqual([31]);
  });
});

describe("another project's changelog", () => {
  const PATH = "example.com/CHANGELOG.md";
  const FIRST =
    "## 1.1.0\n\n- Removed the `--slow` option.\n- Sorting is stable.\n\n## 1.0.0\n\n- A start.\n";
  async function widget(subscription = "subscribe all") {
    const upstream = new Upstream(scratchFolder(), []);
    upstream.write(PATH, `# Changelog\n\n${FIRST}`);
    const bot = await testBot({ mirror: upstream.folder, sources: `widget=https://${PATH}` });
    await bot.say(subscription);
    return async (text) => {
      upstream.write(PATH, `# Changelog\n\n${text}`);
      const [{ problems }] = await bot.sync();
      return [problems.map(({ message }) => message), (await bot.tick()).map(({ reply }) => reply.summary)];
    };
  }

  it("does not post the notes below a heading that it can no longer read", async () => {
    const publish = await widget();
    const reworded = FIRST.replace("## 1.1.0", "## Coming from 1.0 to 1.1.0");
    expect(await publish(`## 1.2.0\n\n- Tabs are kept.\n\n${reworded}`)).toEqual([
      [expect.stringContaining("heading for 1.1.0")],
      ["1 change in widget 1.2.0."],
    ]);
  });

  it("reports a heading that may be a new release's, but not one that is not out yet", async () => {
    const publish = await widget();
    expect(await publish(`## 1.2.0 (TBD)\n\n- Tabs are kept.\n\n${FIRST}`)).toEqual([[], []]);
    expect(await publish(`## Welcome to 1.2.0\n\n- Tabs are kept.\n\n${FIRST}`)).toEqual([
      [expect.stringContaining('"Welcome to 1.2.0"')],
      [],
    ]);
  });

  it("does not post a release again under another spelling", async () => {
    const publish = await widget("subscribe all prereleases");
    await publish(`## 1.2.0-rc.1\n\n- Tabs are kept.\n\n${FIRST}`);
    expect(await publish(`## 1.2.0rc1\n\n- Tabs are kept.\n\n${FIRST}`)).toEqual([[], []]);
  });

  it("posts a release that has taken in the notes of its candidate", async () => {
    const publish = await widget();
    await publish(`## 1.2.0-rc.1\n\n- Tabs are kept.\n\n${FIRST}`);
    expect(await publish(`## 1.2.0\n\n- Tabs are kept.\n\n${FIRST}`)).toEqual([
      [],
      ["1 change in widget 1.2.0."],
    ]);
  });
});

it("keeps a table that has lost most of its rows, and says so", async () => {
  const { upstream, bot, problems } = await setUp();
  const { dates } = (await bot.catalogs())[0].facts;
  const path = "raw.githubusercontent.com/endoflife-date/release-data/main/releases/kubernetes.json";
  upstream.write(path, JSON.stringify({ versions: {}, releases: JSON.parse(upstream.read(path)).versions }));
  expect(await problems()).toEqual([expect.stringMatching(/^side: It gives 0 entries where it gave \d+/)]);
  expect((await bot.catalogs())[0].facts.dates).toEqual(dates);
});
