import { sum } from "../base/collections.js";
import type { ParsedTopic } from "./concepts.js";
import { weightOf } from "./concepts.js";
import { phraseEnd, type SearchIndex } from "./search-index.js";

/** How one document's words meet a question's. Each share is between 0 and about 1. */
export interface Match {
  document: number;
  /** What it has of each concept, at most the concept's weight. */
  worths: number[];
  /** The share of the question's weight that the document has, whatever its length. */
  coverage: number;
  /** The same, a related word counting as much as the word itself. */
  reach: number;
  /** The share of the question's weight whose neighbours are neighbours in the document too. */
  closeness: number;
  /** The share of the question's weight that it has, each word counting for less the later it comes. */
  opening: number;
}

const NEAR_IN_QUESTION = 2;
const NEAR_IN_NOTE = 4;
/** A word this far into a note counts half towards its opening. */
const HALF_OPENING = 12;
const NONE: never[] = [];

interface Occurrence {
  concept: number;
  worth: number;
  start: number;
  end: number;
}

/** Reads documents word by word, which is affordable for the best few only. */
export function matcher(index: SearchIndex, { concepts }: ParsedTopic): (document: number) => Match {
  const byFirstTerm = new Map<number, { concept: number; worth: number; ids: number[] }[]>();
  concepts.forEach(({ alternatives }, concept) => {
    for (const [phrase, worth] of alternatives) {
      const ids = phrase.split(" ").map((term) => index.idOf(term));
      const first = ids[0] as number;
      byFirstTerm.set(first, [...(byFirstTerm.get(first) ?? []), { concept, worth, ids }]);
    }
  });
  const total = weightOf(concepts);

  return (document) => {
    const sequence = index.sequences[document] as number[];
    const occurrences: Occurrence[] = [];
    const found = concepts.map(() => 0);
    const early = concepts.map(() => 0);
    sequence.forEach((id, start) => {
      for (const { concept, worth, ids } of byFirstTerm.get(id) ?? NONE) {
        const end = phraseEnd(sequence, start, ids);
        if (end < 0) continue;
        occurrences.push({ concept, worth, start, end });
        found[concept] = Math.max(found[concept] as number, worth);
        early[concept] = Math.max(early[concept] as number, worth / (1 + start / HALF_OPENING));
      }
    });
    return {
      document,
      worths: found,
      coverage: sum(found) / total,
      reach: sum(concepts.map(({ weight }, concept) => (found[concept] ? weight : 0))) / total,
      closeness: pairedWorth(occurrences) / total,
      opening: sum(early) / total,
    };
  };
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
  return sum([...pairs.values()]);
}
