import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { scoreCases } from "../../../scripts/eval/cases.js";
import { scoreRefusals } from "../../../scripts/eval/refusals.js";
import { runCheck } from "../../../src/adapters/cli/check.js";
import { corpusCatalog } from "../../support/catalog.js";
import { run } from "../../support/command.js";
import { corpus, inCorpus } from "../../support/corpus.js";
import { catalog } from "./history.js";

it("checks a folder, passing over other YAML unless it is named", async () => {
  const folder = mkdtempSync(join(tmpdir(), "sigwatch-check-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "values.yaml"), "replicas: 2");
  writeFileSync(join(folder, "job.YML"), "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: sweep}");
  writeFileSync(join(folder, "nginx.conf"), "server { listen 80; } }");
  writeFileSync(join(folder, "node.env"), "KUBELET_ARGS=--loud-drain");
  const check = (path: string, target: string) =>
    run(() => runCheck(catalog, [path], { target, json: true }));

  const { exit, output } = await check(folder, "1.25");
  expect(exit).toBe(1);
  expect(JSON.parse(output).findings).toMatchObject([
    { file: join(folder, "job.YML"), line: 1, name: "sweep", removedIn: "1.25", replacement: "batch/v1" },
  ]);
  expect(JSON.parse((await check(folder, "1.31")).output).findings[1]).toMatchObject({
    subject: "--loud-drain",
  });
  expect((await check(folder, "1.24")).exit).toBe(0);
  expect((await check(join(folder, "values.yaml"), "1.24")).exit).toBe(2);
  expect((await check(join(folder, "absent.yaml"), "1.24")).exit).toBe(2);
});

describe.skipIf(!corpus)("on the corpus", { timeout: 120_000 }, () => {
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

  it.each(["uses", "upgrades"])(
    "gives the expected result for every reported breakage and look-alike in %s",
    async (set) => {
      const { cases, wrong } = await scoreCases(await corpusCatalog(), inCorpus(), set);
      expect([cases > 20, wrong]).toEqual([true, []]);
    },
  );

  it("foresees what the real binaries refuse, and passes what they accept", async () => {
    const { refusals, missed, falseAlarms } = await scoreRefusals(await corpusCatalog());
    expect(1 - missed.length / refusals.length).toBeGreaterThanOrEqual(0.98);
    expect(falseAlarms.length).toBeLessThanOrEqual(5);
  });
});
