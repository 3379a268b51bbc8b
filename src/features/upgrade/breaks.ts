import type { Assessment } from "../../assessment/assess.js";
import { coverageCaveat } from "../../assessment/coverage.js";
import { type Finding, isBlocker, mayBreak } from "../../assessment/finding.js";
import { blockerCount, bySubject, problemSentences, subjectLine } from "../../assessment/wording.js";
import { groupBy } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import { compareVersions } from "../../model/versions.js";
import { howToSendInventory } from "../../reply/inventory.js";
import {
  type Block,
  bold,
  cited,
  code,
  counted,
  joined,
  paragraph,
  rich,
  sentence,
} from "../../reply/reply.js";
import { itemSources, itemText } from "./checklist.js";
import type { Line } from "./hop.js";
import { audienceOf } from "./item.js";
import type { UpgradeReport } from "./report.js";
import { isProvidersJob, type Setup } from "./setup.js";

const MOST_PROBLEMS = 2;

/** A runbook's first part: a verdict, and a line for each thing that breaks. */
interface Breaks {
  lead: Block[];
  lines: Line[];
}

function breaksAnywhere(catalog: Catalog, { items }: UpgradeReport, setup: Setup): Breaks {
  const apis = items
    .flatMap((item) => (item.category === "removed-api" && "removals" in item ? item : []))
    .filter((item) => !isProvidersJob(setup, audienceOf(item)))
    .sort((a, b) => compareVersions(a.hop, b.hop));
  // Few clusters serve an alpha API, so those share a line.
  const alphas = apis.filter(({ removals }) =>
    removals.every(({ subject }) => subject.name.includes("alpha")),
  );
  const lines = apis
    .filter((item) => !alphas.includes(item))
    .map((item, rank) => ({
      text: rich(
        bold(`Before ${item.hop}:`),
        " ",
        itemText(catalog, item),
        cited(itemSources(catalog, item)),
      ),
      rank,
      items: [item],
    }));
  const names = [...groupBy(alphas, ({ removals }) => removals[0].subject.name)].map(([name, [{ hop }]]) =>
    rich(code(name), ` (${hop})`),
  );
  if (names.length > 0)
    lines.push({
      text: rich(bold("Alpha, if enabled:"), " ", joined(names, ", "), "."),
      rank: lines.length,
      items: alphas,
    });
  const remedy = setup.cluster
    ? howToSendInventory(setup.cluster.name)
    : (setup.howToGive ?? "Name a cluster whose manifests you have sent with `cluster NAME uses`.");
  const found = lines.length > 0 ? "These APIs are removed:" : "No API is known to be removed.";
  return { lead: [paragraph(sentence(`What you use is not known. ${remedy} ${found}`))], lines };
}

function deadlineOf(finding: Finding): string {
  if (!isBlocker(finding)) return "At risk:";
  if (finding.availableIn) return "Too new:";
  return finding.hop ? `Before ${finding.hop}:` : "Already:";
}

function breaksHere(assessment: Assessment, { age }: NonNullable<Setup["inventory"]>): Breaks {
  const { findings, problems, warnings, objects, unseen, coverage, target } = assessment;
  const lines = bySubject(inHopOrder(findings)).map((alike, rank) => ({
    text: rich(bold(deadlineOf(alike[0])), " ", subjectLine(alike)),
    rank,
    items: [],
  }));
  const read = `${counted(objects, "object")}${age ? ` (${age})` : ""}`;
  const verdict = {
    removed: `${counted(blockerCount(findings), "blocker")} in ${read}.`,
    unjudged: `The check of ${read} is incomplete.`,
    clear:
      lines.length > 0
        ? `No blocker is known in ${read}, but some are at risk.`
        : `Nothing is known to break in ${read}.`,
  }[assessment.verdict];
  const remarks = [
    ...problemSentences(problems, MOST_PROBLEMS),
    unseen.length > 0 && `The inventory has ${counted(unseen.length, "gap")}.`,
    ...warnings,
  ];
  return {
    lead: [paragraph(joined([bold(verdict + coverageCaveat(coverage, target)), ...remarks], " "))],
    lines,
  };
}

/** What may break, in the order in which to fix it. */
export const inHopOrder = (findings: readonly Finding[]) =>
  findings
    .filter(mayBreak)
    .sort(
      (a, b) =>
        Number(isBlocker(b)) - Number(isBlocker(a)) || compareVersions(a.hop ?? "0.0", b.hop ?? "0.0"),
    );

export const breaksOf = (catalog: Catalog, report: UpgradeReport, setup: Setup): Breaks =>
  setup.inventory && report.assessment
    ? breaksHere(report.assessment, setup.inventory)
    : breaksAnywhere(catalog, report, setup);
