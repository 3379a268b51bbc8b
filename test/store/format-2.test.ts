import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { openStore } from "../../src/store/store.js";
import { mirrorPath } from "../../src/sync/fetcher/index.js";
import { DAY, MINUTE, scratchFolder, testBot } from "../support/bot.js";
import { fixtureLines, OFFLINE, releasedDatabase } from "../support/released.js";

/*
 * The rows are those that format 2 wrote from made-up releases, less most of the catalog's events, which are derived
 * again. CALERT has had 1.33.1, and its alert on 1.33.2 is in the outbox. CDAILY's digest is due the next morning,
 * CPAUSED refuses posts, and CMINE has two clusters and an inventory.
 */
const LINES = fixtureLines("format-2");
const rowsOf = (name) => LINES.filter(({ table }) => table === name).map(({ row }) => row);
const database = () => releasedDatabase("005-inventories", LINES);
const upgraded = async (mirror) =>
  testBot({ mirror, now: "2025-08-27T13:01:00Z", databaseUrl: await database() });
const prsByChannel = (posts) =>
  posts.map(({ channel, text }) => `${channel} ${[...new Set(text.match(/#\d+/g))]}`);

function mirrorOfThen(edit = (body) => body) {
  const folder = scratchFolder();
  for (const { url, body } of rowsOf("bodies")) {
    mkdirSync(dirname(mirrorPath(folder, url)), { recursive: true });
    writeFileSync(mirrorPath(folder, url), edit(body));
  }
  return folder;
}

describe("a database that format 2 wrote", () => {
  it("keeps every row, except the text of messages", async () => {
    const store = await openStore(await database());
    onTestFinished(() => store.close());
    for (const table of new Set(LINES.map((line) => line.table))) {
      const stored = await store.db.selectFrom(table).selectAll().execute();
      const kept = table === "conversations" ? [] : rowsOf(table);
      expect(stored, table).toHaveLength(kept.length);
      for (const { search_index, ...row } of kept)
        expect(stored).toContainEqual(expect.objectContaining(row));
    }
  });

  it.each([
    ["with upstream", () => mirrorOfThen()],
    ["offline", () => OFFLINE],
  ])("posts what waits and repeats nothing, %s", async (_, mirror) => {
    const bot = await upgraded(mirror());
    expect(prsByChannel(await bot.tick(MINUTE))).toEqual(["CALERT #9110"]);
    expect(prsByChannel(await bot.tick(DAY))).toEqual(["CDAILY #9101"]);
    expect(await bot.tick(DAY)).toEqual([]);
  });

  it("answers offline from what it holds", async () => {
    const bot = await upgraded(OFFLINE);
    expect(await bot.say("subscriptions", "CDAILY")).toMatch(/storage.*daily/i);
    expect(await bot.say("clusters", "CMINE")).toMatch(/^(?=.*prod.*1\.31\.2)(?=.*edge.*EKS)/s);
    expect(await bot.say("upgrade prod 1.32", "CMINE")).toContain("batch-jobs");
    expect(await bot.say("#9101")).toContain("slow detach");
  });

  it("alerts on a use in a stored inventory", async () => {
    const note =
      "- kube-apiserver: removed the `--quiet-tokens` flag. ([#9200](https://github.com/kubernetes/kubernetes/pull/9200), @example)";
    const bot = await upgraded(
      mirrorOfThen((body) => body.replace("# v1.33.2", `# v1.33.3\n\n${note}\n\n$&`)),
    );
    const posts = await bot.tick(MINUTE);
    expect(posts.find(({ channel }) => channel === "CMINE").text).toContain("kube-apiserver-cp-1");
  });
});
