import type { Catalog } from "../../src/model/catalog.js";
import { plainQuestion } from "../../src/question/paste.js";
import { readQuestion } from "../../src/question/question.js";
import { within } from "../../src/question/scope.js";
import { doubtAbout, signsOfAnswer } from "../../src/search/confidence.js";
import { queryOf } from "../../src/search/query.js";
import { BY_HAND, rank } from "../../src/search/ranking.js";
import { weighed } from "../../src/search/signals.js";
import { WEIGHTS } from "../../src/search/weights.js";
import { isAnswerTo, type Labelled } from "../eval/question-sets.js";
import { type Choice, crossValidate, regress } from "./regression.js";

/** The share of right answers that is given up for silence on the unanswerable. */
const GIVEN_UP = 0.025;

/** The two things to learn from labelled questions: which change answers, and whether any does. */
export async function choicesIn(catalog: Catalog, questions: Labelled[]) {
  const choices = { order: [] as Choice[], answer: [] as Choice[] };
  for (const labelled of questions) {
    const question = readQuestion(catalog, plainQuestion(labelled.q));
    const query = await queryOf(catalog, question);
    const ranked = rank(query, within(question.scope, catalog.releases.keys()));
    const order = ranked.map(({ change, signals }) => ({
      signals,
      base: weighed(signals, BY_HAND),
      isRight: isAnswerTo(labelled, change),
    }));
    if (labelled.prs?.length) choices.order.push(order);

    const signs = signsOfAnswer(query, ranked);
    const isFound = order.slice(0, 3).some(({ isRight }) => isRight);
    if (!signs || (labelled.prs && !isFound) || doubtAbout(query, ranked)?.reason === "unknown-name")
      continue;
    const silence = Object.fromEntries(Object.keys(signs).map((name) => [name, 0]));
    choices.answer.push([
      { signals: signs, base: 0, isRight: isFound },
      { signals: silence, base: 0, isRight: !isFound },
    ]);
  }
  return choices;
}

export const namesIn = ([[{ signals }]]: Choice[]) =>
  Object.keys(signals).filter((name) => !(name in BY_HAND));

/** Fits `WEIGHTS` in place. The order comes first, because it decides which changes are judged for an answer. */
export async function fitWeights(catalog: Catalog, questions: Labelled[]): Promise<void> {
  const { order } = await choicesIn(catalog, questions);
  WEIGHTS.order = regress(order, namesIn(order));

  const { answer } = await choicesIn(catalog, questions);
  WEIGHTS.answer = regress(answer, namesIn(answer));
  const odds = answer
    .flatMap(([answering]) => (answering.isRight ? weighed(answering.signals, WEIGHTS.answer) : []))
    .sort((a, b) => a - b);
  WEIGHTS.answer.always = Number(
    (WEIGHTS.answer.always - odds[Math.floor(odds.length * GIVEN_UP)]).toFixed(2),
  );
}

/** Prints the cross-validated result without each signal. One that earns its place raises the loss by its absence. */
export function leaveOutSignals(choices: Choice[]): void {
  const names = namesIn(choices);
  const without = (left: string) =>
    crossValidate(
      choices,
      names.filter((name) => name !== left),
    );
  console.table(Object.fromEntries(["nothing", ...names].map((name) => [`without ${name}`, without(name)])));
}
