import { unique } from "../base/collections.js";
import type { Catalog } from "../model/catalog.js";
import type { Cluster } from "../model/cluster.js";
import { cvesIn } from "../model/cves.js";
import type { Project } from "../model/note.js";
import type { Program } from "../model/programs.js";
import { type Provider, providerOfVersion } from "../model/provider.js";
import type { Subject } from "../model/subject.js";
import { minorOf } from "../model/versions.js";
import { type Asking, askingIn, featureAskedFor } from "./availability.js";
import { intentsOf } from "./intent.js";
import { takePlace } from "./place.js";
import { partsIn, withOwners } from "./programs.js";
import { withoutName } from "./project.js";
import { asksUsage, type RequestIntent, requestIn } from "./requests.js";
import { isUnlimited, newestStable, type Scope, type VersionRange } from "./scope.js";
import { listingIn, takeFilters, unknownVersion } from "./scoping.js";
import { contentWords } from "./sentence.js";
import { isTechnical, subjectsIn } from "./subjects.js";
import { type AskedVersion, takeVersions } from "./versions.js";

/** What is asked for. Where no feature answers it, the question is searched for. */
export type Intent = RequestIntent | "usage" | "availability" | "timeline" | "list" | "search";

/** A message taken apart. */
export interface Question {
  intent: Intent;
  project: Project;
  namesProject: boolean;
  /** What it names that has events. A flag that several programs have is a subject for each. */
  subjects: Subject[];
  /** The words that describe a feature whose availability is asked. */
  feature: string[];
  asking: Asking;
  /** In the order given. */
  versions: AskedVersion[];
  /** Those that it names; "nodes" are the kubelet. */
  programs: Program[];
  provider?: Provider;
  /** The one of the channel's that it names. */
  cluster?: Cluster;
  /** The remaining words, in lower case. Empty when the question asks for all that is in its scope. */
  topic: string;
  /** What sort of note would answer it. */
  intents: ReturnType<typeof intentsOf>;
  scope: Scope;
  /** Whether the scope was given as `sig:node`, which leaves no room for a misreading. */
  hasFilters: boolean;
  /** Versions named in passing. They order the results and exclude none. */
  hints: VersionRange[];
  prs: number[];
  cves: string[];
  keps: number[];
  /** Why it cannot be searched for as put, with the remedy. Backticks mark code. */
  problem?: string;
}

const PR =
  /(?:https?:\/\/\S{1,200}?\/pull\/|(?<![\w&])#|\b(?:pr|pull request) ?#?)(\d{1,7})\b(?:[/#?]\w\S*)?|^(\d{4,7})\??$/g;
const KEP = /(?:\bkep[ #-]{0,2}|https?:\/\/(?:kep\.k8s\.io|\S{1,100}?\/enhancements\/issues)\/)(\d{1,5})\b/g;
const CVE = /\bcve[ –-](\d{4})[ –-](\d{4,7})\b/g;

/** In "go GA" and "since we moved to 1.27" the verb is not what is asked about. */
const PASSING_VERBS =
  /\b(?:go(?:es|ing)?|becomes?|became|reach(?:ed)?|hit) (?=ga\b|stable|beta)|(?<=\b(?:we|i|after|since|the) )(?:mov|upgrad|updat|bump|switch|migrat|go)\w{0,4} (?=(?:to|from) v?\d+\.\d)/g;
/** A question that opens so asks how things stand in a version, and the answer may be older than that. */
const ASKS_FOR_STATE = /^(?:is|are|was|were|do|does|did|can|will|should|has|have|why|how)\b/;
const ASKS_WHAT_CHANGED = /^(?:what|which|any|list|show)\b.{0,60}\b(?:new|chang|fix|deprecat|remov|add)/;
const USE_WORDS =
  /(?<![\w-])(?:who|uses|used|any(?:thing|one|body|where)|rel(?:y|ies|ying)|depend(?:s|ing)?)(?![\w-])/g;
const MOST_WORDS_FILTERED = 4;

/** `text` has been through `plainQuestion`. `clusters` are those of the channel that asks. */
export function readQuestion(catalog: Catalog, text: string, clusters: readonly Cluster[] = []): Question {
  const { project } = catalog;
  const unnamed = withoutName(project, text);
  const lower = unnamed
    .toLowerCase()
    .replace(/'s\b|'/g, "")
    .replace(CVE, "cve-$1-$2");
  const { rest, ...filters } = takeFilters(
    catalog,
    lower
      .replace(KEP, " ")
      .replace(PR, " ")
      .replace(/https?:\/\/[^\s/]*/g, " "),
  );
  const references = {
    cves: cvesIn(lower),
    keps: [...lower.matchAll(KEP)].map(([, number]) => Number(number)),
    prs: [...lower.matchAll(PR)].map(([, number, bare]) => Number(number ?? bare)),
  };
  const isLookUp = references.prs.length + references.keps.length > 0;
  const { isList, ...search } = readSearch(catalog, rest, filters.scope, isLookUp);
  const { intent, ...request } = readRequest(catalog, unnamed, rest, clusters);
  const isLeftToSearch =
    (intent === "availability" && isList) ||
    filters.hasFilters ||
    isLookUp ||
    (intent === "highlights" && search.scope.sigs.length > 0);
  return {
    intent:
      references.cves.length > 0
        ? "cves"
        : ((isLeftToSearch ? undefined : intent) ?? (isList ? "list" : "search")),
    project,
    namesProject: unnamed !== text,
    ...request,
    ...references,
    ...search,
    hasFilters: filters.hasFilters,
    problem: filters.problem ?? unknownVersion(catalog, search.scope),
  };
}

/** What the question asks for, and of what. */
function readRequest(catalog: Catalog, typed: string, lower: string, clusters: readonly Cluster[]) {
  const { mentions, rest } = takeVersions(catalog, lower);
  const versions = mentions.flatMap((mention) => mention.versions);
  const { text, cluster, provider } = takePlace(rest, clusters);
  const isPlaced = versions.length > 0 || cluster !== undefined;
  const clues = {
    text,
    versions,
    namesCluster: cluster !== undefined,
    namesProvider: provider !== undefined,
  };

  const request = requestIn(clues, (word) => isTechnical(catalog, word));
  const isUsage = !request && asksUsage(text);
  const feature = request || isUsage ? undefined : featureAskedFor(text, isPlaced);
  const naming = isUsage ? text.replace(USE_WORDS, " ") : text;
  const subjects = request ? [] : subjectsIn(catalog, typed, naming, isUsage || feature !== undefined);
  // A mere name or field is often just a word of the description.
  const isOfFeature = feature
    ? subjects.every(({ type }) => type === "gate" || type === "name" || type === "field")
    : isPlaced && subjects.length > 0 && subjects.every(({ type }) => type === "gate");
  const ofSubject = isOfFeature ? "availability" : subjects.length > 0 ? "timeline" : undefined;
  return {
    intent: request ?? (isUsage ? ("usage" as const) : ofSubject),
    subjects,
    feature: feature ?? [],
    asking: askingIn(text),
    versions: (request === "skew" ? withOwners(lower, versions) : versions).map(
      ({ position, ...asked }) => asked,
    ),
    programs: unique(partsIn(text).flatMap(({ name }) => (name === "control-plane" ? [] : name))),
    provider: provider ?? providerOfVersion(versions.map(({ suffix }) => suffix).join()),
    cluster,
  } satisfies Partial<Question>;
}

/** What to search for, and among which notes. */
function readSearch(catalog: Catalog, text: string, filtered: Scope, isLookUp: boolean) {
  const { mentions, rest } = takeVersions(catalog, text.replace(PASSING_VERBS, ""));
  const hasVersion = mentions.length > 0;
  const isScoped = hasVersion || !isUnlimited(filtered);
  const listing = isLookUp ? undefined : listingIn(catalog, rest, { hasVersion, isScoped });
  const intents = listing ? [] : intentsOf(text);
  const asksWhatChanged = ASKS_WHAT_CHANGED.test(text);
  const isTerse =
    contentWords(rest).length <= MOST_WORDS_FILTERED &&
    !ASKS_FOR_STATE.test(text) &&
    !intents.includes("fix");
  const limits = mentions.filter(({ isLimit }) => listing || (isLimit && (isTerse || asksWhatChanged)));
  const scope = {
    sigs: [...filtered.sigs, ...(listing?.sigs ?? [])],
    kinds: [...filtered.kinds, ...(listing?.kinds ?? [])],
    ranges: [...filtered.ranges, ...limits.flatMap(({ ranges }) => ranges)],
  };
  const newest = newestStable(catalog.releases.keys());
  if (listing?.kinds.length === 0 && !isScoped && newest)
    scope.ranges.push({ from: minorOf(newest), to: minorOf(newest) });
  return {
    isList: listing !== undefined,
    topic: listing ? "" : asksWhatChanged ? rest.replace(/\b(?:new|changed?|changes)\b/g, " ") : rest,
    intents,
    scope,
    // "Broken after 1.25" means since the move to it.
    hints: mentions.flatMap((mention) =>
      limits.includes(mention)
        ? []
        : mention.ranges.map((range) => (range.to ? range : { from: range.from })),
    ),
  };
}
