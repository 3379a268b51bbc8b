import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { runCheck } from "../../../src/adapters/cli/check.js";
import { runUpgrade } from "../../../src/adapters/cli/upgrade.js";
import { storyFor } from "../../../src/features/answer/story.js";
import { checkManifests } from "../../../src/features/check/check.js";
import { corpusCatalog } from "../../support/catalog.js";
import { corpus, inCorpus } from "../../support/corpus.js";
import { catalog, NOW } from "../../support/lifecycle-catalog.js";

async function run(command: () => unknown) {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  try {
    await command();
    return { exit: process.exitCode ?? 0, output: String(log.mock.calls[0]?.[0]) };
  } finally {
    log.mockRestore();
    process.exitCode = undefined;
  }
}

it("checks a folder, passing over other YAML unless it is named", async () => {
  const folder = mkdtempSync(join(tmpdir(), "sigwatch-check-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "values.yaml"), "replicas: 2");
  writeFileSync(join(folder, "job.YML"), "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: sweep}");
  const check = (path: string, target: string) =>
    run(() => runCheck(catalog, [path], { target, json: true }));

  const { exit, output } = await check(folder, "1.25");
  expect(exit).toBe(1);
  expect(JSON.parse(output).findings).toMatchObject([
    { file: join(folder, "job.YML"), line: 1, name: "sweep", removedIn: "1.25", replacement: "batch/v1" },
  ]);
  expect((await check(folder, "1.24")).exit).toBe(0);
  expect((await check(join(folder, "values.yaml"), "1.24")).exit).toBe(2);
  expect((await check(join(folder, "absent.yaml"), "1.24")).exit).toBe(2);
});

it("prints an upgrade as Markdown with links, narrowed by SIG", async () => {
  const { output } = await run(() => runUpgrade(catalog, "1.23", "1.25", { sig: ["node"] }));
  expect(output).toContain("- **1.24** The old runtime plugin was removed. ([#4](");
  expect(output).not.toContain("drain_wait_seconds");
});

describe.skipIf(!corpus)("on the corpus", () => {
  const items = async (from: string, to: string): Promise<{ text: string; prs: number[] }[]> =>
    JSON.parse((await run(async () => runUpgrade(await corpusCatalog(), from, to, { json: true }))).output)
      .items;

  it.each([
    ["1.23", "1.25", [/dockershim/, /PodSecurityPolicy/, /batch\/v1beta1 CronJob/]],
    ["1.32", "1.34", [/resource.k8s.io\/v1alpha3/, /--cloud-config/, /Static pods/]],
  ])("starts %s to %s with what breaks, and repeats no note", async (from, to, wanted) => {
    const all = await items(from, to);
    const first = all.slice(0, 15).map(({ text }) => text);
    for (const pattern of wanted) expect(first).toContainEqual(expect.stringMatching(pattern));
    expect(new Set(all.map(({ text }) => text)).size).toBe(all.length);
  });

  it("gives every API in the guide the guide's version, in a check and in an answer", async () => {
    const real = await corpusCatalog();
    const rows = real.facts.apiRows?.filter(({ table }) => table === "guide") ?? [];
    expect(rows).toHaveLength(50);
    for (const { apiVersion, kind, removedIn = "" } of rows) {
      const read = async () => Buffer.from(JSON.stringify({ apiVersion, kind }));
      const { findings } = await checkManifests(real, [{ name: kind, read }], removedIn);
      expect(findings).toMatchObject([{ status: "removed", api: { removed: { version: removedIn } } }]);
      for (const question of [
        `when was ${apiVersion} ${kind} removed?`,
        `${kind} ${apiVersion}`.toLowerCase(),
      ]) {
        expect(storyFor(real, question, NOW)?.summary).toContain(`removed in ${removedIn} (migration guide)`);
      }
    }
  });

  it("gives the expected result for every sample manifest", async () => {
    const cases = JSON.parse(readFileSync(inCorpus("cases/manifests/expected.json"), "utf8"));
    for (const { file, target, exit, findings } of cases) {
      const result = await run(async () =>
        runCheck(await corpusCatalog(), [inCorpus("cases/manifests", file)], { target, json: true }),
      );
      expect([exit].flat()).toContain(result.exit);
      if (findings) expect(JSON.parse(result.output).findings).toMatchObject(findings);
    }
  });

  it("has no story for an unanswerable message", async () => {
    const real = await corpusCatalog();
    const lines = readFileSync(inCorpus("eval/unanswerable.jsonl"), "utf8").trim().split("\n");
    expect(lines.filter((line) => storyFor(real, JSON.parse(line).q, NOW))).toEqual([]);
  });
});
