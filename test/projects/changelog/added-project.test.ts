import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { understood } from "../../../src/adapters/cli/understood.js";
import { sourcesFrom } from "../../../src/projects/index.js";
import { PRESETS } from "../../../src/projects/presets.js";
import { storedReleases } from "../../../src/store/releases.js";
import { DAY, scratchFolder, testBot } from "../../support/bot.js";

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
const versionsIn = async (bot) => [...(await bot.catalogs())[0].releases.keys()];
const removal = (flag) => `## Changes\n- Remove the \`--${flag}\` flag.`;

describe("a folder", () => {
  it("is history at first, and then each new file is news, on an old branch too", async () => {
    const folder = scratchFolder();
    for (const name of ["v1.9.0.md", "v1.10.0.md", "README.md", "v1.8.0.md.tmpl"])
      write(join(folder, name), removal(name.replace(/\W/g, "")));
    const bot = await testBot({ sources: `widget=${folder}` });
    await bot.say("subscribe deprecations");
    expect(await versionsIn(bot)).toEqual(["1.10.0", "1.9.0"]);
    expect(await bot.tick()).toEqual([]);

    write(join(folder, "v1.9.1.md"), removal("slow"));
    expect((await bot.tick()).map(({ text }) => text)).toEqual([expect.stringContaining("--slow")]);
    expect(understood(await storedReleases(bot.store.db, "widget"))).toBe(
      "3 releases, the newest 1.10.0; 3 notes, with 0 action-required, 3 removals, 0 deprecations, 0 security alerts",
    );
  });

  it("on GitHub is listed by its API, fetched raw and linked to its pages", async () => {
    const mirror = scratchFolder();
    const names = ["1.2-TEAM.md", "1.2-CHANGELOG.md"];
    const listing = names.map((name) => ({ name, sha: name, type: "file" }));
    write(join(mirror, "api.github.com/repos/acme/widget/contents/docs/notes"), JSON.stringify(listing));
    write(join(mirror, "raw.githubusercontent.com/acme/widget/main/docs/notes", names[1]), "## v1.2.0\n- A.");
    const bot = await testBot({
      mirror,
      sources: "widget=https://github.com/acme/widget/tree/main/docs/notes/",
    });
    expect([...(await bot.catalogs())[0].releases.values()]).toEqual([
      { version: "1.2.0", url: "https://github.com/acme/widget/blob/main/docs/notes/1.2-CHANGELOG.md#v120" },
    ]);
  });

  it("without a changelog is refused", () => {
    const [listing] = sourcesFrom(`widget=${scratchFolder()}`, {})[0].documents({});
    expect(() => listing.read('[{"name":"main.go"}]', {})).toThrow(/no Markdown file/);
  });
});

it("the Kubernetes source sends the token to GitHub's API alone", () => {
  const documents = sourcesFrom("kubernetes", { githubToken: "secret" })[0].documents({ minors: ["1.40"] });
  const isApi = ({ url }) => new URL(url).host === "api.github.com";
  expect(documents.filter(isApi).map((it) => it.authorization)).toEqual(["Bearer secret", "Bearer secret"]);
  expect(documents.filter((it) => !isApi(it) && it.authorization)).toEqual([]);
});

it("a file's name wins over front matter that was copied from the last release", async () => {
  const folder = scratchFolder();
  for (const version of ["1.10.0", "1.10.1"])
    write(join(folder, `widget-${version}.md`), `+++\nrelease = "1.10.0"\n+++\n${removal(`v${version}`)}`);
  expect(await versionsIn(await testBot({ sources: `widget=${folder}` }))).toEqual(["1.10.1", "1.10.0"]);
});

it("a preset takes from GitHub only the releases that its changelog lacks, and announces each once", async () => {
  const mirror = scratchFolder();
  const changelog = (...parts) =>
    write(
      join(mirror, "raw.githubusercontent.com/prometheus/prometheus/main/CHANGELOG.md"),
      parts.join("\n"),
    );
  const entry = (version, flag) => `## ${version} / 2026-01-05\n* Remove the \`--${flag}\` flag.`;
  const publish = (...versions) =>
    write(
      join(mirror, "api.github.com/repos/prometheus/prometheus/releases"),
      JSON.stringify(versions.map(([version, flag]) => ({ tag_name: `v${version}`, body: removal(flag) }))),
    );
  const older = [entry("3.6.0", "six"), entry("3.5.0", "five")];
  changelog(...older);
  const bot = await testBot({ mirror, sources: "prometheus" });
  async function postsAfterSync() {
    bot.time.now += DAY;
    expect((await bot.sync())[0].problems).toEqual([]);
    return (await bot.tick()).map(({ text }) => text);
  }
  await bot.say("subscribe deprecations");
  expect(await postsAfterSync()).toEqual([]);

  const history = [
    ["3.5.1", "old"],
    ["3.6.0", "other"],
    ["3.6.0-rc.0", "early"],
  ];
  publish(...history);
  expect(await postsAfterSync()).toEqual([]);
  expect(await versionsIn(bot)).toEqual(["3.6.0", "3.5.1", "3.5.0"]);

  publish(["3.5.2", "slow"], ...history);
  expect(await postsAfterSync()).toEqual([expect.stringContaining("--slow")]);
  changelog(entry("3.5.2", "slow"), "* Start sooner.", ...older);
  expect(await postsAfterSync()).toEqual([]);
  const texts = (await bot.catalogs())[0].notes.map(({ text }) => text).join();
  expect(texts).toContain("Start sooner.");
  expect(texts).not.toContain("--other");
});

it("every preset is fetched from GitHub, and the token goes to its API alone", () => {
  const documents = sourcesFrom(Object.keys(PRESETS).join(), { githubToken: "secret" }).flatMap((source) =>
    source.documents({}),
  );
  expect(new Set(documents.map(({ url, authorization }) => `${new URL(url).host} ${authorization}`))).toEqual(
    new Set(["raw.githubusercontent.com undefined", "api.github.com Bearer secret"]),
  );
});

it("a monorepo's chart is not the project", async () => {
  const mirror = scratchFolder();
  const releases = [
    ["helm-chart-4.5.6", removal("four")],
    ["helm-chart-1.2.3", removal("chart")],
    ["v1.2.3", removal("own")],
    ["v1.2.2", "- Start faster."],
  ].map(([tag_name, body]) => ({ tag_name, body }));
  write(join(mirror, "api.github.com/repos/acme/widget/releases"), JSON.stringify(releases));
  const bot = await testBot({ mirror, sources: "widget=github:acme/widget" });
  expect(await bot.say("what is the latest widget release?")).toContain("newest widget release is 1.2.3.");
  for (const text of ["digest", "upgrade 1.2.2 1.2.3"])
    expect((await bot.say(text)).match(/--(?:four|chart|own)/g)).toEqual(["--own"]);
  expect(await bot.say("upgrade 1.2.2 4.5.6")).toContain("4.5.6 is a version of helm-chart");
});

it("a release that moves to its second version keeps a digest that was due, and repeats no alert", async () => {
  const file = join(scratchFolder(), "CHANGELOG.md");
  const old = "## v1.5.0\n- Start faster.";
  write(file, old);
  const bot = await testBot({ sources: `widget=${file}`, digestWaitMinutes: 60 });
  await bot.say("subscribe deprecations", "C1");
  await bot.say("subscribe widget", "C2");
  write(file, `## v1.6.0\n#${removal("slow")}\n${old}`);
  expect(await bot.tick()).toMatchObject([{ channel: "C1" }]);

  write(file, `## v1.6.0/v0.96.0\n#${removal("slow")}\n${old}`);
  expect(await bot.tick(DAY)).toMatchObject([{ channel: "C2", text: expect.stringContaining("0.96.0") }]);
});

it("a release that was stored under the first of its two versions moves to the second in silence", async () => {
  const file = join(scratchFolder(), "CHANGELOG.md");
  const changelog = (first, second) => `## ${first}\n#${removal("one")}\n## ${second}\n#${removal("two")}`;
  write(file, changelog("v1.6.0", "v1.5.0"));
  const bot = await testBot({ sources: `widget=${file}` });
  await bot.say("subscribe deprecations");
  write(file, changelog("v1.6.0/v0.96.0", "v1.5.0/v0.95.0"));
  expect(await bot.tick()).toEqual([]);
  expect(await versionsIn(bot)).toEqual(["0.96.0", "0.95.0"]);

  write(file, `## v1.7.0/v0.97.0\n#${removal("slow")}\n${changelog("v1.6.0/v0.96.0", "v1.5.0/v0.95.0")}`);
  expect((await bot.tick()).map(({ text }) => text)).toEqual([expect.stringContaining("--slow")]);
});

it("says of another project's CVEs what its notes hold, and blames no source that it does not have", async () => {
  const file = join(scratchFolder(), "CHANGELOG.md");
  write(file, "# Changelog\n## 1.1.0\n- Fixed CVE-2031-1000 in a path check.\n## 1.0.0\n- Start sooner.");
  const reply = await (await testBot({ sources: `widget=${file}` })).say("which CVEs affect widget 1.0.0?");
  expect(reply).toContain("CVE-2031-1000");
  expect(reply).not.toContain("could not be read");
});
