import { type Finding, isBlocker } from "../../assessment/finding.js";
import { bySubject, subjectLine } from "../../assessment/wording.js";
import { groupBy } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import { SKEW_POLICY } from "../../model/skew.js";
import { isPatch } from "../../model/versions.js";
import { noteLink } from "../../reply/change.js";
import { subjectNames } from "../../reply/event.js";
import { wholeSentences } from "../../reply/gist.js";
import { inlineList } from "../../reply/lists.js";
import { bold, cited, code, joined, link, type Rich, rich } from "../../reply/reply.js";
import type { Entry } from "./hop.js";
import type { UpgradeItem } from "./item.js";
import type { Runbook, Step } from "./runbook.js";

export interface Line {
  text: Rich;
  /** When room runs out, the highest rank goes first. */
  rank: number;
  /** The items that it covers. */
  items: UpgradeItem[];
}

/** What a hop can say, in the order in which it is said. `further` is what each further one adds to the rank. */
const KINDS: Record<Entry["kind"], { label: string; rank: number; further?: number }> = {
  action: { label: "Action required", rank: 0, further: 0.5 },
  requirement: { label: "Requires", rank: 0 },
  skew: { label: "API servers first", rank: 0 },
  permission: { label: "Needs a permission", rank: 0 },
  startup: { label: "May not start", rank: 0 },
  policy: { label: "Pod Security", rank: 0 },
  node: { label: "On nodes", rank: 0.5 },
  disabled: { label: "Switched off", rank: 0 },
  default: { label: "New default", rank: 1 },
  refusal: { label: "Stricter", rank: 1 },
  output: { label: "New output", rank: 0.5 },
  other: { label: "Changes", rank: 3 },
  stop: { label: "Changes", rank: 4 },
  fix: { label: "Changes", rank: 5 },
  removal: { label: "Removed", rank: 4 },
  gone: { label: "Removed", rank: 0 },
  "gates-gone": { label: "Removed gates", rank: 0 },
  "metrics-gone": { label: "Removed metrics", rank: 3 },
  off: { label: "Now off by default", rank: 0 },
  on: { label: "Now on by default", rank: 0 },
  optional: { label: "If enabled", rank: 6 },
};

const ACTION_LENGTH = 150;
/** For sentences that were picked from their note already. */
const CHOSEN_LENGTH = 450;
const MOST_GONE = 2;
/** These go by the dozen. The checklist has the rest. */
const MOST_NAMED: Partial<Record<Entry["kind"], number>> = { "gates-gone": 4, on: 3, "metrics-gone": 3 };

export function entryText(catalog: Catalog, entry: Entry): Rich {
  if ("markdown" in entry) {
    const links = entry.items[0].changes.map((change) => noteLink(catalog, change));
    const length = entry.kind === "action" || entry.kind === "optional" ? ACTION_LENGTH : CHOSEN_LENGTH;
    return rich(wholeSentences(entry.markdown, length), cited(joined(links)));
  }
  const { kind, subjects } = entry;
  if (kind === "gone") {
    const groups = groupBy(subjects, ({ type, owner }) => `${type} ${owner}`);
    return rich(
      joined(
        [...groups.values()].map((group) => subjectNames(group, MOST_GONE)),
        "; ",
      ),
      ".",
    );
  }
  return rich(
    inlineList(
      subjects.map(({ name }) => code(name)),
      MOST_NAMED[kind] ?? subjects.length,
    ),
    ".",
  );
}

export function entryLines(catalog: Catalog, entries: readonly Entry[]): Line[] {
  const order = Object.keys(KINDS);
  return entries
    .toSorted((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind))
    .map((entry) => ({
      text: rich(bold(`${KINDS[entry.kind].label}:`), " ", entryText(catalog, entry)),
      // Each further note of one kind counts for less, so that no kind crowds out the others.
      rank:
        KINDS[entry.kind].rank +
        (KINDS[entry.kind].further ?? 1) * entries.filter(({ kind }) => kind === entry.kind).indexOf(entry),
      items: entry.items.slice(0, MOST_NAMED[entry.kind]),
    }));
}

function deadlineOf(finding: Finding): string {
  if (!isBlocker(finding))
    return finding.hop && !finding.availableIn ? `At risk in ${finding.hop}:` : "At risk:";
  if (finding.availableIn) return "Too new:";
  return finding.hop ? `Before ${finding.hop}:` : "Already:";
}

export const findingLines = (findings: readonly Finding[]): Line[] =>
  bySubject(findings).map((alike) => ({
    text: rich(bold(deadlineOf(alike[0])), " ", subjectLine(alike)),
    rank: Number(!isBlocker(alike[0])),
    items: [],
  }));

function versionSentence({ version }: Step, { report, setup }: Runbook): string {
  if (!version) return "No release of it is known yet.";
  if (version === report.to) return `Upgrade to ${version}.`;
  if (setup.provider) {
    const upstream = isPatch(version) ? ` (upstream: ${version})` : "";
    return `Upgrade to the newest patch that ${setup.provider.toUpperCase()} offers${upstream}.`;
  }
  return isPatch(version)
    ? `Upgrade to ${version} or later.`
    : `Upgrade to its newest patch; none after ${version} is known here.`;
}

/** The patch to upgrade to, and what the nodes must run by then. */
export function stepLead(step: Step, runbook: Runbook): Rich {
  const { hop, nodesFirst, oldestNodes } = step;
  return joined(
    [
      nodesFirst && bold(`First upgrade any nodes still on ${nodesFirst.from}, to ${nodesFirst.to}.`),
      versionSentence(step, runbook),
      oldestNodes && rich(link("Nodes may run", SKEW_POLICY), ` ${oldestNodes} to ${hop}.`),
    ],
    " ",
  );
}
