import { termOf, wordsOf } from "../question/words.js";
import type { Concept } from "./concepts.js";
import type { Query } from "./query.js";

const MOST_CONCEPTS_MARKED = 4;
/** A word with less than this share of the heaviest one's weight tells the reader nothing. */
const TELLING = 0.45;
/** The shares of a concept's weight from which a word, and a phrase, stand for it. */
const STANDS_FOR = { word: 0.55, phrase: 0.9 };
/** "Pod" alone is no match for "pod security policy". */
const RARE_IN_PHRASE = 0.01;

/** Tells which words of a note to highlight: the few that say why it was found. */
export function highlighter({ index, glossary, reading, question }: Query): (word: string) => boolean {
  const { weak, filler } = glossary.lists;
  const known = reading.concepts
    .filter(({ word, alternatives }) => alternatives.size > 0 && !weak.has(termOf(word)))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_CONCEPTS_MARKED);
  const telling = known.filter(({ weight }) => weight >= (known[0]?.weight ?? 0) * TELLING);
  const isRare = (term: string) => index.frequencyOf(term) < index.size * RARE_IN_PHRASE;
  const termsOf = ({ alternatives, weight }: Concept) =>
    [...alternatives].flatMap(([phrase, worth]) => {
      if (!phrase.includes(" ")) return worth >= weight * STANDS_FOR.word ? phrase : [];
      return worth >= weight * STANDS_FOR.phrase ? phrase.split(" ").filter(isRare) : [];
    });
  const terms = new Set(telling.flatMap(termsOf));
  return (word) =>
    question.cves.includes(word.toUpperCase()) ||
    wordsOf(word.replace(/^-+/, "")).some(
      (part) => !filler.has(part) && terms.has(termOf(part)) && !weak.has(termOf(part)),
    );
}
