import type { Reading } from "./concepts.js";
import { glossary } from "./glossary.js";
import type { Question } from "./question.js";
import type { Ranked } from "./ranking.js";
import type { TermIndex } from "./term-index.js";
import { termOf } from "./words.js";

/** Why the best matches are no answer. */
export type Doubt =
  | { reason: "unknown-name"; names: string[] }
  | { reason: "other-software"; name: string }
  | { reason: "weak-match" };

/** How much of a question the best notes must cover. The less it sounds like this field, the more. */
const NEEDED = { inField: 0.22, withJargon: 0.36, plainWords: 0.62, otherSoftware: 0.9 };
const JUDGED = 3;
const VERSIONED_WORD = /([a-z][a-z\d]{1,30}) v?\d+\.\d/g;

interface Evidence {
  question: Question;
  reading: Reading;
  ranked: readonly Ranked[];
  /** Whether the question names the project. */
  isNamed: boolean;
}

export function doubtAbout(
  index: TermIndex,
  { question, reading, ranked, isNamed }: Evidence,
  text: string,
): Doubt | undefined {
  const best = ranked.slice(0, JUDGED);
  const coverage = Math.max(0, ...best.map(({ match }) => match.coverage));
  const { lists } = glossary();
  const isSymptom = question.intents.includes("fix");

  // In a pasted error an unknown name is usually the asker's own object. Elsewhere it is the subject.
  const names = [...reading.unknownNames].filter(([name, parts]) => {
    const isSpeltOut = best.some(({ match }) => {
      const sequence = index.sequenceOf(match.document);
      return parts.every((part) => sequence.includes(index.idOf(part)));
    });
    const isSubject = !isSymptom || name.startsWith("--") || reading.concepts.length <= parts.length + 5;
    return isSubject && !isSpeltOut;
  });
  if (names.length > 0) return { reason: "unknown-name", names: names.map(([name]) => name) };

  const inField = reading.inField || isNamed;
  const versioned = [...text.toLowerCase().matchAll(VERSIONED_WORD)].map(([, word]) => word);
  const other =
    reading.concepts.find(({ word }) => lists["other software"].has(termOf(word)))?.word ??
    [...lists["other software"]].find((phrase) => reading.phrases.has(phrase)) ??
    reading.unknownWords.find((word) => versioned.includes(word));
  const isOwnSubject = other !== undefined && (!inField || versioned.includes(other));
  if (isOwnSubject) {
    const isMentioned = best.some(({ match }) =>
      index.sequenceOf(match.document).includes(index.idOf(termOf(other))),
    );
    const needed = isMentioned ? NEEDED.plainWords : inField ? NEEDED.withJargon : NEEDED.otherSoftware;
    if (coverage < needed) return { reason: "other-software", name: other };
  }

  const needed = inField ? NEEDED.inField : reading.hasJargon ? NEEDED.withJargon : NEEDED.plainWords;
  const hasSubject = reading.concepts.some(({ word }) => !lists.weak.has(termOf(word)));
  return hasSubject && coverage >= needed ? undefined : { reason: "weak-match" };
}
