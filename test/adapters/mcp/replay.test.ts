import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, inject, it } from "vitest";
import { CHECK_TARGETS, QUESTIONS, REPORTS } from "../../../scripts/replay/messages.js";
import { corpusCatalogs } from "../../support/catalog.js";
import { corpus, inCorpus } from "../../support/corpus.js";
import { run } from "../../support/process.js";
import { connect, type Mcp } from "./client.js";

describe.skipIf(!corpus)("on the recorded messages, it answers as the command line does", () => {
  const env = {
    DATABASE_URL: `file:${join(inject("runFolder"), "corpus.db")}`,
    SIGWATCH_MIRROR: inCorpus("upstream"),
  };
  const printed = async (args, input?) =>
    (await run([...args, "--json"], env, input)).stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  let mcp: Mcp;
  let answers = [];

  beforeAll(async () => {
    await corpusCatalogs();
    [mcp, answers] = await Promise.all([connect(env), printed(["ask"], QUESTIONS.join("\n"))]);
  });
  afterAll(() => mcp?.close());

  /** The parts of the questions that fit a pattern, each with the command line's answer. */
  function asked(pattern: RegExp) {
    const found = QUESTIONS.flatMap((question, position) => {
      const parts = pattern.exec(question)?.slice(1);
      return parts ? [{ parts, ...answers[position] }] : [];
    });
    expect(found.length).toBeGreaterThan(5);
    return found;
  }

  it("search_notes", async () => {
    for (const { parts, answered, verdict, results, text } of asked(/(.*)/)) {
      const result = await mcp.call("search_notes", { query: parts[0] });
      expect([parts, result.answered, result.verdict]).toEqual([parts, answered, verdict]);
      expect(text).toContain(result.text.split("\n")[0].replace(/^This page.*/, ""));
      const pages = result.page.count < 10 || result.continued.length > 0;
      const all = pages ? await mcp.pages("search_notes", { query: parts[0] }) : [result];
      expect(all.flatMap((page) => page.results).slice(0, 10)).toEqual(results);
      expect(Math.max(...all.map((page) => JSON.stringify(page).length))).toBeLessThan(60_000);
    }
  });

  it("feature_status", async () => {
    for (const { parts, verdict, text } of asked(/^can we use (.*) on (.*)\?$/)) {
      const result = await mcp.call("feature_status", { feature: parts[0], version: parts[1] });
      expect([result.verdict, result.text.split("\n")[0]]).toEqual([verdict, text.split("\n")[0]]);
    }
  });

  it("open_cves", async () => {
    for (const { parts, verdict } of asked(/^which CVEs affect (.*)\?$/)) {
      const pages = await mcp.pages("open_cves", { version: parts[0] });
      const affected = pages.flatMap(({ cves }) => cves.map(({ id }) => id));
      expect({ type: "cves", at: pages[0].at, moveTo: pages[0].moveTo, affected }).toEqual(verdict);
    }
  });

  it("support_dates", async () => {
    for (const { parts, verdict } of asked(/^when does (\S*) (?:reach end of life|end on (EKS))\?$/)) {
      const { answered, minor, provider, endOfLife } = await mcp.call("support_dates", {
        minor: parts[0],
        provider: parts[1],
      });
      expect(answered ? { type: "support", minor, provider, endOfLife } : null).toEqual(verdict);
    }
  });

  it("addon_support", async () => {
    const cases = [
      ["cert-manager", "1.12.3", "1.33"],
      ["istio", "1.24", "1.30"],
      ["cilium", "1.17", "1.25"],
    ];
    const questions = cases.map(([addon, version, target]) => `does ${addon} ${version} support ${target}?`);
    const expected = await printed(["ask"], questions.join("\n"));
    for (const [position, [addon, version, target]] of cases.entries()) {
      const result = await mcp.call("addon_support", { addon, version, target });
      expect({ type: "addon", ...result }).toMatchObject(expected[position].verdict);
      expect(expected[position].text).toContain(result.text);
    }
  });

  it("list_changes", async () => {
    for (const version of ["1.25", "1.31"]) {
      const { stdout } = await run(["start"], env, `digest node ${version}\n`);
      const pages = await mcp.pages("list_changes", { version, sig: "node" });
      const results = pages.flatMap((page) => page.results);
      expect(stdout).toContain(`SIG Node: ${results.length} changes`);
      const missing = results.filter(
        ({ prs }) => prs.length > 0 && !prs.some((pr) => stdout.includes(`#${pr}`)),
      );
      expect(missing).toEqual([]);
    }
  });

  it.each(REPORTS.filter((args) => args.length === 2))("plan_upgrade %s %s", async (from, to) => {
    const [{ items, steps, ...fields }] = await printed(["upgrade", from, to]);
    const pages = await mcp.pages("plan_upgrade", { from, to });
    expect(pages[0]).toMatchObject({ ...fields, steps: steps.map(({ entries, ...step }) => step) });
    expect(pages.flatMap((page) => page.items)).toEqual(items);
  });

  it.each(CHECK_TARGETS)("check_manifests at %s", async (target) => {
    const files = ["manifests", "uses"].flatMap((folder) =>
      readdirSync(inCorpus("cases", folder))
        .filter((file) => file !== "expected.json")
        .map((file) => inCorpus("cases", folder, file)),
    );
    const [{ findings, problems }] = await printed(["check", ...files, "--target", target]);
    const texts = (entries) => entries.map(({ file, ...entry }) => JSON.stringify(entry)).sort();
    expect(findings.length).toBeGreaterThan(5);
    for (const file of files) {
      const result = await mcp.call("check_manifests", { manifests: readFileSync(file, "utf8"), target });
      const own = (entries) => texts(entries.filter((entry) => entry.file === file));
      expect([file, texts(result.findings), texts(result.problems)]).toEqual([
        file,
        own(findings),
        own(problems),
      ]);
    }
  });
});
