import { sum } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import type { Gate } from "../../model/gates.js";
import { glossary } from "../../question/glossary.js";
import { termOf } from "../../question/words.js";
import { type Profile, profilesOf, searchWords } from "./profiles.js";

/** One word of a description, with the keys that may stand for it and what each is worth. */
interface Concept {
  word: string;
  keys: Map<string, number>;
  /** The terms of those keys, each at its best worth. */
  terms: Map<string, number>;
  weight: number;
}

const MOST_WORDS = 30;
const MOST_CANDIDATES = 25;
const LONGEST_PHRASE = 3;
const WORTH = { relatedWord: 0.6, weakWord: 0.35 };
/** By their number, how much of a title few words must hold. "Network policies" does not describe `NetworkPolicyStatus`. */
const LEAST_OF_A_TITLE = [1, 0.85, 0.85, 0.6];
/** From this strength on, a gate has a word in full. */
const HAS_WORD = 1 / 3;
/** From this one on, the word is in what describes the gate and not only in a note. */
const DESCRIBED = 0.7;

function conceptsOf(catalog: Catalog, described: readonly string[]): Concept[] {
  const { byKey, rarity } = profilesOf(catalog);
  const { alternatives, lists } = glossary(catalog.project);
  const words = described.flatMap(searchWords).filter((word) => !/^\d+$/.test(word));
  if (words.length > MOST_WORDS) return [];
  return words.map((word, at) => {
    const term = termOf(word);
    const keys = new Map<string, number>();
    for (let start = Math.max(0, at - LONGEST_PHRASE + 1); start <= at; start++) {
      for (let end = at + 1; end <= Math.min(words.length, start + LONGEST_PHRASE); end++) {
        const run = words.slice(start, end);
        for (const { phrase, relation } of alternatives.get(run.map(termOf).join(" ")) ?? []) {
          keys.set(phrase, Math.max(keys.get(phrase) ?? 0, relation === "same" ? 1 : WORTH.relatedWord));
        }
        keys.set(termOf(run.join("")), 1);
      }
    }
    const names = byKey.has(term) ? [term] : [...keys].flatMap(([key, worth]) => (worth === 1 ? key : []));
    const weight = Math.min(...names.map(rarity)) * (lists.weak.has(term) ? WORTH.weakWord : 1);
    const byWorth = [...keys].sort(([, a], [, b]) => a - b);
    const terms = new Map(byWorth.flatMap(([key, worth]) => key.split(" ").map((part) => [part, worth])));
    return { word, keys, terms, weight };
  });
}

function pairsOf(key: string): string[] {
  const terms = key.split(" ");
  return terms.length <= 2 ? [key] : terms.slice(1).map((term, at) => `${terms[at]} ${term}`);
}

/** A profile holds pairs, so a longer phrase is as strong as its weakest pair. */
const strengthOf = ({ strengths }: Profile, pairs: string[]) =>
  pairs.reduce((least, pair) => Math.min(least, strengths.get(pair) ?? 0), 1);

/** How far a gate's title and the description are each other's words, from 0 to 1 both ways. */
function overlap(catalog: Catalog, title: string[], concepts: Concept[]) {
  const { rarity } = profilesOf(catalog);
  const inTitle = concepts.map(() => 0);
  // `podFailurePolicy` is typed as one word.
  const stems = title.map((term) => term.replace(/i$/, ""));
  const joined = concepts.map(({ word }) => {
    const parts = title.filter((_, at) => word.includes(stems[at] as string));
    return parts.length > 1 ? parts : [];
  });
  const inQuestion = title.map((term) => {
    const worths = concepts.map(({ terms }, at) => (joined[at]?.includes(term) ? 1 : (terms.get(term) ?? 0)));
    for (const [at, worth] of worths.entries()) inTitle[at] = Math.max(inTitle[at] ?? 0, worth);
    return Math.max(...worths) * rarity(term);
  });
  return {
    ofTitle: sum(inQuestion) / (sum(title.map(rarity)) || 1),
    ofQuestion:
      sum(concepts.map(({ weight }, at) => weight * (inTitle[at] ?? 0))) /
      sum(concepts.map(({ weight }) => weight)),
  };
}

/** The gates that share words with a description, each with the evidence for and against it. */
export function candidatesFor(catalog: Catalog, described: readonly string[]) {
  const { byKey } = profilesOf(catalog);
  const concepts = conceptsOf(catalog, described);
  const weighed = (share: (concept: Concept, at: number) => number) =>
    concepts.map((concept, at) => concept.weight * share(concept, at));
  const total = sum(weighed(() => 1));
  const sharing = new Map<Profile, number[]>();
  for (const [at, { keys }] of concepts.entries()) {
    for (const [key, worth] of keys) {
      const pairs = pairsOf(key);
      for (const profile of byKey.get(pairs[0] as string) ?? []) {
        const worths = sharing.get(profile) ?? concepts.map(() => 0);
        worths[at] = Math.max(worths[at] ?? 0, worth * strengthOf(profile, pairs));
        sharing.set(profile, worths);
      }
    }
  }

  return [...sharing]
    .map(([profile, worths]) => ({ profile, worths, mass: sum(weighed((_, at) => worths[at] ?? 0)) }))
    .sort((a, b) => b.mass - a.mass)
    .slice(0, MOST_CANDIDATES)
    .map(({ profile, worths, mass }) => {
      const overlaps = profile.titles.map((title) => overlap(catalog, title, concepts));
      const missed = weighed((_, at) => Math.max(0, 1 - (worths[at] ?? 0) / HAS_WORD));
      const isFullyDescribed = concepts.length > 2 && worths.every((worth) => worth >= DESCRIBED);
      return {
        gate: profile.gate,
        changes: profile.changes,
        /** The share of the description that the gate has words for. */
        breadth: 1 - sum(missed) / total,
        isVague:
          !isFullyDescribed &&
          overlaps.every(({ ofTitle }) => ofTitle < (LEAST_OF_A_TITLE[concepts.length] ?? 0)),
        signals: {
          mass: Math.sqrt(mass),
          name: overlaps[0]?.ofTitle ?? 0,
          title: Math.max(...overlaps.map(({ ofTitle, ofQuestion }) => ofTitle * ofQuestion)),
          missed: Math.max(...missed) / total,
        },
      };
    });
}

/** The words that neither a gate's titles nor its description have. Its notes do not count: they tell of its limits too. */
export function wordsBeside(catalog: Catalog, gate: Gate, words: readonly string[]): string[] {
  const others = words.filter((word) => !gate.name.toLowerCase().includes(word.replaceAll("-", "")));
  if (others.length === 0) return [];
  const described = profilesOf(catalog).byGate.get(gate)?.described;
  return conceptsOf(catalog, words)
    .filter(({ word }) => !gate.name.toLowerCase().includes(word))
    .filter(({ keys }) => ![...keys.keys()].some((key) => pairsOf(key).every((pair) => described?.has(pair))))
    .map(({ word }) => word);
}
