import { distance } from "fastest-levenshtein";
import { IANAZone, Info } from "luxon";
import { InputError } from "../base/errors.js";
import type { Catalog } from "../model/catalog.js";
import { resolveKind } from "../model/kinds.js";
import { commandFor, nearestSigs, resolveSig } from "../model/sigs.js";
import { compareVersions, readVersion } from "../model/versions.js";

/** One thing named after `subscribe`, `unsubscribe`, `digest` or `deprecations`. */
export type Term =
  | { type: "sig" | "kind" | "time" | "zone" | "unknown"; value: string }
  | { type: "version"; value: string; onward: boolean; until?: string }
  | { type: "form"; value: "digests" | "alerts" }
  | { type: "topic"; value: "deprecations" | "security" }
  | { type: "period"; value: "daily" | "weekly" }
  | { type: "weekday"; value: number }
  | { type: "all" | "mine" | "prereleases" | "unlabelled" | "separator" | "filler" };

const KEYWORDS: [RegExp, Term][] = [
  [/^(,|and|&|\+)$/, { type: "separator" }],
  [/^(deprecations?|removals?)$/, { type: "topic", value: "deprecations" }],
  [/^(security|cves?|vulnerabilities)$/, { type: "topic", value: "security" }],
  [/^(all|everything|\*)$/, { type: "all" }],
  [/^(mine|ours)$/, { type: "mine" }],
  [/^(daily|every day)$/, { type: "period", value: "daily" }],
  [/^(weekly|every week)$/, { type: "period", value: "weekly" }],
  [/^pre[- ]?releases?$/, { type: "prereleases" }],
  [/^digests?$/, { type: "form", value: "digests" }],
  [/^alerts?$/, { type: "form", value: "alerts" }],
  [/^unlabell?ed$/, { type: "unlabelled" }],
  [
    /^(to|from|at|on|in|for|of|the|only|with|me|us|please|every|sigs?|(release )?notes|releases|updates|changes?)$/,
    { type: "filler" },
  ],
];

/** Where a project has an area of such a name, that is meant, and the kind is `build changes`. */
const AREAS_TOO = /^(?:tests?|builds?|perf|performance|design)$/;
const WEEKDAYS = Info.weekdays("long", { locale: "en" }).map((day) => day.toLowerCase());
const MOST_WORDS_IN_A_NAME = 4;
const MOST_WORDS = 150;

/** Undefined for a text too long to be a list of terms. */
export function readTerms(catalog: Catalog, text: string): Term[] | undefined {
  const words =
    text
      .replace(/[`"'“”‘’[\]]/g, " ")
      .replaceAll(";", ",")
      .replace(/[.?!]$/, "")
      .match(/,|[^\s,]+/g) ?? [];
  if (words.length > MOST_WORDS) return undefined;
  const terms: Term[] = [];
  for (let position = 0; position < words.length; ) {
    const [term, length] = longestTerm(catalog, words.slice(position, position + MOST_WORDS_IN_A_NAME));
    if (term.type !== "filler") terms.push(term);
    position += length;
  }
  return terms;
}

function longestTerm(catalog: Catalog, words: string[]): [Term, number] {
  for (let length = words.length; length > 0; length--) {
    const phrase = words.slice(0, length);
    const term = length > 1 && phrase.includes(",") ? undefined : termOf(catalog, phrase.join(" "));
    if (term) return [term, length];
  }
  return [{ type: "unknown", value: words[0] ?? "" }, 1];
}

function termOf(catalog: Catalog, phrase: string): Term | undefined {
  const text = phrase.toLowerCase();
  const keyword = KEYWORDS.find(([pattern]) => pattern.test(text));
  if (keyword) return keyword[1];
  const time = readTime(text);
  if (time) return { type: "time", value: time };
  const versions = readVersions(catalog, text);
  if (versions) return versions;
  const weekday = WEEKDAYS.findIndex((day) => [day, `${day}s`, day.slice(0, 3)].includes(text));
  if (weekday >= 0) return { type: "weekday", value: weekday + 1 };
  const kind = resolveKind(text);
  const sig = resolveSig(catalog, text);
  if (kind && !(sig && AREAS_TOO.test(text))) return { type: "kind", value: kind };
  if (sig) return { type: "sig", value: sig };
  // Abbreviations such as IST and CST name several zones, so only full names count.
  if (/^(utc|gmt|[a-z]+\/\S+)$/.test(text) && IANAZone.isValidZone(text)) {
    return {
      type: "zone",
      value: new Intl.DateTimeFormat("en", { timeZone: text }).resolvedOptions().timeZone,
    };
  }
  return undefined;
}

/** `1.33`, `1.33+`, `since 1.33`, `1.30-1.33`, `from 1.30 to 1.33`, or any release by its exact name. */
function readVersions({ releases }: Catalog, text: string): Term | undefined {
  const exact = text.replace(/^v/, "");
  if (releases.has(exact)) return { type: "version", value: exact, onward: false };
  const [, first = "", last = ""] =
    /^(?:from )?(v?\d+\.[\d.]*\d)(?: ?(?:-|–|\.\.) ?| to )(v?\d+\.[\d.]*\d)$/.exec(text) ?? [];
  const [from, until] = [readVersion(first), readVersion(last)];
  if (from && until) {
    return compareVersions(from, until) <= 0
      ? { type: "version", value: from, onward: true, until }
      : { type: "version", value: until, onward: true, until: from };
  }
  const bare = text.replace(/^(?:from|since) |\+$/g, "");
  const value = readVersion(bare);
  return value ? { type: "version", value, onward: bare !== text } : undefined;
}

/** `09:00`, `9:30 pm`, `9am` `at 9` and `at 9.30`, as `HH:MM`. */
function readTime(text: string): string | undefined {
  const [, at, hours, minutes, half] =
    /^(at )?(\d{1,2})(?:(?::|(?<=^at \d\d?)\.)(\d\d))? ?(am|pm)?$/.exec(text) ?? [];
  if (hours === undefined || !(at || minutes || half)) return undefined;
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59) return undefined;
  const hour = half ? (Number(hours) % 12) + (half === "pm" ? 12 : 0) : Number(hours);
  return `${String(hour).padStart(2, "0")}:${minutes ?? "00"}`;
}

type Valued = Extract<Term, { value: unknown }>;
type ValueOf<Type, Member = Valued> = Member extends { type: infer Types; value: infer Value }
  ? Type extends Types
    ? Value
    : never
  : never;

/** The values of one type of term, each once. */
export function valuesOf<Type extends Valued["type"]>(terms: readonly Term[], type: Type): ValueOf<Type>[] {
  return [
    ...new Set(terms.flatMap((term) => (term.type === type ? (term as Valued).value : []))),
  ] as ValueOf<Type>[];
}

export function has(terms: readonly Term[], type: Term["type"]): boolean {
  return terms.some((term) => term.type === type);
}

/** Says what is wrong with the first word that named nothing. */
export function rejectUnknown(catalog: Catalog, terms: readonly Term[], consequence: string): void {
  const word = valuesOf(terms, "unknown")[0]?.slice(0, 60);
  if (word === undefined) return;
  const { project } = catalog;
  const nearest = nearestSigs(catalog, word).map((label) => `\`${label}\``);
  let problem = `I know no ${project.groupNoun} called \`${word}\`.`;
  if (/^\d+[:.]\d|^\d+[ap]m$|^\d{1,2}$/i.test(word))
    problem = `\`${word}\` is neither a time such as \`09:00\` nor a version such as \`1.33\`.`;
  else if (/^(?!sig\/)\w+\/|^[A-Z]{1,3}T$|^utc[+-]/.test(word))
    problem = `\`${word}\` is no time zone that I know. Use a name such as \`Europe/Berlin\` or \`UTC\`.`;
  else if (/^(hourly|monthly|fortnightly|yearly)$/i.test(word))
    problem = "A digest is `daily`, `weekly` or, with neither, sent as releases appear.";
  else if (nearest.length > 0)
    problem += ` The nearest are ${nearest.join(", ")}; \`${commandFor(project, "sigs")}\` lists all.`;
  throw new InputError(`${problem} ${consequence}`.trim());
}

/** Undefined for a sentence such as `digest pinning for images`; a misspelt SIG is an error. */
export function readOnlyTerms(catalog: Catalog, text: string): Term[] | undefined {
  const terms = readTerms(catalog, text);
  const isMisspelt = (word: string) =>
    /^sig[-/]/i.test(word) ||
    distance(word.toLowerCase(), nearestSigs(catalog, word)[0] ?? "") <= Math.min(2, word.length / 3);
  if (!terms || !valuesOf(terms, "unknown").every(isMisspelt)) return undefined;
  rejectUnknown(catalog, terms, "");
  return terms;
}
