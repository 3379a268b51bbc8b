import { blockerSummary } from "../../assessment/wording.js";
import type { Catalog } from "../../model/catalog.js";
import { minorOf } from "../../model/versions.js";
import { versionOf } from "../../reply/inventory.js";
import { Room, visibleLength } from "../../reply/length.js";
import {
  type Block,
  bold,
  counted,
  footnote,
  heading,
  joined,
  list,
  paragraph,
  type Reply,
  type Rich,
  rich,
  sentence,
  stacked,
} from "../../reply/reply.js";
import { supportSentence } from "../../reply/support.js";
import { breaksOf } from "./breaks.js";
import { checklistOf, counts, titleOf } from "./checklist.js";
import { audienceOf, type UpgradeItem } from "./item.js";
import type { UpgradeReport } from "./report.js";
import type { Runbook } from "./runbook.js";
import { isProvidersJob, type Setup } from "./setup.js";
import { entryLines, findingLines, type Line, stepLead } from "./step-lines.js";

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

const asParagraph = ({ text }: Line) => paragraph(text);

/** The lines that fit, by rank. Within a rank the lists take turns, so that the last hop is not starved. */
function fitted(lists: readonly Line[][], room: Room): Line[] {
  return lists
    .flatMap((lines) =>
      lines.map((line) => ({ line, turn: lines.filter(({ rank }) => rank === line.rank).indexOf(line) })),
    )
    .sort((a, b) => a.line.rank - b.line.rank || a.turn - b.turn)
    .map(({ line }) => line)
    .filter((line) => room.admits([asParagraph(line)]));
}

function keptLines(breaks: Line[][], hops: Line[][], fixed: readonly Block[]): Set<Line> {
  const room = Math.max(LEAST_ROOM, hops.length * ROOM_PER_HOP);
  const length = room - visibleLength(fixed) - ROOM_FOR_COUNTS;
  const blockers = fitted(breaks, new Room(length * SHARE_OF_BLOCKERS));
  return new Set([...blockers, ...fitted(hops, new Room(length - visibleLength(blockers.map(asParagraph))))]);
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

function leftOut(omitted: readonly UpgradeItem[], setup: Setup, way: string): Block[] {
  const providers = omitted.filter((item) => isProvidersJob(setup, audienceOf(item)));
  const others = omitted.filter((item) => !providers.includes(item));
  const parts = [
    others.length > 0 && counts(others),
    providers.length > 0 &&
      `${counted(providers.length, "item")} that ${setup.provider?.toUpperCase()} takes care of`,
  ];
  return omitted.length > 0 ? [paragraph("Left out: ", joined(parts, "; "), ". ", sentence(way))] : [];
}

/** What breaks, each hop, and the support dates. */
export function runbookReply(catalog: Catalog, runbook: Runbook, { now, wayToAll }: View): Reply {
  const { report, setup } = runbook;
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
  const breaks = breaksOf(catalog, runbook);
  const opening = stacked(heading(title), paragraph(way), heading("What breaks"), breaks.lead);
  const steps = runbook.steps.map((step) => ({
    lead: [heading(`To ${step.hop}`), paragraph(stepLead(step, runbook))],
    due: findingLines(step.findings),
    lines: entryLines(catalog, step.entries),
  }));
  const breaking = [breaks.lines, ...steps.map(({ due }) => due)];
  const closing = [
    heading("Support"),
    ...supportLines(catalog, report, setup, now).map((line) => paragraph(line)),
  ];
  const remarks = footnote(sentence(warnings.join(" ")));

  const fixed = stacked(opening, ...steps.map(({ lead }) => lead), closing, remarks);
  const kept = keptLines(
    breaking,
    steps.map(({ lines }) => lines),
    fixed,
  );
  const listOf = (lines: readonly Line[]) => list(lines.map(({ text }) => text));
  const shown = (lines: readonly Line[]) => listOf(lines.filter((line) => kept.has(line)));
  const unshown = breaking.flat().filter((line) => !kept.has(line));
  const listed = new Set([...kept].flatMap((line) => line.items));
  const omitted = items.filter((item) => !listed.has(item));
  const howToSee = wayToAll ?? "The whole checklist follows.";

  const moreBlockers = inventory && unshown.length > 0 && [heading("What else breaks"), listOf(unshown)];
  return {
    summary: `${title}: ${report.assessment ? blockerSummary(report.assessment) : counts(items)}`,
    blocks: stacked(
      opening,
      shown(breaks.lines),
      unshown.length > 0 && paragraph(bold(`${unshown.length} more did not fit.`), " ", sentence(howToSee)),
      steps.flatMap(({ lead, due, lines }) => [...lead, shown([...due, ...lines])]),
      closing,
      leftOut(omitted, setup, howToSee),
      remarks,
    ),
    thread: wayToAll ? undefined : stacked(moreBlockers, checklistOf(catalog, report)),
  };
}
