import { glossary } from "../question/glossary.js";
import type { Question } from "../question/question.js";
import { termOf, wholeOf } from "../question/words.js";
import type { Reading } from "./concepts.js";
import { weightOf } from "./concepts.js";
import type { Match } from "./matching.js";
import type { TermIndex } from "./term-index.js";

/** Why the best matches are no answer. */
export type Doubt =
  | { reason: "unknown-name"; names: string[] }
  | { reason: "other-software"; name: string }
  | { reason: "weak-match" };

export interface Evidence {
  index: TermIndex;
  question: Question;
  reading: Reading;
  /** How the best few changes match. */
  best: readonly Match[];
  /** Whether the question names the project. */
  isNamed: boolean;
}

/** How much of a question the best notes must cover. The less it sounds like this field, the more. */
const NEEDED = {
  inField: 0.18,
  technical: 0.3,
  besideOtherName: 0.5,
  plainWords: 0.62,
  otherSoftware: 0.9,
};
/** The weight of about five uncommon words in a row. */
const QUOTED_WEIGHT = 16;
/** The weight of about three everyday words. */
const LEAST_PLAIN_WEIGHT = 9;
/** The subject of a question is among its first words. */
const SUBJECT_WORDS = 4;
/** How short a question is, and how much of it is in no note, when it is about that. A symptom names its own things. */
const UNHEARD_OF = { symptom: { words: 4, share: 0.55 }, other: { words: 6, share: 0.39 } };
/** A word this long and this heavy that is not English is an identifier of a few notes. */
const RARE_NAME = { length: 8, weight: 7.5 };
const WORDS_BESIDE_A_NAME = 5;
const WORDS_OF_A_PASTE = 25;

export function doubtAbout(evidence: Evidence): Doubt | undefined {
  const { reading, best } = evidence;
  const coverage = Math.max(0, ...best.map((match) => match.coverage));
  const names = unknownSubjects(evidence, coverage);
  if (names.length > 0) return { reason: "unknown-name", names };

  // Most of a long paste is beside the point, so one line that a note quotes is enough.
  const weight = weightOf(reading.concepts);
  if (best.some(({ closeness }) => closeness * weight >= QUOTED_WEIGHT)) return undefined;

  const other = otherSoftware(evidence);
  if (other && coverage < other.needed) return { reason: "other-software", name: other.name };

  return hasSubject(evidence) && coverage >= neededCoverage(evidence) ? undefined : { reason: "weak-match" };
}

const unheardOf = ({ concepts }: Reading) => concepts.filter(({ alternatives }) => alternatives.size === 0);
const isSymptom = ({ intents }: Question) => intents.includes("fix");

function sharesRareName({ reading, best }: Evidence): boolean {
  return reading.concepts.some(
    ({ word, weight }, position) =>
      word.length >= RARE_NAME.length && weight >= RARE_NAME.weight && best[0]?.worths[position] === weight,
  );
}

function neededCoverage(evidence: Evidence): number {
  const { question, reading, isNamed } = evidence;
  if (reading.inField || isNamed || sharesRareName(evidence)) return NEEDED.inField;
  const namesVersion = question.hints.length + question.scope.ranges.length > 0;
  if (reading.hasJargon || namesVersion) return NEEDED.technical;
  // "Any update on the budget" matches a note in full. A sentence needs more words than that, or a release's.
  const isSentence = reading.terms.length > reading.concepts.length;
  const asksAboutReleases = question.intents.some((intent) => intent !== "fix" && intent !== "feature");
  const least = isSentence && !asksAboutReleases ? LEAST_PLAIN_WEIGHT / weightOf(reading.concepts) : 0;
  return Math.max(NEEDED.plainWords, least);
}

/** False where every word is weak, or where a short question turns on a word that no note has. */
function hasSubject({ question, reading }: Evidence): boolean {
  const { concepts } = reading;
  const unknown = unheardOf(reading).filter(({ word }) => !/\d/.test(word));
  const { words, share } = isSymptom(question) ? UNHEARD_OF.symptom : UNHEARD_OF.other;
  if (concepts.length <= words && weightOf(unknown) > weightOf(concepts) * share) return false;
  return concepts.some(({ word }) => !glossary().lists.weak.has(termOf(word)));
}

/** In a pasted error an unknown name is usually the asker's own object. Elsewhere it is what they ask about. */
function unknownSubjects({ index, question, reading, best }: Evidence, coverage: number): string[] {
  const isIncidental = reading.concepts.length >= WORDS_OF_A_PASTE || coverage >= NEEDED.besideOtherName;
  return [...reading.unknownNames].flatMap(([name, parts]) => {
    const isSpeltOut = best.some(({ document }) => parts.every((part) => index.holds(document, part)));
    const isAlone = reading.concepts.length <= parts.length + WORDS_BESIDE_A_NAME;
    const isSubject = isAlone || (!isIncidental && (!isSymptom(question) || name.startsWith("--")));
    return isSubject && !isSpeltOut ? name : [];
  });
}

/** Other software that the question seems to be about, and the coverage that would show otherwise. */
function otherSoftware(evidence: Evidence): { name: string; needed: number } | undefined {
  const { index, question, reading, best, isNamed } = evidence;
  const listed = glossary().lists["other software"];
  const hasRelease = (name: string) =>
    new RegExp(`\\b${name} (?:\\w+ )?(?:v?\\d|version|release)`).test(question.topic);
  const words = reading.concepts.filter(({ isPart }) => !isPart).map(({ word }) => word);
  const name =
    words.find((word) => listed.has(termOf(wholeOf(word)))) ??
    [...listed].find((phrase) => phrase.includes(" ") && reading.phrases.has(phrase)) ??
    unheardOf(reading)
      .map(({ word }) => word)
      .find((word) => /^\w+$/.test(word) && hasRelease(word));
  if (name === undefined || isNamed) return undefined;

  // Helm and Grafana also appear in questions about a cluster, but then seldom with a release of their own.
  const isVersioned = hasRelease(name) || /\d\.\d/.test(question.topic);
  if (reading.inField) {
    if (hasRelease(name) && !isSymptom(question)) return { name, needed: NEEDED.plainWords };
    return words[0] === name ? { name, needed: NEEDED.technical } : undefined;
  }
  const isMentioned = best.some(({ document }) => index.holds(document, termOf(wholeOf(name))));
  if (isVersioned || !reading.hasJargon)
    return { name, needed: isMentioned ? NEEDED.plainWords : NEEDED.otherSoftware };
  return words.indexOf(name) < SUBJECT_WORDS ? { name, needed: NEEDED.besideOtherName } : undefined;
}
