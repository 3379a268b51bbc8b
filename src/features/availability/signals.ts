import { unique } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import type { Change } from "../../model/note.js";
import { glossary } from "../../question/glossary.js";
import { termOf } from "../../question/words.js";
import { type Profile, profilesOf, tellingWords } from "./profiles.js";

/** One word of a description, with the keys that may stand for it and what each is worth. */
interface Concept {
  keys: Map<string, number>;
  weight: number;
  /** From 0 to 2, how much it looks like a field's name: long, and rare. */
  identifier: number;
}

const MOST_WORDS = 25;
const MOST_CANDIDATES = 25;
const LONGEST_PHRASE = 3;
const WORTH = { relatedWord: 0.6, weakWord: 0.35 };
const IDENTIFIER = { shortest: 9, usual: 12, rarity: 4.5 };
/** From this strength on, a gate has a word in full. */
const HAS_WORD = 1 / 3;

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

function conceptsOf(catalog: Catalog, described: readonly string[]): Concept[] {
  const { byKey, rarity } = profilesOf(catalog);
  const { alternatives, lists } = glossary(catalog.project);
  const words = described.flatMap(tellingWords).filter((word) => !/^\d+$/.test(word));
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
    const isIdentifier = word.length >= IDENTIFIER.shortest && weight > IDENTIFIER.rarity;
    return { keys, weight, identifier: isIdentifier ? Math.min(2, word.length / IDENTIFIER.usual) : 0 };
  });
}

/** A profile holds pairs, so a longer phrase is as strong as its weakest pair. */
function strengthOf({ strengths }: Profile, key: string): number {
  const terms = key.split(" ");
  if (terms.length <= 2) return strengths.get(key) ?? 0;
  return Math.min(...terms.slice(1).map((term, at) => strengths.get(`${terms[at]} ${term}`) ?? 0));
}

/** How far a gate's title and the description are each other's words, from 0 to 1 both ways. */
function overlap(catalog: Catalog, title: string[], concepts: Concept[]) {
  const { rarity, byKey } = profilesOf(catalog);
  const inTitle = concepts.map(() => 0);
  const inQuestion = title.map((term) => {
    const worths = concepts.map(({ keys }) => {
      const holds = (key: string) =>
        key.split(" ").includes(term) ||
        // `podFailurePolicy` is typed as one word.
        (byKey.has(key) &&
          !key.includes(" ") &&
          key.includes(term) &&
          title.filter((part) => key.includes(part)).length > 1);
      return Math.max(0, ...[...keys].map(([key, worth]) => (holds(key) ? worth : 0)));
    });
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
export function candidatesFor(catalog: Catalog, described: readonly string[], found: readonly Change[]) {
  const { byKey } = profilesOf(catalog);
  const concepts = conceptsOf(catalog, described);
  const weighed = (share: (concept: Concept, at: number) => number) =>
    concepts.map((concept, at) => concept.weight * share(concept, at));
  const total = sum(weighed(() => 1));
  const unknown = sum(weighed(({ keys }) => Number(![...keys.keys()].some((key) => byKey.has(key))))) / total;
  const sharing = unique(
    concepts.flatMap(({ keys }) => [...keys.keys()].flatMap((key) => byKey.get(key) ?? [])),
  );

  return sharing
    .map((profile) => {
      const worths = concepts.map(({ keys }) =>
        Math.max(...[...keys].map(([key, worth]) => worth * strengthOf(profile, key))),
      );
      return { profile, worths, mass: sum(weighed((_, at) => worths[at] ?? 0)) };
    })
    .sort((a, b) => b.mass - a.mass)
    .slice(0, MOST_CANDIDATES)
    .map(({ profile, worths, mass }) => {
      const overlaps = profile.titles.map((title) => overlap(catalog, title, concepts));
      const missed = weighed((_, at) => Math.max(0, 1 - (worths[at] ?? 0) / HAS_WORD));
      const place = found.findIndex((change) => profile.changes.has(change));
      return {
        gate: profile.gate,
        /** The share of the description that the gate has words for. */
        breadth: 1 - sum(missed) / total,
        signals: {
          coverage: mass / total,
          mass: Math.sqrt(mass),
          title: Math.max(...overlaps.map(({ ofTitle }) => ofTitle)),
          exactTitle: Math.max(...overlaps.map(({ ofTitle, ofQuestion }) => ofTitle * ofQuestion)),
          identifier: Math.max(...concepts.map(({ identifier }, at) => identifier * (worths[at] ?? 0))),
          found: place < 0 ? 0 : 1 / (1 + place),
          unknown,
        },
      };
    });
}
