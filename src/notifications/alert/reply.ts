import { groupBy } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import { changeOf } from "../../model/changes.js";
import { endsOnlyGates } from "../../model/citations.js";
import type { Cluster } from "../../model/cluster.js";
import { findCve } from "../../model/exposure.js";
import { kindNoun } from "../../model/kinds.js";
import { type Mention, needsAction } from "../../model/mentions.js";
import type { AlertType, Change, Note } from "../../model/note.js";
import { isPrerelease } from "../../model/versions.js";
import { changeEntry } from "../../reply/change.js";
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
} from "../../reply/reply.js";
import { alertEntries } from "./entry.js";
import { adviceDetails, adviceLine, type PatchAdvice } from "./patch-advice.js";

export interface Alerts {
  mentions: readonly Mention[];
  cves: readonly string[];
  unlabelled: readonly Note[];
  clusters: readonly Cluster[];
  regressions?: readonly Mention[];
  advice?: readonly PatchAdvice[];
}

/** An alert's parts, which channels in the same state share. */
export interface Draft {
  /** Absent where patch advice is all that there is. */
  title?: string;
  summary?: string;
  advice: Rich[];
  /** Most serious first. */
  items: Block[][];
  /** What only the thread has room for, unless the whole is short. */
  rest: Block[];
  footer: Block[];
}

/** Most serious first. */
const TYPES: AlertType[] = ["removal", "deprecation", "security"];

const rankOf = ({ notes }: Mention) =>
  TYPES.findIndex((type) => notes.some((note) => note.alerts.includes(type)));

/** The change as these notes word it, on every stable release that carries it. */
function asMentioned({ change, notes }: Mention): Change {
  const versions = change.versions.filter(
    (version) => !isPrerelease(version) || notes.some((note) => note.version === version),
  );
  return {
    ...changeOf(notes),
    id: change.id,
    versions,
    revertedBy: change.revertedBy,
    reading: change.reading,
  };
}

export function draftAlerts(catalog: Catalog, alerts: Alerts): Draft {
  const { mentions, cves, unlabelled, clusters, regressions = [], advice = [] } = alerts;
  // Every minor drops the gates of features that have long been stable, which few clusters still set.
  const isGate = ({ change }: Mention) => Number(endsOnlyGates(change));
  const fresh = mentions
    .filter(({ seen }) => !seen)
    .sort(
      (a, b) =>
        Number(needsAction(b)) - Number(needsAction(a)) || isGate(a) - isGate(b) || rankOf(a) - rankOf(b),
    );
  const seen = mentions.filter(({ seen }) => seen);
  const given = new Set([...cves, ...regressions.map(({ change }) => change.id)]);
  const title = titleOf(catalog, alerts);
  const [only, ...others] = [...mentions, ...regressions];
  return {
    title,
    summary:
      title && (only && others.length === 0 ? `${title}: ${plainText(mentionText(only, 140))}` : `${title}.`),
    advice: advice.map((one) => adviceLine(catalog, one)),
    items: [
      ...cveItems(catalog, cves, clusters),
      ...fresh.map((mention) => alertEntries(catalog, asMentioned(mention), clusters)),
      ...regressions.map((mention) => [changeEntry(catalog, asMentioned(mention), { length: 260 })]),
    ],
    rest: [...seenBlocks(catalog, seen), ...adviceDetails(catalog, advice, given)],
    footer: unlabelledFootnote(catalog, "deprecations", unlabelled),
  };
}

/** One bullet, such as a Go update, may name many CVEs that have no advisory of their own. It is shown once. */
function cveItems(catalog: Catalog, ids: readonly string[], clusters: readonly Cluster[]): Block[][] {
  const together = groupBy(ids, (id) => {
    const cve = findCve(catalog, id);
    return (!cve?.title && cve?.changes[0]) || id;
  });
  return [...together.values()].map(([first = "", ...others]) => [
    ...cveEntries(catalog, first, clusters),
    ...(others.length > 0 ? [footnote(`The same change addresses ${others.join(", ")}.`)] : []),
  ]);
}

function titleOf(catalog: Catalog, { mentions, cves, regressions = [] }: Alerts): string | undefined {
  if (mentions.length + cves.length + regressions.length === 0) return undefined;
  const counts = TYPES.flatMap((type, rank) => {
    const { one, many } = kindNoun([type]);
    const count = mentions.filter((mention) => Math.max(rankOf(mention), 0) === rank).length;
    return count > 0 ? counted(count, one, many) : [];
  });
  const named = cves.length > 2 ? [counted(cves.length, "CVE")] : cves;
  const fixes =
    regressions.length > 0 ? [counted(regressions.length, "regression fix", "regression fixes")] : [];
  const what = andList([...named, ...counts, ...fixes]);
  const where =
    cves.length > 0
      ? catalog.project.title
      : releasesPhrase(catalog, versionsOf([...mentions, ...regressions].flatMap(({ notes }) => notes)));
  return `${what} in ${where}`;
}

/** A removal without a SIG may be any SIG's, so a channel that follows some SIGs gets a short notice. */
export function unlabelledAlerts(catalog: Catalog, unlabelled: readonly Note[]): Reply[] {
  if (unlabelled.length === 0) return [];
  const summary = `${releasesPhrase(catalog, versionsOf(unlabelled))}: a deprecation or removal has no ${catalog.project.groupNoun} label yet.`;
  const footer = unlabelledFootnote(catalog, "deprecations", unlabelled);
  return [{ summary, blocks: [paragraph(summary), ...footer] }];
}
