import { readFileSync } from "node:fs";
import { listsBy } from "../base/collections.js";
import type { Catalog } from "../model/catalog.js";
import type { Cluster } from "../model/cluster.js";
import { isMinor } from "../model/versions.js";
import { addonIn } from "./addon.js";
import { isEnglish, typosBetween } from "./dictionary.js";
import { glossary } from "./glossary.js";
import { CLUSTER_LIKE, lex, type Token } from "./lexer.js";
import { PROGRAM_WORDS, partsIn } from "./programs.js";
import { isTechnical } from "./subjects.js";
import { withOwnVersionsOnly } from "./versions.js";
import { termOf } from "./words.js";

/** A logistic regression over a message's words, which `npm run learn` fits from assets/intents/. */
export interface Model {
  /** Of the examples that it was fitted on. */
  hash: string;
  /** By intent, the words that its examples are made of. Any other word of a message is its topic. */
  words: Record<string, string[]>;
  /** By feature, what it adds to each intent's log-odds. */
  weights: Record<string, Record<string, number>>;
}

export const MODEL_FILE = new URL("../../assets/intent-model.txt", import.meta.url);
const SHORTEST_RESPELLED = 5;

export class Classifier {
  private readonly stems: Map<string, Set<string>>;
  private readonly vocabulary: Set<string>;
  private readonly byInitial: Map<string, string[]>;

  constructor(readonly model: Model) {
    const words = new Set(Object.values(model.words).flat());
    const stems = new Map([...words].map((word) => [word, termOf(word)]));
    this.stems = new Map(
      Object.entries(model.words).map(([intent, own]) => [
        intent,
        new Set(own.map((word) => stems.get(word) ?? word)),
      ]),
    );
    this.vocabulary = new Set(stems.values());
    this.byInitial = listsBy([...words], (word) => word.charAt(0));
  }

  /** The tokens of a sentence, in which a typo of a word that the examples have is put right. */
  tokensOf(catalog: Catalog, text: string, clusters: readonly Cluster[]): Token[] {
    const respell = (word: string) => {
      if (word.length < SHORTEST_RESPELLED || /[^a-z]/.test(word) || this.vocabulary.has(termOf(word)))
        return word;
      // The z of `statusz` and `healthz` is no typo.
      const near = this.byInitial
        .get(word.charAt(0))
        ?.find(
          (known) =>
            known.length >= SHORTEST_RESPELLED && typosBetween(word, known) === 1 && word !== `${known}z`,
        );
      return near &&
        !isEnglish(word) &&
        !isTechnical(catalog, word) &&
        !glossary(catalog.project).words.has(word)
        ? near
        : word;
    };
    const tokens = withOwnVersionsOnly(catalog, lex(catalog, text, clusters, respell));
    const own = addonIn(tokens)?.tokens.at(-1);
    return tokens.map((token) =>
      token === own && token.type === "version" ? { ...token, type: "word" } : token,
    );
  }

  /** Whether the examples of an intent have this word, other than as their topic. */
  explains(intent: string, word: string): boolean {
    return this.stems.get(intent)?.has(termOf(word)) ?? false;
  }

  /** A value stands for its type, and a word that no example has for "a name" or "a word". */
  private symbolsOf(catalog: Catalog, token: Token): string[] {
    const { type, word } = token;
    if (type === "version") return [isMinor(token.value) ? "<minor>" : "<patch>"];
    if (type === "sig" && /^(?:nodes?|release|api|cloud|security|pm)$/.test(word)) return [termOf(word)];
    if (type === "sig" && word.startsWith("sig")) return ["sig", "<sig>"];
    if (type === "mark") return [word];
    if (CLUSTER_LIKE.test(word)) return ["<cluster>"];
    if (type !== "word" && type !== "kind") return [`<${type}>`];
    if (partsIn(word, PROGRAM_WORDS).length > 0 && !word.startsWith("-")) return ["<program>"];
    return word.split(" ").map((part) => {
      if (this.vocabulary.has(termOf(part))) return termOf(part);
      return isTechnical(catalog, part) || !isEnglish(part) ? "<name>" : "<word>";
    });
  }

  symbolsIn(catalog: Catalog, tokens: readonly Token[]): string[] {
    const addon = addonIn(tokens);
    return tokens.flatMap((token) => {
      if (token === addon?.tokens[0]) return addon.version ? ["<addon>", "<release>"] : ["<addon>"];
      return addon?.tokens.includes(token) ? [] : this.symbolsOf(catalog, token);
    });
  }

  /** Every intent with its probability, the likeliest first. */
  rank(catalog: Catalog, tokens: readonly Token[]): { intent: string; chance: number }[] {
    const features = featuresOf(this.symbolsIn(catalog, tokens));
    const odds = new Map(Object.keys(this.model.words).map((intent) => [intent, 0]));
    const scale = 1 / Math.sqrt(features.length);
    for (const feature of features) {
      const weights = this.model.weights[feature] ?? {};
      for (const intent in weights)
        odds.set(intent, (odds.get(intent) ?? 0) + (weights[intent] ?? 0) * scale);
    }
    const total = [...odds.values()].reduce((sum, value) => sum + Math.exp(value), 0);
    return [...odds]
      .map(([intent, value]) => ({ intent, chance: Math.exp(value) / total }))
      .sort((a, b) => b.chance - a.chance);
  }
}

/** Each symbol, each pair of neighbours, and how many there are of some. */
export function featuresOf(symbols: readonly string[]): string[] {
  const words = symbols.filter((symbol) => /\w/.test(symbol));
  const count = (pattern: RegExp) => Math.min(3, words.filter((word) => pattern.test(word)).length);
  return [
    ...new Set([
      ...symbols.map((symbol) => `=${symbol}`),
      ...[...words, "$"].map((word, at) => `${words[at - 1] ?? "^"} ${word}`),
      `#names ${count(/^<name>/)}`,
      `#words ${count(/^<word>/)}`,
      `#versions ${count(/^<(?:minor|patch)>/)}`,
      `#length ${Math.round(Math.log2(words.length + 1))}`,
    ]),
  ];
}

let shipped: Classifier | undefined;

export function classifier(): Classifier {
  shipped ??= new Classifier(JSON.parse(readFileSync(MODEL_FILE, "utf8")));
  return shipped;
}
