import { coverageCaveat, coverageOf } from "../assessment/coverage.js";
import { groupBy, unique } from "../base/collections.js";
import { shortList } from "../base/text.js";
import type { Catalog } from "../model/catalog.js";
import { compareMinors } from "../model/minors.js";
import type { Counts, Plan } from "../model/plan.js";
import { daysUntil, endOfLifeOfCluster } from "../model/support.js";
import { compareVersions, minorOf } from "../model/versions.js";
import { ageOf, supportLeft, versionOf } from "../reply/inventory.js";
import { inlineList } from "../reply/lists.js";
import {
  andList,
  type Block,
  bold,
  channelMention,
  code,
  counted,
  joined,
  paragraph,
  type Rich,
  rich,
} from "../reply/reply.js";
import { type ClusterState, countsOf, type Fleet, isOnTarget, totalOf } from "./fleet.js";
import { teamsOf, unowned } from "./teams.js";
import type { FleetRun } from "./update.js";

const CLUSTERS_NAMED = 12;
const NAMESPACES_NAMED = 5;

export const clusterNames = (names: readonly string[]) =>
  names.length > CLUSTERS_NAMED ? shortList(names, CLUSTERS_NAMED - 2) : andList(names);

export const namesOf = (states: readonly ClusterState[]) =>
  clusterNames(states.map(({ cluster }) => cluster.name));

const number = (count: number) => count.toLocaleString("en");

const riskPhrase = ({ risks }: Counts) => (risks > 0 ? `, ${number(risks)} at risk` : "");

/** "12 open, 3 fixed, 1 at risk". */
export const countsPhrase = (counts: Counts) =>
  `${number(counts.open)} open, ${number(counts.fixed)} fixed${riskPhrase(counts)}`;

/** "2 blockers in 5 places". */
export const blockersPhrase = (blockers: number, places: number) =>
  blockers === 0 ? "no known blocker" : `${counted(blockers, "blocker")} in ${counted(places, "place")}`;

/** What is open and fixed in a plan, or without one, how many blockers there are. */
export function tallyOf(clusters: readonly ClusterState[], isPlanned: boolean): string {
  const counts = countsOf(clusters);
  if (isPlanned) return countsPhrase(counts);
  const blockers = new Set(
    clusters.flatMap(({ namespaces }) => namespaces.flatMap(({ blockers = [] }) => blockers)),
  );
  return blockersPhrase(blockers.size, counts.open) + riskPhrase(counts);
}

const hasCounts = (clusters: readonly ClusterState[]) => Object.values(countsOf(clusters)).some(Boolean);

/** Nothing at all is known of them, so "0 open" would mislead. */
export const areUnknown = (clusters: readonly ClusterState[]) =>
  clusters.every(({ unknown }) => unknown) && !hasCounts(clusters);

/** "1.34 by 2027-03-31 (in 12 days)". */
export function goalOf({ target, date }: Plan, now: number): string {
  if (!date) return target;
  const days = daysUntil(date, now);
  const when =
    days === 0 ? "today" : days > 0 ? `in ${counted(days, "day")}` : `${counted(-days, "day")} ago`;
  return `${target} by ${date} (${when})`;
}

/** The minor that the clusters are judged for. */
export function targetOf(clusters: readonly ClusterState[]): string {
  const [first = "", ...others] = unique(clusters.map(({ target }) => target));
  return others.length > 0 ? "each cluster's next minor" : first;
}

export function whyUnknown({ unknown, inventory }: ClusterState, now: number): string {
  const reasons = {
    "no inventory": "no inventory",
    "stale inventory": inventory && ageOf(inventory, now),
    "not counted yet": "its inventory has only just arrived",
    "incomplete scan": "the last scan was incomplete",
    "older inventory": "the last inventory sent is older than the one before",
    "incomplete check": "the sources cannot judge all of it",
    "unlisted objects": "the inventory does not list every object",
  };
  return (unknown && reasons[unknown]) ?? "";
}

function stateOf(state: ClusterState, isPlanned: boolean, now: number): string {
  const { cluster, target, unknown } = state;
  const tally = tallyOf([state], isPlanned);
  const seen = hasCounts([state]);
  if (isPlanned && isOnTarget(state)) return `upgraded${seen ? `; ${tally}` : ""}`;
  if (compareMinors(cluster.version, target) > 0) return `already past ${target}`;
  if (isOnTarget(state)) return `already on ${target}${seen ? `; ${tally}` : ""}`;
  const at = isPlanned ? "" : ` for ${target}`;
  if (unknown) return `not known${at} (${whyUnknown(state, now)})${seen ? `; last seen ${tally}` : ""}`;
  const isBlocked = countsOf([state]).open > 0;
  if (isPlanned) return isBlocked ? tally : `no known blocker; ${tally}`;
  return isBlocked ? `not ready${at}: ${tally}` : tally.replace("blocker", `blocker${at}`);
}

/** A line for each cluster, and one for all that are alike. Those with the most to do come first. */
export function clusterLines({ clusters, plan }: Fleet, { catalog, now }: FleetRun): Rich[] {
  const rows = clusters
    .map((state) => ({ state, open: totalOf(state.namespaces).open, text: stateOf(state, !!plan, now) }))
    .sort(
      (a, b) =>
        Number(isOnTarget(a.state)) - Number(isOnTarget(b.state)) ||
        b.open - a.open ||
        compareVersions(a.state.cluster.version, b.state.cluster.version),
    );
  const alike = groupBy(rows, ({ state: { cluster }, text }) =>
    [minorOf(cluster.version), cluster.provider, cluster.endOfLife, text].join(),
  );
  return [...alike.values()].map((group) => {
    const [{ state, text }] = group;
    const states = group.map(({ state }) => state);
    const isOneVersion = states.every(({ cluster }) => cluster.version === state.cluster.version);
    const version = versionOf(
      isOneVersion ? state.cluster : { ...state.cluster, version: minorOf(state.cluster.version) },
    );
    const each = group.length > 1 && hasCounts([state]);
    return rich(
      bold(namesOf(states)),
      ` (${version}, `,
      supportLeft(catalog, state.cluster, now),
      `): ${text}`,
      each && " each",
    );
  });
}

/** The clusters that are still to be upgraded, and whose counts may be wrong. */
export const unknownIn = (clusters: readonly ClusterState[]) =>
  clusters.filter((state) => state.unknown && !isOnTarget(state));

function partOf(clusters: readonly ClusterState[], isPlanned: boolean): string {
  if (areUnknown(clusters)) return "not known";
  const unknown = unknownIn(clusters);
  const where = unknown.length > 3 ? counted(unknown.length, "cluster") : namesOf(unknown);
  return tallyOf(clusters, isPlanned) + (unknown.length > 0 ? `; not known on ${where}` : "");
}

function noOwnerLine(clusters: readonly ClusterState[], isPlanned: boolean): Rich {
  const open = clusters.flatMap(({ namespaces }) => namespaces).filter(({ open }) => open > 0);
  const names = [...groupBy(open, ({ namespace }) => namespace)]
    .sort(([a, first], [b, second]) => totalOf(second).open - totalOf(first).open || a.localeCompare(b))
    .map(([namespace]) => namespace);
  const named = names.filter(Boolean).map(code);
  const where = joined(
    [
      named.length > 0 && rich("in ", inlineList(named, NAMESPACES_NAMED)),
      names.includes("") && "outside any namespace",
    ],
    " and ",
  );
  return rich(
    bold("No owner"),
    `: ${tallyOf(clusters, isPlanned)}`,
    where.length > 0 && rich(" (", where, ")"),
  );
}

/** A line for each team, one for all that are alike, and one for what has no owner. */
export function teamLines(fleet: Fleet): Rich[] {
  const isPlanned = !!fleet.plan;
  const teams = teamsOf(fleet)
    .map(({ channel, clusters }) => ({
      channel,
      open: countsOf(clusters).open,
      text: partOf(clusters, isPlanned),
    }))
    .sort((a, b) => b.open - a.open);
  const lines = [...groupBy(teams, ({ text }) => text).values()].map((alike) =>
    rich(
      joined(
        alike.map(({ channel }) => channelMention(channel)),
        ", ",
      ),
      ": ",
      alike.length > 1 && alike[0].open > 0 && "each ",
      alike[0].text,
    ),
  );
  const rest = unowned(fleet);
  return hasCounts(rest) ? [noOwnerLine(rest, isPlanned), ...lines] : lines;
}

/** Says so where a cluster would run without support before the plan's date. */
export function lateDateBlocks({ plan, clusters }: Fleet, { catalog }: FleetRun): Block[] {
  const ends = clusters.flatMap((state) => {
    const end = !state.cluster.share && endOfLifeOfCluster(catalog, state.cluster);
    return plan?.date && end && end < plan.date && !isOnTarget(state) ? { state, end } : [];
  });
  const parts = [...groupBy(ends, ({ end }) => end)]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([end, alike]) => `${namesOf(alike.map(({ state }) => state))} (${end})`);
  if (parts.length === 0) return [];
  return [paragraph(bold(`${plan?.date} is later than the end of support`), ` of ${shortList(parts, 4)}.`)];
}

/** What a verdict rests on, where no table covers a target. */
export const coverageCaveats = (clusters: readonly ClusterState[], catalog: Catalog) =>
  unique(clusters.map(({ target }) => coverageCaveat(coverageOf(catalog), target))).join("");

/** " Not known: lab (no inventory).", to follow a headline. */
export function unknownSentence(unknown: readonly ClusterState[], now: number): string {
  const parts = [...groupBy(unknown, (state) => whyUnknown(state, now))].map(
    ([reason, alike]) =>
      `${alike.length > 3 ? counted(alike.length, "cluster") : namesOf(alike)} (${reason})`,
  );
  if (parts.length === 0) return "";
  return ` Not known: ${parts.length > 3 ? counted(unknown.length, "cluster") : parts.join("; ")}.`;
}

/** What follows a plan's headline: how many clusters are upgraded, and what is not known. */
export function planSentences({ clusters }: Fleet, { catalog, now }: FleetRun): string {
  const done =
    clusters.length > 1
      ? ` ${clusters.filter(isOnTarget).length} of ${clusters.length} clusters upgraded.`
      : "";
  return done + unknownSentence(unknownIn(clusters), now) + coverageCaveats(clusters, catalog);
}
