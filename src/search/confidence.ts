import { speaksOf } from "../question/glossary.js";
import type { Question } from "../question/question.js";
import { termOf, wholeOf } from "../question/words.js";
import { weightOf } from "./concepts.js";
import type { Query } from "./query.js";
import type { Ranked } from "./ranking.js";
import { type Signals, weighed } from "./signals.js";
import { WEIGHTS } from "./weights.js";

/** Why the best matches are no answer. */
export type Doubt =
  | { reason: "unknown-name"; names: string[] }
  | { reason: "other-software"; name: string }
  | { reason: "weak-match" };

const JUDGED = 3;
/** The weight of about five uncommon words in a row. */
const QUOTED_WEIGHT = 16;
/** The share of a question that a note must cover for an unknown name in it to be beside the point. */
const BESIDE_A_NAME = 0.5;
const WORDS_BESIDE_A_NAME = 5;
const WORDS_OF_A_PASTE = 25;

export function doubtAbout(query: Query, ranked: readonly Ranked[]): Doubt | undefined {
  const best = ranked.slice(0, JUDGED);
  const names = unknownSubjects(query, best);
  if (names.length > 0) return { reason: "unknown-name", names };

  // Most of a long paste is beside the point, so one line that a note quotes is enough.
  const weight = weightOf(query.reading.concepts);
  if (best.some(({ match }) => match.closeness * weight >= QUOTED_WEIGHT)) return undefined;

  const signs = signsOfAnswer(query, ranked);
  if (signs && weighed(signs, WEIGHTS.answer) >= 0) return undefined;
  const name = otherSoftware(query);
  return name ? { reason: "other-software", name } : { reason: "weak-match" };
}

/** What speaks for and against there being an answer among the best changes. Nothing does if every word is weak. */
export function signsOfAnswer(query: Query, ranked: readonly Ranked[]): Signals | undefined {
  const { catalog, index, glossary, question, reading, topic } = query;
  const { concepts, phrases } = reading;
  if (ranked.length === 0 || concepts.every(({ word }) => glossary.lists.weak.has(termOf(word))))
    return undefined;
  const most = (measure: (one: Ranked) => number) => Math.max(...ranked.slice(0, JUDGED).map(measure));
  const weight = weightOf(concepts);
  const coverage = most(({ match }) => topic.shareIn(match));
  const inField = question.namesProject || speaksOf(catalog.project, phrases);
  const namesVersion = question.hints.length + question.scope.ranges.length > 0;
  const isTechnical = inField || reading.hasJargon || namesVersion;
  const other = otherSoftware(query);
  return {
    always: 1,
    // In units of the rarest word, so that it holds for a small project too.
    score: Math.log(0.5 + most(({ score }) => score) / index.rarity(1)),
    unheardOf: weightOf(concepts.filter(({ alternatives }) => alternatives.size === 0)) / weight,
    inField: Number(inField),
    // A short question scores little however well it is answered.
    whole: isTechnical || reading.isKeywords ? coverage ** 3 : 0,
    namesVersion: Number(namesVersion),
    // Helm and Prometheus also come up in questions about the project, but seldom as their first words.
    otherSoftware: Number(
      other !== undefined && (!inField || concepts.slice(0, 2).some(({ word }) => word === other)),
    ),
    otherRelease: Number(other !== undefined && hasRelease(question, other)),
    asksForFeature: Number(question.noteTypes.join() === "feature"),
    asksForStep: Number(question.noteTypes.some((intent) => intent !== "fix" && intent !== "feature")),
  };
}

/** In a pasted error an unknown name is usually the asker's own object. Elsewhere it is what they ask about. */
function unknownSubjects({ index, question, reading }: Query, best: readonly Ranked[]): string[] {
  const { length } = reading.concepts;
  const isIncidental =
    length >= WORDS_OF_A_PASTE || best.some(({ match }) => match.coverage >= BESIDE_A_NAME);
  return [...reading.unknownNames].flatMap(([name, parts]) => {
    const isSpeltOut = best.some(({ document }) => parts.every((part) => index.holds(document, part)));
    const isAlone = length <= parts.length + WORDS_BESIDE_A_NAME;
    const isSubject =
      isAlone || (!isIncidental && (!question.noteTypes.includes("fix") || name.startsWith("--")));
    return isSubject && !isSpeltOut ? name : [];
  });
}

const hasRelease = ({ topic }: Question, word: string) =>
  /^\w+$/.test(word) && new RegExp(`\\b${word} (?:\\w+ )?(?:v?\\d|version|release)`).test(topic);

/** Other software that the question names: a listed product, or an unknown word with a release of its own. */
function otherSoftware({ glossary, question, reading }: Query): string | undefined {
  if (question.namesProject) return undefined;
  const listed = glossary.lists["other software"];
  const named = reading.concepts.find(
    ({ word, isPart, alternatives }) =>
      !isPart &&
      (listed.has(termOf(wholeOf(word))) || (alternatives.size === 0 && hasRelease(question, word))),
  );
  return named?.word ?? [...reading.phrases].find((phrase) => phrase.includes(" ") && listed.has(phrase));
}
