import { groupBy } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import { compareVersions, minorOf } from "../../model/versions.js";
import { visibleLength } from "../../reply/length.js";
import {
  aside,
  type Block,
  bold,
  code,
  counted,
  heading,
  joined,
  list,
  paragraph,
  type Reply,
  type Rich,
  rich,
  sentence,
} from "../../reply/reply.js";
import { judge } from "../check/check.js";
import { howToTell, versionOf } from "../cluster/wording.js";
import { supportSentence } from "../support/reply.js";
import { blockerLines, blockersOn } from "./blockers.js";
import { checklistOf, cited, counts, itemSources, itemText, titleOf } from "./checklist.js";
import { hopLines, type Line } from "./hop.js";
import { audienceOf, audienceOfUse, type UpgradeItem } from "./item.js";
import { landings } from "./landing.js";
import type { UpgradeReport } from "./report.js";
import { isProvidersJob, type Setup } from "./setup.js";

export interface View {
  now: number;
  /** A sentence on how to see what is left out. Without one, all of it follows in the thread. */
  wayToAll?: string;
}

/** In visible characters: 8,000 for four minors. */
const ROOM_PER_HOP = 2_000;
const LEAST_ROOM = 6_000;
const ROOM_FOR_COUNTS = 480;
/** So that many blockers leave room for the hops. */
const SHARE_OF_BLOCKERS = 0.55;
const MOST_DOUBTS = 2;

const lengthOf = (text: Rich) => visibleLength([paragraph(text)]);
const sum = (lengths: number[]) => lengths.reduce((total, length) => total + length, 0);

/** The lines that fit, by rank. Within a rank the lists take turns, so that the last hop is not starved. */
function fitted(lists: readonly Line[][], room: number): Set<Line> {
  const turns = lists.flatMap((lines) =>
    lines.map((line) => ({ line, turn: lines.filter(({ rank }) => rank === line.rank).indexOf(line) })),
  );
  let left = room;
  const kept = turns
    .sort((a, b) => a.line.rank - b.line.rank || a.turn - b.turn)
    .filter(({ line }) => {
      const fits = lengthOf(line.text) <= left;
      if (fits) left -= lengthOf(line.text);
      return fits;
    });
  return new Set(kept.map(({ line }) => line));
}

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
    : "Name a cluster, or give manifests with `--against`.";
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
  const doubts = [...new Set(problems.map(({ message }) => message))].slice(0, MOST_DOUBTS);
  const read = `${counted(inventory.objects, "object")}${inventory.age ? ` (${inventory.age})` : ""}`;
  const verdict =
    lines.length > 0
      ? `${counted(lines.length, "thing")} to mend, found among ${read}.`
      : doubts.length > 0
        ? `Not all of ${read} could be judged.`
        : `Nothing is known to break in ${read}.`;
  const isNarrowed = uses.length < inventory.uses.length;
  const gaps = inventory.unseen.length > 0 && `The inventory has ${counted(inventory.unseen.length, "gap")}.`;
  return {
    lead: [
      paragraph(
        joined(
          [
            bold(verdict),
            ...doubts.map(sentence),
            gaps,
            isNarrowed && "The control plane's settings are the provider's, and were not judged.",
          ],
          " ",
        ),
      ),
    ],
    lines,
  };
}

function supportLines(
  catalog: Catalog,
  { from, to }: UpgradeReport,
  { cluster, provider }: Setup,
  now: number,
): Rich[] {
  const minors = new Set([minorOf(from), minorOf(to)]);
  return [
    ...(cluster?.endOfLife ? [rich(`${cluster.name} has its own end of life: ${cluster.endOfLife}.`)] : []),
    ...[...minors].map((minor) => supportSentence(catalog, minor, now, provider)),
  ];
}

function leftOut(untold: readonly UpgradeItem[], setup: Setup, way: string): Block[] {
  const providers = untold.filter((item) => isProvidersJob(setup, audienceOf(item)));
  const others = untold.filter((item) => !providers.includes(item));
  const parts = [
    others.length > 0 && counts(others),
    providers.length > 0 &&
      `${counted(providers.length, "item")} that ${setup.provider?.toUpperCase()} takes care of`,
  ];
  return untold.length > 0 ? [paragraph("Left out: ", joined(parts, "; "), ". ", sentence(way))] : [];
}

/** A plan to follow: what breaks and by when, each hop, and the support dates. */
export function runbookOf(
  catalog: Catalog,
  report: UpgradeReport,
  setup: Setup,
  { now, wayToAll }: View,
): Reply {
  const { from, hops, items, warnings } = report;
  const { cluster, provider, inventory } = setup;
  const title = `${titleOf(catalog, report)}${provider ? ` on ${provider.toUpperCase()}` : ""}`;
  const way = joined(
    [
      cluster && `${cluster.name} runs ${versionOf(cluster)}.`,
      hops.length > 1 && `One minor at a time: ${[from, ...hops].join(" → ")}.`,
    ],
    " ",
  );
  const breaks = inventory
    ? breaksHere(catalog, report, setup, inventory)
    : breaksAnywhere(catalog, report, setup);
  const opening = [
    heading(title),
    ...(way.length > 0 ? [paragraph(way)] : []),
    heading("What breaks"),
    ...breaks.lead,
  ];
  const steps = landings(catalog, report, setup).map((landing, position) => {
    const hop = hops[position] as string;
    const lines = hopLines(
      catalog,
      items.filter((item) => item.hop === hop),
      setup,
    );
    return { lead: [heading(`To ${hop}`), paragraph(landing)], lines };
  });
  const closing = [
    heading("Support and the rest"),
    ...supportLines(catalog, report, setup, now).map((line) => paragraph(line)),
  ];
  const remarks = warnings.length > 0 ? [aside(sentence(warnings.join(" ")))] : [];

  const fixed = [...opening, ...steps.flatMap(({ lead }) => lead), ...closing, ...remarks];
  const room = Math.max(LEAST_ROOM, hops.length * ROOM_PER_HOP) - visibleLength(fixed) - ROOM_FOR_COUNTS;
  const blockers = [...fitted([breaks.lines], room * SHARE_OF_BLOCKERS)];
  const kept = new Set([
    ...blockers,
    ...fitted(
      steps.map(({ lines }) => lines),
      room - sum(blockers.map(({ text }) => lengthOf(text))),
    ),
  ]);
  const listOf = (lines: readonly Line[]) => (lines.length > 0 ? [list(lines.map(({ text }) => text))] : []);
  const shown = (lines: readonly Line[]) => listOf(lines.filter((line) => kept.has(line)));
  const unshown = breaks.lines.filter((line) => !kept.has(line));
  const told = new Set([...kept].flatMap((line) => line.items));
  const howToSee = wayToAll ?? "The whole checklist follows.";

  const moreBlockers =
    inventory && unshown.length > 0 ? [heading("What else breaks"), ...listOf(unshown)] : [];
  return {
    summary: `${title}: ${inventory ? `${counted(breaks.lines.length, "thing")} to mend` : counts(items)}`,
    blocks: [
      ...opening,
      ...shown(breaks.lines),
      ...(unshown.length > 0
        ? [paragraph(bold(`${unshown.length} more did not fit.`), " ", sentence(howToSee))]
        : []),
      ...steps.flatMap(({ lead, lines }) => [...lead, ...shown(lines)]),
      ...closing,
      ...leftOut(
        items.filter((item) => !told.has(item)),
        setup,
        howToSee,
      ),
      ...remarks,
    ],
    thread: wayToAll ? undefined : [...moreBlockers, ...checklistOf(catalog, report)],
  };
}
