import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { MINUTE, scratchFolder, testBot } from "../support/bot.js";
import { CHANGELOG_FOLDER, corpus, inCorpus } from "../support/corpus.js";
import { prsIn, run } from "../support/process.js";
import { stage } from "../support/stage.js";

const earlier = (name) => readFileSync(inCorpus("upstream-earlier", name), "utf8");
const later = (name) => readFileSync(inCorpus("upstream", CHANGELOG_FOLDER, name), "utf8");
const sectionsOf = (text) =>
  new Map(
    text
      .split(/^(?=# v\d)/m)
      .slice(1)
      .map((part) => [/^# v(\S+)/.exec(part)[1], part]),
  );

function labelsOf(version) {
  try {
    return JSON.parse(
      readFileSync(inCorpus("upstream/dl.k8s.io/release", `v${version}`, "release-notes.json"), "utf8"),
    );
  } catch {
    return {};
  }
}

/** Each PR of the stable releases that only the later files have, with its SIGs, read without the project's parser. */
function newPullRequests(names) {
  const sigsByPr = new Map();
  for (const name of names) {
    const before = sectionsOf(earlier(name));
    for (const [version, text] of sectionsOf(later(name))) {
      if (before.has(version) || version.includes("-")) continue;
      const labels = labelsOf(version);
      for (const [, pr, suffix = ""] of text
        .replace(/^\s*- NONE .*$/gim, "")
        .matchAll(/\(\[#(\d+)\]\(\S+\/pull\/\d+\), ?\[ ?@.*?\)\)(?: \[SIG (.*?)\])?/g)) {
        const sigs = [...suffix.toLowerCase().split(/, | and /), ...(labels[pr]?.sigs ?? [])].filter(Boolean);
        sigsByPr.set(Number(pr), [...(sigsByPr.get(Number(pr)) ?? []), ...sigs]);
      }
    }
  }
  return sigsByPr;
}

/** It lists only these minors: the other twenty would be parsed for nothing. */
function earlierMirror(minors) {
  const mirror = scratchFolder();
  cpSync(inCorpus("upstream"), mirror, { recursive: true });
  const put = (name, text) => {
    rmSync(join(mirror, CHANGELOG_FOLDER, name));
    writeFileSync(join(mirror, CHANGELOG_FOLDER, name), text);
  };
  const names = readdirSync(inCorpus("upstream-earlier"));
  for (const name of names) put(name, earlier(name));
  put("README.md", minors.map((minor) => `- [${minor}](./CHANGELOG-${minor}.md)\n`).join(""));
  return { mirror, names, put };
}

const whole = (lead) => [lead, ...lead.thread].map(({ markup }) => markup).join("\n");

describe.skipIf(!corpus)("a real release day (needs SIGWATCH_CORPUS)", { timeout: 400_000 }, () => {
  it("gives each channel its own complete digest, once", async () => {
    const { mirror, names, put } = earlierMirror(["1.24", "1.25", "1.28", "1.32"]);
    const { slack, env, start, settled, posts } = await stage(mirror);
    let bot = await start();
    expect((await slack.command("when was dockershim removed from the kubelet?")).reply.markup).toContain(
      "/pull/97252",
    );
    for (const [channel, words] of Object.entries({
      CNODE: "sig-node",
      CSTORAGE: "storage",
      CALERTS: "deprecations",
    })) {
      expect((await slack.command(`subscribe ${words}`, { channel })).text).toContain("Subscribed");
    }
    await settled(bot);
    expect(slack.posted.filter(({ metadata }) => metadata)).toEqual([]);

    for (const name of names) put(name, later(name));
    await settled(bot);

    const expected = newPullRequests(names);
    for (const [channel, sig] of [
      ["CNODE", "node"],
      ["CSTORAGE", "storage"],
    ]) {
      expect(posts(channel)).toHaveLength(1);
      const listed = prsIn(whole(posts(channel)[0]).replace(/.*(?= \(<https)/g, ""));
      const wanted = [...expected].filter(([, sigs]) => sigs.includes(sig)).map(([pr]) => pr);
      expect(wanted.length).toBeGreaterThan(50);
      expect(wanted.filter((pr) => !listed.includes(pr))).toEqual([]);
      expect(listed.filter((pr) => expected.get(pr)?.length > 0 && !wanted.includes(pr))).toEqual([]);
    }
    const linesWith = (pr) =>
      whole(posts("CNODE")[0])
        .split("\n")
        .filter((line) => line.includes(`/pull/${pr}|`));
    const backports = [...sectionsOf(later("CHANGELOG-1.25.md")).values()]
      .join("")
      .matchAll(/^- (.{60,}?) \(\[#(\d+)\].*\[SIG Node\]$/gm);
    const twins = [...backports].flatMap(([, text, pr]) => {
      const twin = later("CHANGELOG-1.24.md").split(`- ${text} ([#`)[1]?.match(/^\d+/)?.[0];
      return twin && twin !== pr && expected.has(Number(pr)) && expected.has(Number(twin))
        ? [[pr, twin]]
        : [];
    });
    expect(twins.length).toBeGreaterThan(1);
    for (const [pr, twin] of twins)
      expect(linesWith(pr)).toEqual([expect.stringContaining(`/pull/${twin}|`)]);
    expect(posts("CALERTS")).toHaveLength(1);
    expect(whole(posts("CALERTS")[0])).toContain("PodSecurityPolicy");

    const count = slack.posted.length;
    put(
      "CHANGELOG-1.28.md",
      later("CHANGELOG-1.28.md").replaceAll("Fix endpoints status", "Mend the endpoints status"),
    );
    await settled(bot);
    expect(await bot.stop("SIGTERM")).toBe(0);
    bot = await start();
    await settled(bot);
    expect(slack.posted).toHaveLength(count);
    expect((await run(["export", "--release", "1.28.12"], env)).stdout).toContain(
      "Mend the endpoints status",
    );
  });

  it("makes one digest of patches that land on three branches in three ticks", async () => {
    const { mirror, put } = earlierMirror(["1.24", "1.26", "1.28"]);
    const patches = ["1.24.3", "1.26.15", "1.28.2"];
    const upTo = (version, including) => {
      const name = `CHANGELOG-${version.replace(/\.\d+$/, "")}.md`;
      const sections = [...sectionsOf(later(name))];
      put(
        name,
        sections
          .slice(sections.findIndex(([other]) => other === version) + (including ? 0 : 1))
          .map(([, text]) => text)
          .join(""),
      );
    };
    for (const version of patches) upTo(version, false);
    const bot = await testBot({ mirror, digestWaitMinutes: 120 });
    await bot.say("subscribe all");
    for (const version of patches) {
      upTo(version, true);
      expect(await bot.tick(60 * MINUTE)).toEqual([]);
    }
    expect((await bot.tick(120 * MINUTE)).map(({ reply }) => reply.summary)).toEqual([
      expect.stringContaining("Kubernetes 1.28.2, 1.26.15, 1.24.3"),
    ]);
  });
});
