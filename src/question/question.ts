import { type Catalog, minorsOf } from "../model/catalog.js";
import { cvesIn } from "../model/cves.js";
import { KIND_NAMES, resolveKind } from "../model/kinds.js";
import { nearestSigs, resolveSig } from "../model/sigs.js";
import { minorOf, readVersion } from "../model/versions.js";
import { glossary } from "./glossary.js";
import { type Intent, intentsOf } from "./intent.js";
import { newestStable, type Scope, type VersionRange } from "./scope.js";
import { chunksOf, termOf, wholeOf } from "./words.js";

/** A question taken apart. */
export interface Question {
  /** What is left to search for, in lower case. Empty when the question asks for all that is in its scope. */
  topic: string;
  intents: Intent[];
  scope: Scope;
  /** Whether the scope was given as `sig:node`, which leaves no room for a misreading. */
  hasFilters: boolean;
  /** Versions named in passing. They order the results and exclude none. */
  hints: VersionRange[];
  prs: number[];
  cves: string[];
  keps: number[];
  /** Why it cannot be answered as put, with the remedy. Backticks mark code. */
  problem?: string;
}

const VERSION = String.raw`v?\d{1,4}\.\d{1,4}(?:\.(?:x|\d{1,4}))?(?:[-+](?!v?\d+\.\d)[a-z\d][\w.+-]{0,30}(?<!\.))?`;
/** A version or two, with the word before them. */
export const VERSIONS = new RegExp(
  String.raw`(?:\b([a-z][a-z-]{0,20}) )?(?<![\w./=-])(${VERSION})(\+| (?:and|or) (?:later|newer|up|above)| onwards?)?(?:( ?(?:-|\.\.) ?| (?:to|through|and) )(${VERSION}))?(?!\w|\.\d)`,
  "gi",
);
export const FILTERS = /(?<!\S)(sig|area|kind|v|version)[:/]([\w.,+-]+)/gi;
export const SIG_IN_WORDS = /\bsig[ -]([a-z]+)(?:[ -](machinery|provider|lifecycle|experience|infra))?\b/gi;
const PR =
  /(?:https?:\/\/\S{1,200}?\/pull\/|(?<![\w&])#|\b(?:pr|pull request) ?#?)(\d{1,7})\b(?:[/#?]\w\S*)?|^(\d{4,7})\??$/g;
const KEP = /(?:\bkep[ #-]{0,2}|https?:\/\/(?:kep\.k8s\.io|\S{1,100}?\/enhancements\/issues)\/)(\d{1,5})\b/g;
const CVE = /\bcve[ -](\d{4})[ -](\d{4,7})\b/g;
const NEWEST = /\b(?:latest|newest|last|current|most recent) (?:release|version|minor)\b/;

/** In "go GA" and "since we moved to 1.27" the verb is not what is asked about. */
const PASSING_VERBS =
  /\b(?:go(?:es|ing)?|becomes?|became|reach(?:ed)?|hit) (?=ga\b|stable|beta)|(?<=\b(?:we|i|after|since|the) )(?:mov|upgrad|updat|bump|switch|migrat|go)\w{0,4} (?=(?:to|from) v?\d+\.\d)/g;

/** Words that ask for a list, with the kind that they ask for. */
const LIST_WORDS: [RegExp, string?][] = [
  [/\b(?:breaking|breaks?|action[ -]required|urgent)\b/g, "action-required"],
  [/\bdeprecat\w+/g, "deprecation"],
  [/\b(?:removed|removals?|dropped)\b/g, "removal"],
  [/\b(?:security(?: fix(?:es)?)?|cves?|vulnerabilit\w+)\b/g, "security"],
  [/\bknown issues?\b/g, "known-issue"],
  [/\bapi changes?\b/g, "api-change"],
  [/\bregressions?\b/g, "regression"],
  [/\b(?:bug ?fix(?:es)?|bugs?|fix(?:es|ed)?)\b/g, "bug"],
  [/\b(?:features?|added)\b(?! gate)/g, "feature"],
  [
    /\b(?:new|changed?|changes|notes|highlights|summary|updates|happened|released|list|show|all|everything|important|major)\b/g,
  ],
];
/** "Thanks, that fixed it" has a list's word and asks for none. */
const REMARK = /\b(?:it|that|this|i|my|you|thanks|thx)\b/;
/** A question that opens so asks how things stand in a version, and the answer may be older than that. */
const ASKS_FOR_STATE = /^(?:is|are|was|were|do|does|did|can|will|should|has|have|why|how)\b/;
const MOST_WORDS_FILTERED = 4;

export function contentWords(text: string): string[] {
  return chunksOf(text).filter((chunk) => !glossary().lists.filler.has(chunk));
}

/** `plain` has been through `plainQuestion`. */
export function readQuestion(catalog: Catalog, plain: string): Question {
  const lower = plain
    .toLowerCase()
    .replace(/'s\b|'/g, "")
    .replace(CVE, "cve-$1-$2");
  const question: Question = {
    topic: lower,
    intents: [],
    scope: { sigs: [], kinds: [], ranges: [] },
    hasFilters: false,
    hints: [],
    cves: cvesIn(lower),
    keps: [...lower.matchAll(KEP)].map(([, number]) => Number(number)),
    prs: [...lower.matchAll(PR)].map(([, number, bare]) => Number(number ?? bare)),
  };
  question.topic = lower
    .replace(KEP, " ")
    .replace(PR, " ")
    .replace(/https?:\/\/[^\s/]*/g, " ");
  takeFilters(catalog, question);
  question.intents = intentsOf(question.topic);
  question.topic = question.topic.replace(PASSING_VERBS, "");
  const mentions = takeVersions(catalog, question);
  const words = contentWords(question.topic);
  const isList = takeListing(catalog, question, mentions.length > 0);
  const isTerse =
    words.length <= MOST_WORDS_FILTERED && !ASKS_FOR_STATE.test(lower) && !question.intents.includes("fix");
  const asksWhatChanged = /^(?:what|which|any|list|show)\b.{0,60}\b(?:new|chang|fix|deprecat|remov|add)/.test(
    lower,
  );
  for (const { range, scoping } of mentions) {
    const filters = isList || (scoping && (isTerse || asksWhatChanged));
    (filters ? question.scope.ranges : question.hints).push(range);
  }
  if (asksWhatChanged) question.topic = question.topic.replace(/\b(?:new|changed?|changes)\b/g, " ");
  question.problem ??= unknownVersion(catalog, question.scope);
  return question;
}

function unknownVersion(catalog: Catalog, { ranges }: Scope): string | undefined {
  const isKnown = (version: string) => minorsOf(catalog).has(version) || catalog.releases.has(version);
  const unknown = ranges.find(({ from, to }) => from && from === to && !isKnown(from))?.from;
  if (!unknown) return undefined;
  const versions = [...catalog.releases.keys()];
  const newest = newestStable(versions.filter((version) => minorOf(version) === minorOf(unknown)));
  const nearest = newest ? `The newest of that minor is ${newest}` : `The newest is ${versions[0]}`;
  return `I have no release notes for ${catalog.project.title} ${unknown}. ${nearest}.`;
}

function takeFilters(catalog: Catalog, question: Question): void {
  const { scope } = question;
  const { groupNoun } = catalog.project;
  const add = (name: string, value: string) => {
    if (name === "kind") {
      const kind = value === "action-required" ? value : resolveKind(value);
      if (kind) scope.kinds.push(kind);
      else question.problem ??= `There is no kind \`${value}\`. Use one of ${KIND_NAMES.join(", ")}.`;
    } else if (name.startsWith("v")) {
      const [from, to = from] = value.split("..").map(readVersion);
      if (from) scope.ranges.push(value.endsWith("+") ? { from } : { from, to });
      else
        question.problem ??= `\`${value}\` is not a version. Write \`v:1.30\`, \`v:1.30.2\` or \`v:1.28+\`.`;
    } else {
      const sig = resolveSig(catalog, value);
      if (sig) scope.sigs.push(sig);
      else {
        const nearest = nearestSigs(catalog, value).join(", ") || "none";
        question.problem ??= `There is no ${groupNoun} \`${value}\`. The nearest: ${nearest}. \`sigs\` lists them all.`;
      }
    }
  };
  question.topic = question.topic
    .replace(FILTERS, (filter, name: string, values: string) => {
      // Pasted manifests and errors say `kind:Pod` and `version:v1` too.
      const isPasted = name !== "v" && question.topic.includes("apiversion");
      if (isPasted) return filter;
      question.hasFilters = true;
      for (const value of values.split(",").filter(Boolean)) add(name, value.slice(0, 60));
      return " ";
    })
    .replace(SIG_IN_WORDS, (words) => {
      const sig = resolveSig(catalog, words);
      if (sig) scope.sigs.push(sig);
      return sig ? " " : words;
    });
}

/** Takes out the project's own versions. `scoping` is set for those worded as a limit: "in 1.29". */
function takeVersions(catalog: Catalog, question: Question): { range: VersionRange; scoping: boolean }[] {
  const mentions: { range: VersionRange; scoping: boolean }[] = [];
  const { versioned, "other software": otherSoftware } = glossary().lists;
  const majors = new Set([...minorsOf(catalog)].map((minor) => Number.parseInt(minor, 10)));
  question.topic = question.topic.replace(
    VERSIONS,
    (all, before = "", typed, onwards, joint, typedEnd = "") => {
      const [version, end] = [readVersion(typed), readVersion(typedEnd)];
      const owner = termOf(wholeOf(before));
      const isForeign = versioned.has(owner) || otherSoftware.has(owner);
      if (!version || isForeign || !majors.has(Number.parseInt(version, 10))) return all;
      const scoping = !["on", "to", "with", "running", "run"].includes(before);
      for (const range of rangesOf(before, version, end, { onwards, joint }))
        mentions.push({ range, scoping });
      return /^(?:after|before|until|between)$/.test(before) ? " " : `${before} `;
    },
  );
  const newest = newestStable(catalog.releases.keys());
  if (newest && NEWEST.test(question.topic)) {
    question.topic = question.topic.replace(NEWEST, " ");
    mentions.push({ range: { from: newest, to: newest }, scoping: false });
  }
  return mentions;
}

function rangesOf(
  before: string,
  version: string,
  end: string | undefined,
  { onwards, joint }: { onwards?: string; joint?: string },
): VersionRange[] {
  if (end && joint === " and " && before !== "between")
    return [version, end].map((v) => ({ from: v, to: v }));
  if (end) return [{ from: version, to: end }];
  if (onwards || before === "since" || before === "after") return [{ from: version }];
  if (before === "before" || before === "until") return [{ to: version }];
  return [{ from: version, to: version }];
}

/** Turns "what was deprecated for storage" into a scope, if the question holds nothing else. */
function takeListing(catalog: Catalog, question: Question, hasVersion: boolean): boolean {
  // `--show-all` is made of a list's words, and `--cloud-provider` of a SIG's.
  if (/(?<![\w-])--[a-z]/.test(question.topic)) return false;
  const kinds: string[] = [];
  let rest = question.topic;
  for (const [pattern, kind] of LIST_WORDS) {
    const without = rest.replace(pattern, " ");
    if (kind && without !== rest) kinds.push(kind);
    rest = without;
  }
  const words = contentWords(rest);
  const { scope } = question;
  const isScoped = hasVersion || scope.ranges.length + scope.sigs.length + scope.kinds.length > 0;
  const asksForList = rest !== question.topic;
  const mayBeSig = words.length > 0 && words.length <= MOST_WORDS_FILTERED && (asksForList || hasVersion);
  const sig = mayBeSig ? resolveSig(catalog, words.join(" ")) : undefined;
  if ((words.length > 0 && !sig) || !(isScoped || asksForList)) return false;
  if (!isScoped && REMARK.test(question.topic)) return false;
  if (question.prs.length + question.keps.length > 0) return false;
  if (!isScoped && kinds.length === 0) {
    const newest = newestStable(catalog.releases.keys());
    if (newest) scope.ranges.push({ from: minorOf(newest), to: minorOf(newest) });
  }
  if (sig) scope.sigs.push(sig);
  scope.kinds.push(...kinds);
  question.topic = "";
  question.intents = [];
  return true;
}
