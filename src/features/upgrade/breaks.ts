import type { Assessment } from "../../assessment/assess.js";
import { coverageCaveat } from "../../assessment/coverage.js";
import { mayBreak } from "../../assessment/finding.js";
import { blockerCount, bySubject, problemSentences } from "../../assessment/wording.js";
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
import { audienceOf } from "./item.js";
import type { UpgradeReport } from "./report.js";
import type { Runbook, Step } from "./runbook.js";
import { isProvidersJob, type Setup } from "./setup.js";
import { findingLines, type Line } from "./step-lines.js";

const MOST_PROBLEMS = 2;

/** A runbook's first part: a verdict, and a line for each thing that breaks and stands under no hop. */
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
    .map((item) => ({
      text: rich(
        bold(`Before ${item.hop}:`),
        " ",
        itemText(catalog, item),
        cited(itemSources(catalog, item)),
      ),
      rank: 0,
      items: [item],
    }));
  const names = [...groupBy(alphas, ({ removals }) => removals[0].subject.name)].map(([name, [{ hop }]]) =>
    rich(code(name), ` (${hop})`),
  );
  if (names.length > 0)
    lines.push({
      text: rich(bold("Alpha, if enabled:"), " ", joined(names, ", "), "."),
      rank: 1,
      items: alphas,
    });
  const remedy = setup.cluster
    ? howToSendInventory(setup.cluster)
    : (setup.howToGive ?? "Name a cluster whose manifests you have sent with `cluster NAME uses`.");
  const found = lines.length > 0 ? "These APIs are removed:" : "No API is known to be removed.";
  return { lead: [paragraph(sentence(`What you use is not known. ${remedy} ${found}`))], lines };
}

/** "Due: 2 blockers and 1 risk before 1.30; 1 blocker before 1.31." */
function dueSentence(steps: readonly Step[]): string | false {
  const due = steps.flatMap(({ hop, findings }) => {
    const blockers = blockerCount(findings);
    const risks = bySubject(findings).length - blockers;
    const parts = [blockers > 0 && counted(blockers, "blocker"), risks > 0 && counted(risks, "risk")];
    return findings.length > 0 ? `${parts.filter(Boolean).join(" and ")} before ${hop}` : [];
  });
  return steps.length > 1 && due.length > 0 && `Due: ${due.join("; ")}.`;
}

function breaksHere(assessment: Assessment, { setup, presentFindings, steps }: Runbook): Breaks {
  const age = setup.inventory?.age;
  const { findings, problems, warnings, objects, unseen, coverage, target } = assessment;
  const read = `${counted(objects, "object")}${age ? ` (${age})` : ""}`;
  const verdict = {
    removed: `${counted(blockerCount(findings), "blocker")} in ${read}.`,
    unjudged: `The check of ${read} is incomplete.`,
    clear: findings.some(mayBreak)
      ? `No blocker is known in ${read}, but some are at risk.`
      : `Nothing is known to break in ${read}.`,
  }[assessment.verdict];
  const remarks = [
    dueSentence(steps),
    ...problemSentences(problems, MOST_PROBLEMS),
    unseen.length > 0 && `The inventory has ${counted(unseen.length, "gap")}.`,
    ...warnings,
  ];
  return {
    lead: [
      paragraph(
        joined([bold(verdict + coverageCaveat(coverage, target, assessment.usedTypes)), ...remarks], " "),
      ),
    ],
    lines: findingLines(presentFindings),
  };
}

export const breaksOf = (catalog: Catalog, runbook: Runbook): Breaks =>
  runbook.report.assessment
    ? breaksHere(runbook.report.assessment, runbook)
    : breaksAnywhere(catalog, runbook.report, runbook.setup);
