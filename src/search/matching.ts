import type { Concept, Reading } from "./concepts.js";
import { weightOf } from "./concepts.js";
import { phraseEnd, type TermIndex } from "./term-index.js";

/** How one document's words meet a question's. Each share is between 0 and about 1. */
export interface Match {
  document: number;
  /** What it has of each concept, at most the concept's weight. */
  worths: number[];
  /** The share of the question's weight that the document has, whatever its length. */
  coverage: number;
  /** The same, a related word counting as much as the word itself. */
  reach: number;
  /** The share of the question's concepts that it has. */
  breadth: number;
  /** The share of the question's weight whose neighbours are neighbours in the document too. */
  closeness: number;
  /** The same for pairs of words exactly as asked, small words included, as in a quoted error. */
  verbatim: number;
  /** The share of the weight of the document's first words that the question asks about. */
  focus: number;
  /** The share of the question's weight that it has, each word counting for less the later it comes. */
  opening: number;
}

/** A stand-in worth less than this share is a common word: slow to look up, and it picks out no note. */
const FAINT = 0.35;
const NEAR_IN_QUESTION = 2;
const NEAR_IN_NOTE = 4;
const OPENING_TERMS = 25;
/** A word this far into a note counts half towards its opening. */
const HALF_OPENING = 12;

/** Every document's BM25 score, each concept counting once. */
export function scoreAll(index: TermIndex, concepts: readonly Concept[]): Float32Array {
  const totals = new Float32Array(index.documentCount);
  const best = new Float32Array(index.documentCount);
  for (const { alternatives, weight } of concepts) {
    best.fill(0);
    for (const [phrase, worth] of alternatives) {
      if (worth < weight * FAINT) continue;
      const { documents, fits } = index.hitsOf(phrase);
      for (let at = 0; at < documents.length; at++) {
        const document = documents[at] as number;
        const gain = worth * (fits[at] as number) - (best[document] as number);
        if (gain <= 0) continue;
        (best[document] as number) += gain;
        (totals[document] as number) += gain;
      }
    }
  }
  return totals;
}

interface Occurrence {
  concept: number;
  worth: number;
  start: number;
  end: number;
}

/** Reads documents word by word, which is affordable for the best few only. */
export function matcher(index: TermIndex, { concepts, terms }: Reading): (document: number) => Match {
  const byFirstTerm = new Map<number, { concept: number; worth: number; ids: number[] }[]>();
  concepts.forEach(({ alternatives }, concept) => {
    for (const [phrase, worth] of alternatives) {
      const ids = phrase.split(" ").map((term) => index.idOf(term));
      const first = ids[0] as number;
      byFirstTerm.set(first, [...(byFirstTerm.get(first) ?? []), { concept, worth, ids }]);
    }
  });
  const total = weightOf(concepts);

  const rarityOf = (id: number) => index.rarity(index.frequencyOf(id));
  const followers = new Map<number, Set<number>>();
  terms
    .map((term) => index.idOf(term))
    .forEach((id, at, ids) => {
      followers.set(id, (followers.get(id) ?? new Set<number>()).add(ids[at + 1] ?? -1));
    });

  // Most words of a note are not in the question, and an array tells so faster than the maps.
  const isAsked = new Uint8Array(index.vocabulary.terms.length);
  for (const id of [...byFirstTerm.keys(), ...followers.keys()]) isAsked[id] = 1;

  return (document) => {
    const sequence = index.sequenceOf(document);
    const occurrences: Occurrence[] = [];
    const found = concepts.map(() => 0);
    const early = concepts.map(() => 0);
    let [mass, matchedMass, matchedUntil] = [0, 0, -1];
    const quoted = new Map<string, number>();
    const readAskedTerm = (id: number, start: number) => {
      const next = sequence[start + 1];
      if (next !== undefined && followers.get(id)?.has(next)) {
        quoted.set(`${id} ${next}`, 1 + Math.min(rarityOf(id), rarityOf(next)));
      }
      for (const { concept, worth, ids } of byFirstTerm.get(id) ?? []) {
        const end = phraseEnd(sequence, start, ids);
        if (end < 0) continue;
        occurrences.push({ concept, worth, start, end });
        found[concept] = Math.max(found[concept] as number, worth);
        early[concept] = Math.max(early[concept] as number, worth / (1 + start / HALF_OPENING));
        matchedUntil = Math.max(matchedUntil, end);
      }
    };
    sequence.forEach((id, start) => {
      if (isAsked[id]) readAskedTerm(id, start);
      if (start >= OPENING_TERMS) return;
      const rarity = rarityOf(id);
      mass += rarity;
      if (start <= matchedUntil) matchedMass += rarity;
    });
    return {
      document,
      worths: found,
      coverage: sum(found) / total,
      reach: sum(concepts.map(({ weight }, concept) => (found[concept] ? weight : 0))) / total,
      breadth:
        sum(found.map((worth, concept) => Math.sqrt(worth / (concepts[concept] as Concept).weight))) /
        concepts.length,
      closeness: pairedWorth(occurrences) / total,
      verbatim: sum(quoted.values()) / total,
      focus: matchedMass / mass,
      opening: sum(early) / total,
    };
  };
}

function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** `occurrences` are in the document's order. */
function pairedWorth(occurrences: readonly Occurrence[]): number {
  const pairs = new Map<number, number>();
  occurrences.forEach((one, at) => {
    for (let next = at + 1; next < occurrences.length; next++) {
      const other = occurrences[next] as Occurrence;
      const gap = other.start - one.end;
      if (gap > NEAR_IN_NOTE) break;
      const apart = Math.abs(other.concept - one.concept);
      if (gap < 1 || apart === 0 || apart > NEAR_IN_QUESTION) continue;
      const inOrder = other.concept > one.concept ? 1 : 0.7;
      const worth = (inOrder * Math.min(one.worth, other.worth)) / (apart * Math.sqrt(gap));
      const pair = Math.min(one.concept, other.concept) * NEAR_IN_QUESTION + apart;
      pairs.set(pair, Math.max(worth, pairs.get(pair) ?? 0));
    }
  });
  return sum(pairs.values());
}
