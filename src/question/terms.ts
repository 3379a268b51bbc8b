import { distance } from "fastest-levenshtein";
import { InputError } from "../base/errors.js";
import type { Catalog } from "../model/catalog.js";
import { commandFor, nearestSigs } from "../model/sigs.js";
import { classifier } from "./classifier.js";
import { glossary } from "./glossary.js";
import { lex, type Token } from "./lexer.js";
import { mentionsIn } from "./versions.js";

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
  [/^(,|;|and|&|\+)$/, { type: "separator" }],
  [/^(deprecations?|removals?)$/, { type: "topic", value: "deprecations" }],
  [/^(security|cves?|vulnerabilities)$/, { type: "topic", value: "security" }],
  [/^(all|everything|\*)$/, { type: "all" }],
  [/^(mine|ours)$/, { type: "mine" }],
  [/^pre-?releases?$/, { type: "prereleases" }],
  [/^digests?$/, { type: "form", value: "digests" }],
  [/^alerts?$/, { type: "form", value: "alerts" }],
  [/^unlabell?ed$/, { type: "unlabelled" }],
  [
    /^([.?!:]|to|from|at|on|in|for|of|the|only|with|me|us|please|every|sigs?|notes|releases|updates|changes?)$/,
    { type: "filler" },
  ],
];
const MOST_WORDS = 150;

/** Undefined for a text too long to be a list of terms. */
export function readTerms(catalog: Catalog, text: string): Term[] | undefined {
  const tokens = lex(
    catalog,
    text.replace(/\bpre (?=release)|\brelease (?=notes)/gi, (word) => (/^pre/i.test(word) ? "pre" : "")),
  );
  return tokens.length > MOST_WORDS ? undefined : termsOf(tokens);
}

export function termsOf(tokens: readonly Token[]): Term[] {
  const mentions = mentionsIn(tokens).filter(({ range }) => range.from && !range.exclusive);
  const termOf = (token: Token): Term => {
    const mention = mentions.find(({ tokens }) => tokens.includes(token));
    if (mention) {
      const [first] = mention.versions;
      const { from: value = "", to } = mention.range;
      if (token !== first?.token) return { type: "filler" };
      if (mention.versions.length > 1) return { type: "version", value, onward: true, until: to };
      return { type: "version", value, onward: !to || first.role === "from" };
    }
    const keyword = KEYWORDS.find(([pattern]) => pattern.test(token.word))?.[1];
    if (keyword) return keyword;
    const isTerm = ["sig", "kind", "time", "zone", "period", "weekday"].includes(token.type);
    return isTerm ? (token as Term) : { type: "unknown", value: token.text };
  };
  return tokens.map(termOf).filter(({ type }) => type !== "filler");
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

/** Whether the words that name nothing are all ordinary ones, as in `subscribe this channel to storage`. */
export function isSentence(terms: readonly Term[]): boolean {
  const words = valuesOf(terms, "unknown").map((word) => word.toLowerCase());
  const isOrdinary = (word: string) =>
    glossary().lists.filler.has(word) ||
    ["subscribe", "unsubscribe"].some((intent) => classifier().explains(intent, word));
  return words.length > 0 && words.every(isOrdinary);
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
    problem = `\`${word}\` is not a time zone that I know. Use a name such as \`Europe/Berlin\` or \`UTC\`.`;
  else if (/^(hourly|monthly|fortnightly|yearly)$/i.test(word))
    problem = "A digest is `daily`, `weekly` or, with neither, sent as releases appear.";
  else if (nearest.length > 0)
    problem += ` The nearest are ${nearest.join(", ")}; \`${commandFor(project, "sigs")}\` lists all.`;
  throw new InputError(`${problem} ${consequence}`.trim());
}

export const isNearSig = (catalog: Catalog, word: string) =>
  /^sig[-/]/i.test(word) ||
  distance(word.toLowerCase(), nearestSigs(catalog, word)[0] ?? "") <= Math.min(2, word.length / 3);

/** Undefined for a sentence such as `digest pinning for images`; a misspelt SIG is an error. */
export function readOnlyTerms(catalog: Catalog, text: string): Term[] | undefined {
  const terms = readTerms(catalog, text);
  if (!terms || !valuesOf(terms, "unknown").every((word) => isNearSig(catalog, word))) return undefined;
  rejectUnknown(catalog, terms, "");
  return terms;
}
