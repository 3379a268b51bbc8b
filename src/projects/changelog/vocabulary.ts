import { union } from "../../base/collections.js";
import { ADVISORY_ID, WARNING_SIGN } from "../../derive/english/warnings.js";
import { plainText, wordCount } from "../../derive/markdown/inline.js";
import type { NoteDefaults } from "../../derive/markdown/note.js";

/** The words by which changelogs sort their notes. Kinds have Kubernetes' names where they mean the same. */
const KIND_WORDS: Record<string, string> = {
  feature:
    "add added adds addition additions new feat feature features enhancement enhancements improve improved improvement improvements",
  bug: "fix fixed fixes bug bugs bugfix bugfixes hotfix",
  deprecation: "deprecate deprecated deprecates deprecation deprecations",
  removal: "remove removed removes removal removals",
  security: "security vulnerability vulnerabilities",
  performance: "perf performance optimization optimizations",
  documentation: "doc docs documentation",
  dependency: "dep deps dependency dependencies",
  cleanup:
    "chore chores cleanup cleanups refactor refactoring refactors maintenance internal internals housekeeping style styles polish",
  test: "test tests testing",
  build: "build ci",
  revert: "revert reverts reverted",
  theme: "highlight highlights themes",
};
const KINDS = new Map(
  Object.entries(KIND_WORDS).flatMap(([kind, words]) =>
    words.split(" ").map((word) => [word, kind] as const),
  ),
);

const PHRASES: readonly [RegExp, string][] = [
  [/\bknown (?:issues?|bugs?|caveats?|problems?|limitations?)\b/, "known-issue"],
  [/\bapi changes?\b/, "api-change"],
  [/^(?:changed|change)$/, "change"],
  [/\bnon[- ]user[- ]facing\b/, "build"],
];

const BREAKING =
  /(?<!non[- ]|no |not )\b(?:breaking|(?:backwards?[- ])?incompatib\w+|actions? required|required actions?|(?:urgent |important )?upgrad(?:e|ing) (?:notes?|notices?|considerations|warnings?)|before (?:you )?upgrad\w+|semver-major)\b|^(?:important(?: notes?| notices?)?|warnings?|caution|attention)$/;

/** In a long title "security" may be a feature's name, as in "Security context for init containers". */
const SECURITY_TITLE =
  /\bsecurity[ -](?:(?:bug ?|hot)?fix(?:es)?|updates?|patch(?:es)?|advisor(?:y|ies)|issues?|releases?|notices?)\b|^security(?::| [-–—(])|\bvulnerabilit(?:y|ies)\b(?! scan)|\bcve-\d{4}-\d/;

const FILLER = new Set(
  `a all and backwards behavioral behavioural by compatible change changed changelog changes code commits details dev flake general implemented important in kind major merged
  minor misc miscellaneous notable note notes noteworthy notice notices of or other others patch patches pull regression release requests s selected semver-minor semver-patch since summary system the this to uncategorized
  update updated updates upgrades v various version warning what whats`.split(/\s+/),
);

/** A label that says one of these is about that, whatever else it names. */
const DECISIVE = new Set(["deprecation", "removal", "security", "known-issue"]);

export interface Meaning {
  kinds: string[];
  actionRequired: boolean;
  /** The words that are neither a kind nor filler: a component's name, or a title. */
  others: string[];
}

/** A heading that lists removals among other things does not make one of each note: its own words must. */
function sharedKinds(title: string, named: string[]): string[] {
  const isEnding = (text: string) => /deprecat|remov/.test(text);
  const items = title.split(/\band\b|\bor\b|[&/,]/).filter((item) => /\p{L}/u.test(item));
  if (items.length < 2 || !named.some(isEnding)) return named;
  // In "Removed flags and metrics" the first word goes with both.
  if (/^(?:deprecated|removed) (?!and|or|\W)/.test(title) && named.length === 1) return named;
  // Either is a deprecation at least.
  if (items.every(isEnding)) return named.includes("deprecation") ? ["deprecation"] : named;
  return union(
    named.filter((kind) => !isEnding(kind)),
    ["change"],
  );
}

/** What a heading, a tag or a grouping bullet says. */
export function meaningOf(label: string): Meaning {
  const text = plainText(label)
    .toLowerCase()
    .replace(/:\w+:|\bv?\d+\.\d\S*/g, "")
    .replace(/^[^\p{L}]+|:$/gu, "")
    .trim();
  const phrase = PHRASES.find(([pattern]) => pattern.test(text));
  const words =
    (phrase ? text.replace(phrase[0], "") : text)
      .replace(BREAKING, "")
      .replace(/\bnon-breaking\b/, "")
      .match(/[\p{L}\p{N}]+(?:[._-][\p{L}\p{N}]+)*/gu) ?? [];
  const others = words.filter((word) => !KINDS.has(word) && !FILLER.has(word));
  const named = union(
    phrase ? [phrase[1]] : [],
    words.flatMap((word) => KINDS.get(word) ?? []),
  );
  // In "Security fixes" or "Removed features" the second word only goes with the first.
  const isCompound = named.length > 1 && !/\band\b|[&/,]/.test(text);
  const kinds = isCompound
    ? [named.find((kind) => DECISIVE.has(kind)) ?? named.find((kind) => kind !== "feature") ?? "feature"]
    : sharedKinds(text, named);
  const isSecurity = SECURITY_TITLE.test(text) || ADVISORY_ID.test(text);
  return {
    kinds: union(
      others.length > 2 ? kinds.filter((kind) => kind === "deprecation") : kinds,
      isSecurity ? ["security"] : [],
    ),
    actionRequired: BREAKING.test(text) || (WARNING_SIGN.test(label) && !kinds.includes("known-issue")),
    others,
  };
}

/** A project's own names for its areas, each with the words that tell a note belongs to it. */
export type Areas = Readonly<Record<string, RegExp>>;

/** What a preset knows of its project beyond the changelog's own words. */
export interface Dialect {
  /** A heading that only repeats the project's name is not an area. */
  name: string;
  areas?: Areas;
}

export const areasIn = (text: string, areas: Areas) =>
  Object.keys(areas).filter((area) => areas[area]?.test(text));

const LONGEST_AREA = 24;

/** ``Package `clientv3` `` gives `clientv3`, and `etcd server` gives `etcd-server`. */
function areaOf(label: string, others: readonly string[]): string | undefined {
  const code = /`([\w@][\w./@-]{0,40})`/.exec(label)?.[1];
  if (code && wordCount(label) <= 4) return code.toLowerCase();
  if (others.length > 3 || others.join("-").length > LONGEST_AREA || /^(?:cve|ghsa)-/.test(others[0] ?? ""))
    return undefined;
  return others.filter((word, place) => place > 0 || !/^(?:package|for)$/.test(word)).join("-") || undefined;
}

/** What a heading, a tag or a grouping bullet adds to the context around it. */
export function under(outer: NoteDefaults, label: string, areas: Areas): NoteDefaults {
  const { kinds, actionRequired, others } = meaningOf(label);
  const known = areasIn(label, areas);
  // "Breaking changes to the API" warns, and names no component.
  const area = actionRequired ? undefined : areaOf(label, others);
  const own = known.length > 0 ? known : area ? [area] : [];
  return {
    ...outer,
    kinds:
      kinds.length > 0
        ? union(
            kinds,
            outer.kinds.filter((kind) => DECISIVE.has(kind)),
          )
        : outer.kinds,
    actionRequired: outer.actionRequired || actionRequired,
    // Below an area, "Python API" or "Options" is a detail of it.
    sigs: outer.sigs.length > 0 ? union(outer.sigs, known) : own,
  };
}
