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
const NEEDED = { inField: 0.18, withJargon: 0.33, plainWords: 0.62, otherSoftware: 0.9 };
const JUDGED = 3;
/** About five uncommon words in a row. */
const QUOTED_WEIGHT = 16;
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
    const isSpeltOut = best.some(({ match }) => parts.every((part) => index.holds(match.document, part)));
    const isSubject = !isSymptom || name.startsWith("--") || reading.concepts.length <= parts.length + 5;
    return isSubject && !isSpeltOut;
  });
  if (names.length > 0) return { reason: "unknown-name", names: names.map(([name]) => name) };

  const inField = reading.inField || isNamed;
  const isTechnical = reading.hasJargon || question.hints.length + question.scope.ranges.length > 0;
  const versioned = [...text.toLowerCase().matchAll(VERSIONED_WORD)].map(([, word]) => word);
  const other =
    reading.concepts.find(({ word }) => lists["other software"].has(termOf(word)))?.word ??
    [...lists["other software"]].find((phrase) => reading.phrases.has(phrase)) ??
    reading.unknownWords.find((word) => versioned.includes(word));
  // Helm and Grafana also appear in questions about a cluster, but then seldom with a release of their own.
  const hasOwnRelease =
    /\d\.\d/.test(question.topic) || new RegExp(`${other} (?:v?\\d|version|release)`).test(question.topic);
  if (other !== undefined && !inField && (hasOwnRelease || !isTechnical)) {
    const isMentioned = best.some(({ match }) => index.holds(match.document, termOf(other)));
    if (coverage < (isMentioned ? NEEDED.plainWords : NEEDED.otherSoftware))
      return { reason: "other-software", name: other };
  }

  const needed = inField ? NEEDED.inField : isTechnical ? NEEDED.withJargon : NEEDED.plainWords;
  const hasSubject = reading.concepts.some(({ word }) => !lists.weak.has(termOf(word)));
  // Most of a long paste is beside the point, so one line that a note quotes is enough.
  const weight = reading.concepts.reduce((sum, concept) => sum + concept.weight, 0);
  const isQuoted = best.some(({ match }) => match.closeness * weight >= QUOTED_WEIGHT);
  return hasSubject && (coverage >= needed || isQuoted) ? undefined : { reason: "weak-match" };
}
