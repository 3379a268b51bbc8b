import { glossary } from "../question/glossary.js";
import { chunksOf, termOf, wholeOf } from "../question/words.js";
import type { Concept } from "./concepts.js";
import { weightOf } from "./concepts.js";
import type { Match } from "./matching.js";

/** What a question is about: its words without the weak ones and those that say what happened. */
export interface Topic {
  /** How many things it names. "In place pod vertical scaling" is one. */
  size: number;
  /** The weight of its words, without the parts of identifiers. */
  weight: number;
  /** The share of it that a document has; 1 where the question has none. */
  shareIn(match: Match): number;
  /** Whether a text has its one name by itself: `ipvs`, and not only `--cleanup-ipvs`. */
  isNamedIn(text: string): boolean;
}

const LIFECYCLE_WORD =
  /^(?:deprecat\w+|remov(?:ed|al)|dropped|gone|away|retired|ga|stable|graduat\w+|promoted|beta|alpha)$/;

export function topicAmong(concepts: readonly Concept[]): Topic {
  const parts = [...concepts.entries()].filter(
    ([, { word }]) => !LIFECYCLE_WORD.test(word) && !glossary().lists.weak.has(termOf(word)),
  );
  const total = weightOf(parts.map(([, concept]) => concept));
  const words = parts.flatMap(([, concept]) => (concept.isPart ? [] : concept));
  const names = new Set(
    [...(words[0]?.alternatives.keys() ?? [])].filter((name) =>
      words.every(({ alternatives }) => alternatives.has(name)),
    ),
  );
  return {
    size: names.size > 0 ? 1 : words.length,
    weight: weightOf(words),
    isNamedIn: (text) => names.size > 0 && chunksOf(text).some((chunk) => names.has(termOf(wholeOf(chunk)))),
    shareIn: ({ worths }) =>
      total === 0 ? 1 : parts.reduce((sum, [position]) => sum + (worths[position] as number), 0) / total,
  };
}
