import { groupBy, unique } from "../base/collections.js";
import type { Catalog } from "../model/catalog.js";
import { kindNoun, kindRank, kindTitle } from "../model/kinds.js";
import { type Mention, needsAction } from "../model/mentions.js";
import { isBreaking, type Note } from "../model/note.js";
import { fixesRegression } from "../model/regressions.js";
import { sigName, sigTitle } from "../model/sigs.js";
import { isPatch } from "../model/versions.js";
import { releaseLink } from "../reply/change.js";
import { Room, visibleLength } from "../reply/length.js";
import { inlineList } from "../reply/lists.js";
import { releasesPhrase, seenBlocks, unlabelledFootnote, versionsOf } from "../reply/mentions.js";
import { counted, footnote, heading, joined, type Reply, type Rich, rich, stacked } from "../reply/reply.js";
import { alertItems, isCollective } from "./alert/items.js";
import { ranked } from "./alert/rank.js";
import { type Entry, entryBlocks, fitEntries, inFull, LEAD_ROOM, listedOf, noteEntry } from "./entries.js";
import { byStage, graduationEntry, graduationLead } from "./graduation-entries.js";
import type { Graduation } from "./graduations.js";

export interface Digest {
  mentions: readonly Mention[];
  /** The SIGs that were asked for; none means all. */
  sigs: readonly string[];
  unlabelled: readonly Note[];
  /** What became stable or beta, where the digest is of a whole new minor. */
  graduations: readonly Graduation[];
}

/** Up to this many changes are given at length, and need no thread. */
const FEW = 6;
const MOST_NOTES_IN_LEAD = 10;
/** The most that urgent notes take of a lead that has features too. A SIG has fewer features. */
const ROOM_BESIDE_FEATURES = { all: 560, sig: 1_100 };
const MOST_FEATURES_TITLED = 8;
const MOST_RELEASES_LINKED = 12;
/** A note under this many SIGs is nearly always a dependency bump. */
const MANY_SIGS = 5;

const sigsOfMention = ({ notes }: Mention) => unique(notes.flatMap((note) => note.sigs));
const kindsOf = ({ notes }: Mention) => notes.flatMap((note) => note.kinds);
const isSecurity = ({ notes }: Mention) => notes.some((note) => note.alerts.includes("security"));
const breaks = ({ notes }: Mention) => notes.some(isBreaking);
const isFix = (mention: Mention) => kindsOf(mention).includes("bug");
const isBroad = (mention: Mention) => sigsOfMention(mention).length >= MANY_SIGS;
const byKind = (a: Mention, b: Mention) => kindRank(kindsOf(a)) - kindRank(kindsOf(b));

/** The notes that a lead should show, most pressing first, each with the title of its section. */
function pressing(catalog: Catalog, mentions: readonly Mention[]): Map<Mention, string> {
  const items = ranked(catalog, alertItems(catalog, mentions.filter(breaks), []));
  const endings = items.filter((item) => !isCollective(item)).flatMap((item) => item.mentions);
  const actions = unique([...endings, ...mentions]).filter(
    (mention) => needsAction(mention) && !mention.change.reading?.needsNoAction,
  );
  const isForDevelopers = ({ change }: Mention) => Number(change.reading?.audience === "developers");
  // A minor's own regression fixes mostly repeat the patches before it.
  const regressions = mentions.filter(
    ({ change, notes }) => fixesRegression(change) && notes.some(({ version }) => isPatch(version)),
  );
  const titles = new Map<Mention, string>();
  for (const [title, some] of [
    ["Security fixes", mentions.filter(isSecurity)],
    ["Action required", actions.sort((a, b) => isForDevelopers(a) - isForDevelopers(b))],
    [
      "Regression fixes",
      unique([...regressions.filter(({ change }) => change.reading?.regression), ...regressions]),
    ],
    ["Removed or deprecated", endings],
  ] as const)
    for (const mention of some) if (!titles.has(mention)) titles.set(mention, title);
  return titles;
}

function titleOf(catalog: Catalog, { mentions, sigs }: Digest, versions: readonly string[]): string {
  const present = sigs.filter((sig) => mentions.some((mention) => sigsOfMention(mention).includes(sig)));
  const scope = scopeOf(catalog, present);
  return `${scope && `${scope}: `}${counted(mentions.length, "change")} in ${releasesPhrase(catalog, versions)}`;
}

function summaryOf(title: string, fresh: readonly Mention[]): string {
  const warnings = [
    [fresh.filter(isSecurity).length, "security"],
    [fresh.filter(needsAction).length, "action required"],
  ].flatMap(([count, what]) => (count ? `${count} ${what}` : []));
  return `${title}${warnings.length > 0 ? ` (${warnings.join(", ")})` : ""}.`;
}

/** A minor's digest opens with its features and what needs action, and a patch day's with the fixes that matter. */
export function digestReply(catalog: Catalog, digest: Digest): Reply {
  const { mentions, sigs, unlabelled, graduations } = digest;
  const versions = versionsOf(mentions.flatMap(({ notes }) => notes));
  const fresh = mentions
    .filter(({ seen }) => !seen)
    .sort((a, b) => Number(isBroad(a)) - Number(isBroad(b)) || byKind(a, b));
  const seen = seenBlocks(
    catalog,
    mentions.filter(({ seen }) => seen),
  );
  const title = titleOf(catalog, digest, versions);
  const summary = summaryOf(title, fresh);
  const footer = unlabelledFootnote(catalog, "digest", unlabelled);

  const isPatchDay = versions.every(isPatch);
  const titles = pressing(catalog, fresh);
  const entries = new Map(
    unique([...titles.keys(), ...(isPatchDay ? fresh.filter(isFix) : []), ...fresh]).map((mention) => [
      mention,
      noteEntry(catalog, titles.get(mention) ?? kindTitle(kindsOf(mention)), mention, versions),
    ]),
  );
  const notes = [...entries.values()];
  const features = byStage(graduations).map((graduation) => graduationEntry(catalog, graduation));
  if (mentions.length + features.length <= FEW) {
    const all = [...features, ...notes];
    return {
      summary,
      blocks: [heading(title), ...entryBlocks(all, true), ...seen, ...footer],
      listed: listedOf(catalog, all),
    };
  }

  const head = [heading(title), footnote(joined([releaseLinks(catalog, versions), counts(mentions)]))];
  const room = new Room(LEAD_ROOM - visibleLength([...head, ...footer]));
  // Other notes fill the lead of a patch day, and one that would be empty.
  const isFilled = isPatchDay || titles.size + features.length === 0;
  const candidates = notes.slice(0, Math.min(MOST_NOTES_IN_LEAD, isFilled ? notes.length : titles.size));
  const forNotes = ROOM_BESIDE_FEATURES[sigs.length > 0 ? "sig" : "all"];
  const [reserved] = fitEntries(new Room(features.length > 0 ? forNotes : 0), candidates);
  const forFeatures = new Room(LEAD_ROOM - visibleLength([...head, ...footer, ...entryBlocks(reserved)]));
  const lead = graduationLead(catalog, graduations, forFeatures, MOST_FEATURES_TITLED);
  room.admits(lead.blocks);
  const [first] = fitEntries(room, candidates);

  const later = [...entries].filter(([, entry]) => !first.includes(entry));
  const isUrgent = ([mention]: [Mention, Entry]) => isSecurity(mention) || needsAction(mention);
  const urgent = later.filter(isUrgent).map(([, entry]) => entry);
  const allFeatures = lead.entries.length < features.length ? features : [];
  const parts = bySig(
    catalog,
    later.filter((pair) => !isUrgent(pair)),
    sigs,
  );
  const thread = stacked(
    entryBlocks(urgent, true),
    inFull(first.filter((entry) => entry.needsAction)),
    entryBlocks(allFeatures, true),
    ...parts.map((part) => [heading(part.title), ...entryBlocks(part.entries, true)]),
    seen,
  );
  const left = mentions.length - first.length;
  const moreUrgent =
    urgent.length > 0 ? `, starting with ${urgent.length} more on security or needing action` : "";
  const pointer =
    left > 0
      ? `${first.length > 0 ? "The other" : "All"} ${left} follow in the thread${moreUrgent}.`
      : "Details follow in the thread.";
  return {
    summary,
    blocks: stacked(head, lead.blocks, entryBlocks(first), thread.length > 0 && footnote(pointer), footer),
    ...(thread.length > 0 && { thread }),
    listed: listedOf(catalog, lead.entries, first, urgent, allFeatures, ...parts.map((part) => part.entries)),
  };
}

function scopeOf(catalog: Catalog, sigs: readonly string[]): string {
  const [first, ...rest] = sigs;
  if (first === undefined) return "";
  if (sigs.length > 3) return counted(sigs.length, catalog.project.groupNoun);
  return [sigTitle(catalog, first), ...rest.map((sig) => sigName(catalog, sig))].join(", ");
}

function releaseLinks(catalog: Catalog, versions: readonly string[]): Rich {
  const links = versions.map((version) => {
    const date = catalog.releases.get(version)?.date;
    return rich(releaseLink(catalog, version), date && versions.length <= 4 && ` (${date})`);
  });
  return inlineList(links, MOST_RELEASES_LINKED);
}

function counts(mentions: readonly Mention[]): string {
  const groups = groupBy(mentions.toSorted(byKind), (mention) => kindNoun(kindsOf(mention)));
  return [...groups].map(([{ one, many }, group]) => counted(group.length, one, many)).join(" · ");
}

/** By SIG, then by kind. A change under several SIGs stands once, under the first that was asked for. */
function bySig(catalog: Catalog, pairs: readonly [Mention, Entry][], asked: readonly string[]) {
  const homeOf = ([mention]: [Mention, Entry]) => {
    const sigs = sigsOfMention(mention);
    return sigs.find((sig) => asked.includes(sig)) ?? sigs[0];
  };
  const entriesOf = (some: readonly [Mention, Entry][] = []) =>
    some
      .toSorted(([a], [b]) => byKind(a, b))
      .map(([mention, entry]) => ({ ...entry, section: kindTitle(kindsOf(mention)) }));
  const groups = groupBy(
    pairs.filter(([mention]) => !isBroad(mention)),
    homeOf,
  );
  const { title, groupNoun } = catalog.project;
  const unlabelled = groups.size > 1 ? `No ${groupNoun} label` : title;
  return [
    // Sorting puts undefined last.
    ...[...groups.keys()].sort().map((sig) => ({
      title: sig === undefined ? unlabelled : sigTitle(catalog, sig),
      entries: entriesOf(groups.get(sig)),
    })),
    { title: `Across many ${groupNoun}s`, entries: entriesOf(pairs.filter(([mention]) => isBroad(mention))) },
  ].filter(({ entries }) => entries.length > 0);
}
