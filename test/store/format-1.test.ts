import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { renderReply } from "../../src/adapters/slack/render.js";
import { storedFacts } from "../../src/store/documents.js";
import { DAY, MINUTE, sampleCopy, testBot, WORKSPACE } from "../support/bot.js";
import { CHANGELOG_FOLDER } from "../support/corpus.js";
import { fixtureLines, OFFLINE, releasedDatabase } from "../support/released.js";

/*
 * The rows are those that format 1 wrote from its sample and a made-up 1.33.1, which follow them in the file
 * with the messages that it had posted. CALERT has had all of 1.33.1, CDAILY's digest is due the next morning, and
 * Slack's rate limit stopped CTHREAD's in the middle of its thread.
 */
const LINES = fixtureLines("format-1");
const POSTED = LINES.flatMap(({ post }) => post ?? []);
const NOW = "2025-08-27T13:01:00Z";

/** Today's sample, with the documents that the release read as they were then. */
function mirrorOfThen() {
  const folder = sampleCopy();
  for (const { path, body } of LINES.filter(({ path }) => path)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), body);
  }
  return folder;
}

async function upgraded(mirror) {
  const posts = [];
  const sender = {
    workspace: WORKSPACE,
    paceMs: 0,
    render: renderReply,
    find: async () => undefined,
    async post(message, { channel, thread }) {
      const prs = [...new Set(JSON.stringify(message).match(/(?<=\/pull\/)\d+/g))].map(Number);
      return String(posts.push({ channel, thread, prs }));
    },
  };
  const bot = await testBot({
    mirror,
    sender,
    now: NOW,
    databaseUrl: await releasedDatabase("002-channels", LINES),
  });
  const tick = async (afterMs) => {
    await bot.tick(afterMs);
    return posts.splice(0);
  };
  return { bot, tick };
}

describe("a database that format 1 wrote", () => {
  it.each([
    ["with upstream", mirrorOfThen],
    ["offline", () => OFFLINE],
  ])("finishes the thread, posts the waiting digest and repeats nothing, %s", async (_, mirror) => {
    const { tick } = await upgraded(mirror());
    const rest = await tick(MINUTE);
    const begun = POSTED.filter(({ channel }) => channel === "CTHREAD");
    expect(new Set(rest.map(({ channel, thread }) => `${channel} ${thread}`))).toEqual(
      new Set([`CTHREAD ${begun[1].thread}`]),
    );
    const all = [...Array.from({ length: 70 }, (_, at) => 9000 + at), 9100, 9101, 9102];
    expect([...begun, ...rest].flatMap(({ prs }) => prs).sort()).toEqual(all);
    expect(await tick(DAY)).toEqual([{ channel: "CDAILY", prs: [9101] }]);
    expect(await tick(DAY)).toEqual([]);
  });

  it("answers offline from what it holds", async () => {
    const { bot } = await upgraded(OFFLINE);
    expect(await bot.say("subscriptions", "CDAILY")).toMatch(/storage.*daily/i);
    expect(await bot.say("clusters", "CALERT")).toMatch(/prod.*1\.31\.2/);
    expect(await bot.say("do volumes detach in time?")).toContain("#9101");
    expect(await bot.say("upgrade 1.24 1.25")).toContain("batch/v1beta1");
    const [{ cves, facts }] = await bot.catalogs();
    expect(cves.map(({ id }) => id)).toContain(facts.advisories[0].id);
  });

  it("has its tables of APIs and gates taken as events", async () => {
    const { bot } = await upgraded(OFFLINE);
    const stored = await storedFacts(bot.store.db, "kubernetes");
    const events = [...stored.values()].flatMap((facts) => facts.events ?? []);
    expect(new Set(events.map(({ subject, source }) => `${subject.type} ${source.type}`))).toEqual(
      new Set(["api guide", "api table", "gate code"]),
    );
  });

  it("takes a release whose text is the same for unchanged, though today's reader finds more in it", async () => {
    const lines = LINES.map((line) =>
      line.table === "releases" && line.row.version === "1.33.1"
        ? { ...line, row: { ...line.row, notes: "[]" } }
        : line,
    );
    const databaseUrl = await releasedDatabase("002-channels", lines);
    const [{ notes }] = await (await testBot({ mirror: mirrorOfThen(), now: NOW, databaseUrl })).catalogs();
    expect(notes.find(({ prs }) => prs[0] === 9100).quiet).toBe(true);
  });

  it("stores the documents at its first sync, and takes a release that came out meanwhile for news", async () => {
    const mirror = mirrorOfThen();
    const file = join(mirror, CHANGELOG_FOLDER, "CHANGELOG-1.33.md");
    const note =
      "- Probes time out. ([#9200](https://github.com/kubernetes/kubernetes/pull/9200), @example) [SIG Node]";
    writeFileSync(file, readFileSync(file, "utf8").replace("# v1.33.1", `# v1.33.2\n\n${note}\n\n$&`));
    const { bot, tick } = await upgraded(mirror);
    expect((await tick(MINUTE)).filter(({ channel }) => channel === "CALERT")).toEqual([
      { channel: "CALERT", prs: [9200] },
    ]);
    const bodies = await bot.store.db.selectFrom("bodies").select("body").execute();
    const read = LINES.filter(({ path }) => path && !file.endsWith(path));
    expect(bodies.map(({ body }) => body)).toEqual(expect.arrayContaining(read.map(({ body }) => body)));
  });
});
