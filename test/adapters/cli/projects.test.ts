import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { DAY, scratchFolder, testBot } from "../../support/bot.js";
import { corpus, inCorpus } from "../../support/corpus.js";
import { Upstream } from "../../support/upstream.js";

const FIRST =
  "## 2.0.0 - 2026-01-05\n\n### Added\n\n- **cache:** Entries can expire.\n\n## 1.9.0 - 2025-11-01\n\n### Fixed\n\n- **cli:** Quoting of paths.\n";
const SECOND =
  "## 2.1.0 - 2026-03-01\n\n### Removed\n\n- **cache:** The `--legacy-ttl` flag.\n\n### Fixed\n\n- **cli:** Colours on Windows.\n\n";

function setUp() {
  const upstream = new Upstream(scratchFolder());
  const path = join(scratchFolder(), "CHANGELOG.md");
  const write = (releases) => writeFileSync(path, `# Changelog\n\n${releases}`);
  write(FIRST);
  return { upstream, write, options: { mirror: upstream.folder, sources: `kubernetes,widget=${path}` } };
}

it("serves another project's subscriptions, digests, alerts and questions", async () => {
  const { write, options } = setUp();
  const bot = await testBot(options);
  await bot.say("subscribe widget cache", "CACHE");
  await bot.say("subscribe widget deprecations", "ALERTS");
  await bot.say("subscribe all, deprecations", "K8S");
  write(SECOND + FIRST);
  const posts = await bot.tick();
  expect(posts.map(({ channel }) => channel).sort()).toEqual(["ALERTS", "CACHE"]);
  for (const { text } of posts)
    expect([text.includes("--legacy-ttl"), text.includes("Colours")]).toEqual([true, false]);
  for (const text of [
    "deprecations widget 2.1",
    "digest widget",
    "upgrade widget 1.9 2.1",
    "was --legacy-ttl removed from widget?",
  ]) {
    expect(await bot.say(text), text).toMatch(/widget[\s\S]*--legacy-ttl|--legacy-ttl[\s\S]*widget/i);
  }
});

it("posts neither the rest of an unordered file that was first read cut short, nor a renamed release", async () => {
  const { write, options } = setUp();
  const bot = await testBot(options);
  await bot.say("subscribe widget");
  const rest = "\n## 1.9.5\n\n- Shorter help.\n\n## 1.0.0\n\n- First release.\n";
  write(FIRST.replace("2.0.0", "2.0") + rest);
  expect(await bot.tick()).toEqual([]);
});

it("finds the project at the end of a command, or from its area", async () => {
  const bot = await testBot(setUp().options);
  expect(await bot.say("subscribe deprecations for widget")).toContain("widget deprecations");
  expect(await bot.say("subscribe cache")).toContain("widget cache digests");
});

it("makes one daily digest of two projects", async () => {
  const { upstream, write, options } = setUp();
  const bot = await testBot(options);
  for (const words of ["widget daily", "node daily"]) await bot.say(`subscribe ${words}`);
  write(SECOND + FIRST);
  upstream.release("1.42.1", [{ pr: 1, text: "Probes close their sockets.", sigs: ["Node"] }]);
  expect((await bot.tick(DAY)).map(({ text }) => text)).toEqual([
    expect.stringMatching(/Probes close[\s\S]*Colours/),
  ]);
});

it("posts no history of an added project, and hides a removed one without deleting its subscriptions", async () => {
  const { options } = setUp();
  const without = await testBot({ mirror: options.mirror });
  await without.say("subscribe all");
  const added = await testBot({ ...options, databaseUrl: without.databaseUrl });
  await added.say("subscribe widget");
  expect(await added.tick()).toEqual([]);

  expect(await without.say("subscriptions")).toContain("1 subscription here");
  expect(await without.say("entries can expire")).not.toContain("Entries can expire");
  await without.say("unsubscribe all");
  expect(await added.say("subscriptions")).toMatch(/1 subscription here[\s\S]*widget/i);
});

describe.skipIf(!corpus)("TensorFlow's real notes (needs SIGWATCH_CORPUS)", () => {
  it("are no news while the top section is a template, and reach tf.lite once it is filled in", async () => {
    const path = "raw.githubusercontent.com/tensorflow/tensorflow/master/RELEASE.md";
    const real = readFileSync(inCorpus("upstream", path), "utf8");
    const upstream = new Upstream(scratchFolder());
    upstream.write(path, real);
    const bot = await testBot({ mirror: upstream.folder, sources: "kubernetes,tensorflow" });
    await bot.say("subscribe tensorflow tf.lite", "LITE");
    await bot.say("subscribe tensorflow tf.data", "DATA");
    upstream.write(path, real.replace("<DOCUMENT BREAKING CHANGES HERE>", "<LIST BREAKING CHANGES HERE>"));
    expect(await bot.tick()).toEqual([]);

    const [heading] = /^# Release .*/.exec(real);
    const filled = `${heading}\r\n\r\n## TensorFlow\r\n\r\n### Major Features and Improvements\r\n\r\n* \`tf.lite\`\r\n    * Added int2 support to the cast op.\r\n\r\n`;
    upstream.write(path, filled + real.slice(real.indexOf("\n# Release") + 1));
    expect((await bot.tick()).map(({ channel, text }) => [channel, text])).toEqual([
      ["LITE", expect.stringContaining("int2 support")],
    ]);
  });
});
