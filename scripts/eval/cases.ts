import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inputsAt } from "../../src/adapters/cli/inputs.js";
import { checkManifests, EXIT_CODES } from "../../src/features/check/check.js";
import { toJson } from "../../src/features/check/json.js";
import type { Catalog } from "../../src/model/catalog.js";

interface Case {
  file: string;
  target: string;
  exit: number | number[];
  /** Each stands in some finding. */
  mentions: string[];
  /** None is a finding's subject. */
  not: string[];
}

/** The corpus's reports of broken upgrades and their valid look-alikes. `wrong` names those that come out otherwise. */
export async function scoreCases(catalog: Catalog, corpusFolder: string, set: "uses" | "upgrades") {
  const folder = join(corpusFolder, "cases", set);
  const cases: Case[] = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));
  const wrong: string[] = [];
  for (const { file, target, exit, mentions, not } of cases) {
    const { verdict, findings } = toJson(
      await checkManifests(catalog, await inputsAt([join(folder, file)]), target),
    );
    const said = JSON.stringify(findings.map(({ file: _, ...finding }) => finding));
    const subjects = findings.flatMap(({ subject, owner }) => [subject, subject.replace(/^--/, ""), owner]);
    const isRight =
      [exit].flat().includes(EXIT_CODES[verdict]) &&
      mentions.every((words) => said.toLowerCase().includes(words.toLowerCase())) &&
      !not.some((name) => subjects.includes(name));
    if (!isRight) wrong.push(file);
  }
  return { cases: cases.length, wrong };
}
