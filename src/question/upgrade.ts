import { InputError } from "../base/errors.js";
import type { Catalog } from "../model/catalog.js";
import type { Cluster } from "../model/cluster.js";
import { compareMinors, newestReleases, nextMinor } from "../model/minors.js";
import { type Provider, providerOfVersion } from "../model/provider.js";
import { compareVersions, minorOf } from "../model/versions.js";
import { CLUSTER_LIKE, lex, ofType, textOf } from "./lexer.js";
import type { Question } from "./question.js";
import { rejectUnknown, type Term, termsOf, valuesOf } from "./terms.js";
import type { AskedVersion } from "./versions.js";

export interface Upgrade {
  from: string;
  to: string;
  sigs?: string[];
  cluster?: Cluster;
  provider?: Provider;
  /** Whether the whole checklist follows the runbook. */
  isWhole?: boolean;
}

/** Words that may stand around the versions without making the text a question. */
const FILLER =
  /^(?:from|to|what|will|breaks?|breaking|changes|report|checklist|path|cluster|my|our|k8s|kubernetes|on|runbook|plan|--provider|--all|=|-?>?)$/i;

/** The SIGs that narrow a report. Throws an `InputError` for a word that is none. */
export function sigsIn(catalog: Catalog, terms: readonly Term[]): string[] {
  rejectUnknown(catalog, terms, "");
  // `security` is read as a topic, but here it can only be the SIG.
  const sigs = [
    ...valuesOf(terms, "sig"),
    ...valuesOf(terms, "topic").filter((topic) => topic === "security"),
  ];
  if (terms.some(({ type }) => type === "kind")) {
    throw new InputError(`An upgrade report can be narrowed by ${catalog.project.groupNoun} only.`);
  }
  return sigs;
}

/** The minor after or before a version, as the project has numbered them. */
function neighbour(catalog: Catalog, version: string, step: 1 | -1): string {
  const minors = [...newestReleases(catalog).keys()];
  const position = minors.indexOf(minorOf(version));
  if (position < 0) return step > 0 ? nextMinor(version) : (minors.at(-1) ?? version);
  return minors[position + step] ?? (step > 0 ? nextMinor(version) : version);
}

/** Fills in the version that was not given: from the cluster, or else the neighbouring minor. */
function endsOf(
  catalog: Catalog,
  [first, second, third]: readonly string[],
  { isTargetOnly, named, clusters }: { isTargetOnly: boolean; named?: Cluster; clusters: readonly Cluster[] },
): Upgrade | undefined {
  if (first && second) return third ? undefined : { from: first, to: second, cluster: named };
  const target = isTargetOnly || named ? first : undefined;
  const [only] = clusters.length === 1 ? clusters : [];
  // A question about a version that the cluster has passed is not about the cluster.
  const isMeant = only && (!first || (target && compareVersions(only.version, target) < 0));
  const cluster = named ?? (isMeant ? only : undefined);
  const from = cluster?.version ?? (target ? neighbour(catalog, target, -1) : first);
  return from ? { from, to: target ?? neighbour(catalog, from, 1), cluster } : undefined;
}

/** The ends of the move that a question asks about. To skip a minor is to go from the one before it to the one after. */
export function endsAsked(
  catalog: Catalog,
  { versions, cluster, asking }: Question,
  clusters: readonly Cluster[],
): Upgrade | undefined {
  // However a question about skipping words the minors in between, it starts where the cluster is.
  const start = cluster ?? (clusters.length === 1 ? clusters[0] : undefined);
  const isOfSkipping = asking.claim === "skips" || asking.claim === "stepwise";
  const isAhead = ({ role, version }: AskedVersion) =>
    role !== "from" && start && compareMinors(version, start.version) > 0;
  const [farthest] = versions.filter(({ role }) => role === "to");
  if (isOfSkipping && start && farthest && versions.every(isAhead))
    return { from: start.version, to: farthest.version, cluster: start };
  const ends = versions
    .filter(({ role }) => role !== "skipped")
    .sort((a, b) => Number(a.role === "to") - Number(b.role === "to"));
  const skipped = versions.filter(({ role }) => role === "skipped").map(({ version }) => version);
  const [first] = skipped;
  if (first && ends.length < 2) {
    const all = [...skipped, ...ends.map(({ version }) => version)].sort(compareVersions);
    const [oldest = first, newest = first] = [all[0], all.at(-1)];
    const to = skipped.includes(newest) ? nextMinor(newest) : newest;
    const own = endsOf(catalog, [to], { isTargetOnly: true, named: cluster, clusters });
    const isOwn = own?.cluster && skipped.includes(oldest) && compareVersions(own.from, oldest) < 0;
    return isOwn ? own : { from: skipped.includes(oldest) ? neighbour(catalog, oldest, -1) : oldest, to };
  }
  const isTargetOnly = ends.length === 1 && ends[0]?.role !== "from";
  // "We are on 1.31: can we go straight to 1.33, without 1.32?"
  const inOrder = ends.map(({ version }) => version);
  const [lowest = "", , ...higher] = inOrder.toSorted(compareVersions);
  return endsOf(catalog, higher.length > 0 ? [lowest, ...higher.slice(-1)] : inOrder, {
    isTargetOnly,
    named: cluster,
    clusters,
  });
}

/** Undefined for a sentence that only starts like the command. */
export function readUpgrade(
  catalog: Catalog,
  words: string,
  clusters: readonly Cluster[],
): Upgrade | "unclear" | undefined {
  const tokens = lex(catalog, words, clusters);
  const named = ofType(tokens, "cluster")[0]?.value;
  const versions = ofType(tokens, "version").map(({ value }) => value);
  const terms = termsOf(
    tokens.filter(({ type, word }) => type !== "cluster" && type !== "provider" && !FILLER.test(word)),
  ).filter(({ type }) => type !== "all");
  const unknown = valuesOf(terms, "unknown");
  const isAnchored = named !== undefined || versions.length > 0;
  if (
    !isAnchored &&
    unknown.length === 1 &&
    terms.length === 1 &&
    CLUSTER_LIKE.test(unknown[0]?.toLowerCase() ?? "")
  )
    return "unclear";
  // One stray word after bare versions is a mistyped SIG; in "1.28 to 1.29 fails" it is part of a sentence.
  const isMistyped =
    unknown.length === 1 && versions.length === 2 && (!/\bto\b/i.test(words) || /\bsig\b/i.test(words));
  if ((unknown.length > 0 && !isMistyped) || (!isAnchored && terms.length > 0)) return undefined;

  // Nobody plans an upgrade from a version that they have not reached.
  const isAhead =
    clusters.length > 0 &&
    clusters.every(({ version }) => compareMinors(version, versions[0] ?? version) < 0);
  const ends = endsOf(catalog, versions, {
    isTargetOnly: !/\bfrom\b/i.test(words) && (/\bto\b/i.test(words) || isAhead),
    named,
    clusters,
  });
  if (!ends) return "unclear";
  const provider =
    ofType(tokens, "provider")[0]?.value ?? providerOfVersion(textOf(ofType(tokens, "version")));
  const isWhole = tokens.some(({ word }) => /^(?:--)?all$/.test(word)) || (!ends.cluster && !provider);
  return { ...ends, sigs: sigsIn(catalog, terms), provider, isWhole };
}
