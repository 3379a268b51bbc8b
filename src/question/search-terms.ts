import type { Catalog } from "../model/catalog.js";
import { minorOf } from "../model/versions.js";
import { classifier } from "./classifier.js";
import { glossary } from "./glossary.js";
import { type LearnedIntent, topicTokens } from "./intents.js";
import { ofType, type Token, textOf } from "./lexer.js";
import type { Message } from "./message.js";
import { type NoteType, noteTypesIn } from "./note-types.js";
import { isUnlimited, newestStable, type Scope, type VersionRange } from "./scope.js";
import { kindsIn, sigTokensIn } from "./scoping.js";
import { contentWords } from "./sentence.js";
import { mentionsIn, NEWEST } from "./versions.js";
import { termOf, wholeOf } from "./words.js";

/** What to search for, and among which notes. */
export interface SearchTerms {
  /** The remaining words. Empty when the question asks for all that is in its scope. */
  topic: string;
  /** What sort of note would answer it. */
  noteTypes: NoteType[];
  scope: Scope;
  /** Versions named in passing. They order the results and exclude none. */
  hints: VersionRange[];
}

/** In "go GA" and "since we moved to 1.27" the verb is not what is asked about. */
const PASSING_VERBS =
  /\b(?:go(?:es|ing)?|becomes?|became|reach(?:ed)?|hit) (?=ga\b|stable|beta)|(?<=\b(?:we|i|after|since|the) )(?:mov|upgrad|updat|bump|switch|migrat|go)\w{0,4} (?=(?:to|from) v?\d+\.\d)/g;
/** A question that opens so asks how things stand in a version, and the answer may be older than that. */
const ASKS_FOR_STATE = /^(?:is|are|was|were|do|does|did|can|will|should|has|have|why|how)\b/;
const MOST_WORDS_FILTERED = 4;

const only = (version: string): VersionRange => ({ from: version, to: version });

function newestIn(catalog: Catalog, text: string): VersionRange[] {
  const newest = NEWEST.test(text) && newestStable(catalog.releases.keys());
  return newest ? [only(newest)] : [];
}

/** "Grafana shows the kubelet's memory growing" is about the kubelet. */
function monitoringIn({ project }: Catalog, tokens: readonly Token[]): Token[] {
  const { monitoring, field } = glossary(project).lists;
  const termIn = ({ word }: Token) => termOf(wholeOf(word));
  const isOfProject = tokens.some((token) => field.has(termIn(token)) || /^[a-z]+_\w+_\w+$/.test(token.word));
  return isOfProject ? tokens.filter((token) => monitoring.has(termIn(token))) : [];
}

/** In a request for a list every version, SIG and kind is a filter. With none, it is of the newest minor. */
export function listTermsIn(
  catalog: Catalog,
  { tokens, filters, clusters }: Message,
  intent: LearnedIntent,
): SearchTerms {
  const text = textOf(tokens);
  const mentions = mentionsIn(tokens);
  const bounding = mentions.flatMap((mention) => mention.tokens);
  const topic = textOf(
    topicTokens(classifier(), catalog, intent, tokens).filter((token) => !bounding.includes(token)),
  );
  const ranges = [...filters.scope.ranges, ...mentions.map(({ range }) => range), ...newestIn(catalog, text)];
  const own =
    ofType(tokens, "cluster")[0]?.value ??
    (/\b(?:our|my) (?:current )?(?:version|cluster|release|minor)\b/.test(text) ? clusters[0] : undefined);
  const usual = own?.version ?? newestStable(catalog.releases.keys());
  if (intent === "list" && ranges.length === 0 && !topic && !filters.hasFilters && usual)
    ranges.push(only(minorOf(usual)));
  const sigs = [...filters.scope.sigs, ...sigTokensIn(tokens).map(({ value }) => value)];
  return {
    topic,
    noteTypes: [],
    scope: { sigs, kinds: [...filters.scope.kinds, ...kindsIn(text)], ranges },
    hints: [],
  };
}

/** In any other sentence a version is a filter only beside a few keywords, and a SIG only when it is called one. */
export function searchTermsIn(catalog: Catalog, { tokens, filters }: Message): SearchTerms {
  const text = textOf(tokens);
  const mentions = mentionsIn(tokens);
  const sigs = sigTokensIn(tokens, true);
  const scoping = new Set([
    ...mentions.flatMap((mention) => mention.tokens),
    ...sigs,
    ...monitoringIn(catalog, tokens),
  ]);
  const isPlace = (token: Token, at: number) =>
    token.type === "cluster" && /^(?:on|in|for)$/.test(tokens[at - 1]?.word ?? "");
  const kept = tokens
    .map((token, at) => (scoping.has(token) || isPlace(token, at) ? "" : token.text))
    .join(" ");
  const passing: string[] = text.match(PASSING_VERBS) ?? [];
  const topic = passing
    .reduce((rest, verb) => rest.replace(new RegExp(`\\b${verb}`), ""), kept)
    .replace(NEWEST, " ");

  const noteTypes = noteTypesIn(text.replace(/ ([,.:;?!])/g, "$1"));
  const words = contentWords(topic);
  const isTerse =
    words.length <= MOST_WORDS_FILTERED && !ASKS_FOR_STATE.test(text) && !noteTypes.includes("fix");
  const limits = mentions.filter(({ isLimit }) => isLimit && isTerse);
  const scope = {
    sigs: [...filters.scope.sigs, ...sigs.map(({ value }) => value)],
    kinds: filters.scope.kinds,
    ranges: [...filters.scope.ranges, ...limits.map(({ range }) => range)],
  };
  // "Broken after 1.25" means since the move to it.
  const hints = mentions
    .filter((mention) => !limits.includes(mention))
    .map(({ range }) => (range.to ? range : { from: range.from }));
  return {
    topic: words.length === 0 && !isUnlimited(scope) ? "" : topic,
    ...{ noteTypes, scope },
    hints: [...hints, ...newestIn(catalog, text)],
  };
}
