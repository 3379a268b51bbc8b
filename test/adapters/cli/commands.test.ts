import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { sampleFolder } from "../../../src/server/sample.js";
import { sampleCopy, scratchFolder } from "../../support/bot.js";
import { CHANGELOG_FOLDER, corpus, inCorpus } from "../../support/corpus.js";
import { freshDatabase } from "../../support/database.js";
import { run } from "../../support/process.js";
import { startSlack } from "../../support/slack/index.js";
import { CVE_FEED, serveMirror, Upstream } from "../../support/upstream.js";

const settingsFor = async (mirror = sampleFolder("mirror")) => ({
  SIGWATCH_MIRROR: mirror,
  DATABASE_URL: await freshDatabase(scratchFolder(), onTestFinished),
});
const jsonLines = ({ stdout }) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

describe("sync, ask and export", () => {
  it("work together, and `ask` takes a flag or lines of stdin", async () => {
    const env = await settingsFor();
    expect(await run(["ask", "dockershim"], env)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("sigwatch sync"),
    });
    expect(await run(["sync"], env)).toMatchObject({ code: 0, stderr: "" });

    const input = `\uFEFFwhen was dockershim removed\r\nlunch at the noodle bar?\r\n${"x".repeat(10_001)}\r\n`;
    const [found, chatter, tooLong] = jsonLines(await run(["ask", "--json"], env, input));
    expect(found).toMatchObject({
      answered: true,
      text: expect.stringContaining("1.24"),
      ms: expect.any(Number),
    });
    expect(found.results[0]).toMatchObject({
      prs: [97252],
      versions: ["1.24.0"],
      sigs: expect.arrayContaining(["node"]),
    });
    expect([chatter.answered, tooLong.answered, tooLong.text]).toEqual([
      false,
      false,
      expect.stringContaining("10,000"),
    ]);
    expect(await run(["ask", "--no-such-flag", "removed?"], env)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("--no-such-flag"),
    });

    const notes = jsonLines(await run(["export", "--release", "v1.24.0"], env));
    expect(notes.every(({ project, version }) => project === "kubernetes" && version === "1.24.0")).toBe(
      true,
    );
    expect(notes.find(({ prs }) => prs.includes(97252))).toMatchObject({
      actionRequired: true,
      alerts: expect.arrayContaining(["removal"]),
    });
  });

  it("warn of a missing side source, and fail on missing notes", async () => {
    const mirror = sampleCopy();
    const env = await settingsFor(mirror);
    rmSync(join(mirror, CVE_FEED));
    expect(await run(["sync"], env)).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/^warning: kubernetes: CVE feed: /),
    });
    rmSync(join(mirror, CHANGELOG_FOLDER, "CHANGELOG-1.24.md"));
    expect(await run(["sync"], env)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("error: kubernetes: CHANGELOG-1.24.md"),
    });
  });

  it("read a .env saved with a BOM and CRLF", async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, ".env"), "\uFEFFDATABASE_URL=file:from-env.db\r\nSLACK_BOT_TOKEN=\r\n");
    expect((await run(["sync"], { SIGWATCH_MIRROR: sampleFolder("mirror") }, "", folder)).code).toBe(0);
    expect(existsSync(join(folder, "from-env.db"))).toBe(true);
  });
});

it("check and upgrade take their arguments and end with the documented codes", async () => {
  const env = await settingsFor();
  await run(["sync"], env);
  const manifest = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: sweep}\n";
  const codes = [];
  for (const target of [["--target", "1.24"], ["--target", "1.27+"], ["--target", "soon"], []]) {
    codes.push((await run(["check", "-", ...target], env, manifest)).code);
  }
  expect(codes).toEqual([0, 1, 2, 2]);
  expect(jsonLines(await run(["upgrade", "1.24", "1.25", "--json"], env))[0].items[0]).toMatchObject({
    hop: "1.25",
  });
});

describe("the terminal", () => {
  it("prints a digest that fell due since the last run", async () => {
    const upstream = new Upstream(scratchFolder());
    const env = { ...(await settingsFor(upstream.folder)), SIGWATCH_DIGEST_WAIT_MINUTES: "0" };
    expect((await run(["start"], env, "subscribe node\n")).stdout).toContain("Subscribed");
    upstream.release("1.42.1", [{ pr: 5, text: "Probes no longer leak \u001B[2Jsockets.", sigs: ["Node"] }]);
    const { code, stdout } = await run(["start"], env, "");
    expect([code, stdout]).toEqual([0, expect.stringContaining("SIG Node: 1 change in Kubernetes 1.42.1")]);
    expect(stdout).not.toContain("\u001B");
    expect((await run(["start"], env, "")).stdout).toBe("");
  });

  it("falls back on the labelled sample when offline, and stores none of it", async () => {
    const env = await settingsFor("http://127.0.0.1:1234");
    const { code, stdout, stderr } = await run(
      ["start"],
      env,
      "when was dockershim removed?\ncheck 1.25 ```\napiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: nightly}\n```\n",
    );
    expect([code, stderr]).toEqual([
      0,
      expect.stringMatching(/Cannot reach 127\.0\.0\.1[\s\S]*built-in sample/),
    ]);
    expect(stdout).toMatch(/^\[Sample data[\s\S]*#97252[\s\S]*\[Sample data[\s\S]*nightly/);
    expect((await run(["export"], env)).stdout).toBe("");
  });

  it("demonstrates verdicts, a release day that opens with what is used, a digest and a runbook", async () => {
    const { code, stdout } = await run(["demo"], {});
    expect(code).toBe(0);
    expect(stdout.split(/^(?=k8s> |Release day)/m)).toEqual(
      [
        /Sample data/,
        /prod: 1.30.2 on EKS, past its end of standard support/,
        /Yes. `SidecarContainers` is beta and on by default on prod/,
        /Affected: prod .* move to 1.30.3/,
        /not ready for 1.31.*`shop\/photo-store`/s,
        /Subscribed/,
        /^.*\n+Kubernetes 1.34.0: 2 things used here.*\n+• prod: ValidatingAdmissionPolicy `require-owner`[\s\S]*SIG Storage: 1 change/,
        /Before 1.31: Deployment `shop\/photo-store`/,
      ].map((scene) => expect.stringMatching(scene)),
    );
  });
});

it("writes a mirror from which a second installation reads the same", async () => {
  const server = await serveMirror(sampleFolder("mirror"));
  onTestFinished(server.stop);
  const online = await settingsFor(server.url);
  const offline = await settingsFor(join(scratchFolder(), "mirror"));
  expect((await run(["mirror", offline.SIGWATCH_MIRROR], online)).code).toBe(0);
  const exports = [];
  for (const env of [online, offline]) {
    expect(await run(["sync"], env)).toMatchObject({ code: 0, stderr: "" });
    exports.push((await run(["export"], env)).stdout);
  }
  expect(exports[1]).toMatch(/dockershim/i);
  expect(exports[1]).toBe(exports[0]);
});

it("doctor checks everything, and gives a remedy for each failure", async () => {
  const slack = await startSlack();
  onTestFinished(() => slack.stop());
  const env = { ...(await settingsFor()), ...slack.env };
  expect(await run(["doctor"], env)).toMatchObject({ code: 0, stdout: expect.not.stringContaining("FAIL") });

  slack.scopes.delete("chat:write");
  const { code, stdout } = await run(["doctor"], {
    ...env,
    DATABASE_URL: "mysql://x",
    SIGWATCH_MIRROR: scratchFolder(),
  });
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /FAIL .*chat:write[\s\S]*FAIL +Database: DATABASE_URL must be[\s\S]*FAIL +kubernetes.*Check the path/,
  );
});

describe.skipIf(!corpus)("export on the whole mirror (needs SIGWATCH_CORPUS)", () => {
  it("has the SIGs and action-required marks of upstream's JSON on x.y.0 notes", async () => {
    const env = await settingsFor(inCorpus("upstream"));
    expect(await run(["sync"], env)).toMatchObject({ code: 0, stderr: "" });
    const checks = jsonLines(await run(["export"], env)).flatMap((note) => {
      const path = inCorpus(`upstream/dl.k8s.io/release/v${note.version}/release-notes.json`);
      return /\.0$/.test(note.version) && !note.version.includes("-") && existsSync(path)
        ? { note, path }
        : [];
    });
    const labels = new Map(
      [...new Set(checks.map(({ path }) => path))].map((path) => [
        path,
        JSON.parse(readFileSync(path, "utf8")),
      ]),
    );
    const pairs = checks.flatMap(({ note, path }) =>
      note.prs.flatMap((pr) => (labels.get(path)[pr] ? { note, label: labels.get(path)[pr] } : [])),
    );
    const withSigs = pairs.filter(({ label }) => label.sigs?.length > 0);
    const urgent = pairs.filter(({ label }) => label.action_required);
    expect([withSigs.length > 4000, urgent.length > 80]).toEqual([true, true]);
    expect(withSigs.filter(({ note, label }) => !label.sigs.every((sig) => note.sigs.includes(sig)))).toEqual(
      [],
    );
    expect(urgent.filter(({ note }) => !note.actionRequired)).toEqual([]);
  });
});
