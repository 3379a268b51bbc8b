import { groupBy } from "../../base/collections.js";
import { capitalised } from "../../base/text.js";
import type { Catalog } from "../../model/catalog.js";
import type { Cluster } from "../../model/cluster.js";
import type { Event } from "../../model/event.js";
import { findCve } from "../../model/exposure.js";
import { type Mention, needsAction } from "../../model/mentions.js";
import type { Change, Note } from "../../model/note.js";
import { isMinor } from "../../model/versions.js";
import { cveEntries } from "../../reply/cves.js";
import {
  mentionText,
  releasesPhrase,
  seenBlocks,
  unlabelledFootnote,
  versionsOf,
} from "../../reply/mentions.js";
import {
  andList,
  type Block,
  counted,
  footnote,
  paragraph,
  plainText,
  type Reply,
  type Rich,
  stacked,
} from "../../reply/reply.js";
import { type Entry, noteEntry } from "../entries.js";
import { alertEntry } from "./entry.js";
import { type AlertItem, alertItems, type ItemType, isCollective } from "./items.js";
import { adviceDetails, adviceLine, type PatchAdvice } from "./patch-advice.js";
import { MINOR, ranked, weightOf } from "./rank.js";

export interface Alerts {
  mentions: readonly Mention[];
  /** What the tables say goes, and no note does. */
  events?: readonly Event[];
  cves: readonly string[];
  unlabelled: readonly Note[];
  clusters: readonly Cluster[];
  regressions?: readonly Mention[];
  advice?: readonly PatchAdvice[];
}

/** An alert's parts, which channels in the same state share. */
export interface Draft {
  catalog: Catalog;
  /** Absent where patch advice is all that there is. */
  title?: string;
  summary?: string;
  advice: Rich[];
  cves: { blocks: Block[]; changes: Change[] }[];
  /** Those that hit the most come first. A minor one stays out of a full lead. */
  entries: (Entry & { isMinor?: boolean })[];
  /** What only the thread has room for, unless the whole is short. */
  rest: Block[];
  footer: Block[];
}

const NOUNS: Partial<Record<ItemType, [one: string, many?: string]>> = {
  removed: ["removal"],
  "turned-off": ["feature turned off", "features turned off"],
  deprecated: ["deprecation"],
  security: ["security fix", "security fixes"],
};

const GROUP_NOUNS: Partial<Record<ItemType, string>> = {
  gates: "retired feature gates",
  developers: "changes for Go developers",
  postponed: "postponed removals",
};

export function draftAlerts(catalog: Catalog, alerts: Alerts): Draft {
  const { mentions, events = [], cves, unlabelled, clusters, regressions = [], advice = [] } = alerts;
  const seen = mentions.filter(({ seen }) => seen);
  const items = ranked(
    catalog,
    alertItems(
      catalog,
      mentions.filter(({ seen }) => !seen),
      events,
    ),
  );
  const given = new Set([...cves, ...regressions.map(({ change }) => change.id)]);
  const title = titleOf(catalog, alerts, [...items, ...alertItems(catalog, seen, [])]);
  const entries = [
    ...items.map((item) => ({
      ...alertEntry(catalog, item, clusters),
      isMinor: weightOf(catalog, item) < MINOR,
      needsAction: !isCollective(item) && item.mentions.some(needsAction),
    })),
    ...regressions.map((mention) => noteEntry(catalog, "Regression fixes", mention)),
  ];
  const [only, ...others] = [...mentions, ...regressions];
  const isOne = only && others.length + events.length === 0;
  return {
    catalog,
    title,
    summary: title && (isOne ? `${title}: ${plainText(mentionText(only, 140))}` : `${title}.`),
    advice: advice.map((one) => adviceLine(catalog, one)),
    cves: cveItems(catalog, cves, clusters),
    entries,
    rest: [...seenBlocks(catalog, seen), ...adviceDetails(catalog, advice, given)],
    footer: unlabelledFootnote(catalog, "deprecations", unlabelled),
  };
}

/** One bullet, such as a Go update, may name many CVEs that have no advisory of their own. It is shown once. */
function cveItems(catalog: Catalog, ids: readonly string[], clusters: readonly Cluster[]): Draft["cves"] {
  const together = groupBy(ids, (id) => {
    const cve = findCve(catalog, id);
    return (!cve?.title && cve?.changes[0]) || id;
  });
  return [...together.values()].map(([first = "", ...others]) => ({
    blocks: stacked(
      cveEntries(catalog, first, clusters),
      others.length > 0 && footnote(`The same change addresses ${others.join(", ")}.`),
    ),
    changes: findCve(catalog, first)?.changes ?? [],
  }));
}

function titleOf(catalog: Catalog, alerts: Alerts, items: readonly AlertItem[]): string | undefined {
  const { mentions, events = [], cves, regressions = [] } = alerts;
  if (items.length + cves.length + regressions.length === 0) return undefined;
  const counts = Object.entries(NOUNS).flatMap(([type, [one, many]]) => {
    const count = items.filter((item) => item.type === type).length;
    return count > 0 ? counted(count, one, many) : [];
  });
  if (counts.length === 0) counts.push(...items.map(({ type }) => GROUP_NOUNS[type] ?? type));
  const named = cves.length > 2 ? [counted(cves.length, "CVE")] : cves;
  const fixes =
    regressions.length > 0 ? [counted(regressions.length, "regression fix", "regression fixes")] : [];
  const versions = versionsOf([
    ...[...mentions, ...regressions].flatMap(({ notes }) => notes),
    ...events.map(({ version }) => ({ version: isMinor(version) ? `${version}.0` : version })),
  ]);
  const where = cves.length > 0 ? catalog.project.title : releasesPhrase(catalog, versions);
  return `${capitalised(andList([...named, ...counts, ...fixes]))} in ${where}`;
}

/** A removal without a SIG may be any SIG's, so a channel that follows some SIGs gets a short notice. */
export function unlabelledAlerts(catalog: Catalog, unlabelled: readonly Note[]): Reply[] {
  if (unlabelled.length === 0) return [];
  const summary = `${releasesPhrase(catalog, versionsOf(unlabelled))}: a deprecation or removal has no ${catalog.project.groupNoun} label yet.`;
  const footer = unlabelledFootnote(catalog, "deprecations", unlabelled);
  return [{ summary, blocks: [paragraph(summary), ...footer] }];
}
