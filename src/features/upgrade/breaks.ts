import { groupBy } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import { compareVersions, minorOf } from "../../model/versions.js";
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
import { judge } from "../check/check.js";
import { doubtsOf, howToTell } from "../cluster/wording.js";
import { blockerLines, blockersOn } from "./blockers.js";
import { itemSources, itemText } from "./checklist.js";
import type { Line } from "./hop.js";
import { audienceOf, audienceOfUse } from "./item.js";
import type { UpgradeReport } from "./report.js";
import { isProvidersJob, type Setup } from "./setup.js";

const MOST_DOUBTS = 2;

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
    ? howToTell(setup.cluster.name)
    : (setup.howToGive ?? "Name a cluster whose manifests you have sent with `cluster NAME uses`.");
  const found = lines.length > 0 ? "These APIs go:" : "No API is known to go.";
  return { lead: [paragraph(sentence(`What you use is not known. ${remedy} ${found}`))], lines };
}

function breaksHere(
  catalog: Catalog,
  report: UpgradeReport,
  setup: Setup,
  inventory: NonNullable<Setup["inventory"]>,
): Breaks {
  const uses = inventory.uses.filter((use) => !isProvidersJob(setup, audienceOfUse(use)));
  const lines = blockerLines(blockersOn(catalog, report, uses)).map((text, rank) => ({
    text,
    rank,
    items: [],
  }));
  const { problems } = judge(catalog, { ...inventory, uses }, minorOf(report.to));
  const doubts = doubtsOf(problems, MOST_DOUBTS);
  const read = `${counted(inventory.objects, "object")}${inventory.age ? ` (${inventory.age})` : ""}`;
  const verdict =
    lines.length > 0
      ? `${counted(lines.length, "thing")} to mend, found among ${read}.`
      : doubts.length > 0
        ? `Not all of ${read} could be judged.`
        : `Nothing is known to break in ${read}.`;
  const isNarrowed = uses.length < inventory.uses.length;
  const gaps = inventory.unseen.length > 0 && `The inventory has ${counted(inventory.unseen.length, "gap")}.`;
  const narrowing = isNarrowed && "The control plane's settings are the provider's, and were not judged.";
  return { lead: [paragraph(joined([bold(verdict), ...doubts, gaps, narrowing], " "))], lines };
}

export const breaksOf = (catalog: Catalog, report: UpgradeReport, setup: Setup): Breaks =>
  setup.inventory
    ? breaksHere(catalog, report, setup, setup.inventory)
    : breaksAnywhere(catalog, report, setup);
