import { answer } from "../../src/features/answer/answer.js";
import type { Catalog } from "../../src/model/catalog.js";
import { isAnswerTo, type Labelled, questionSets } from "./question-sets.js";

interface Outcome extends Labelled {
  answered: boolean;
  /** From 1; 0 when the right change is not among the results. */
  place: number;
}

export async function outcomesOf(catalogs: readonly Catalog[], questions: Labelled[]): Promise<Outcome[]> {
  const outcomes = [];
  for (const labelled of questions) {
    const { answered, results } = await answer(catalogs, labelled.q, { now: Date.now() });
    outcomes.push({
      ...labelled,
      answered,
      place: results.findIndex((change) => isAnswerTo(labelled, change)) + 1,
    });
  }
  return outcomes;
}

/** Silence on an answerable question is a miss. */
const isWithin = (places: number) => (outcome: Outcome) =>
  outcome.answered && outcome.place > 0 && outcome.place <= places;

export function totals(outcomes: Outcome[]) {
  const answerable = outcomes.filter(({ prs }) => prs);
  const unanswerable = outcomes.filter(({ prs }) => !prs);
  return {
    answerable: answerable.length,
    top1: answerable.filter(isWithin(1)).length,
    top3: answerable.filter(isWithin(3)).length,
    unanswerable: unanswerable.length,
    silent: unanswerable.filter(({ answered }) => !answered).length,
  };
}

function missLine({ q, kind, prs, answered, place }: Outcome): string {
  const fault = !prs ? "answered" : !answered ? "abstained" : place > 0 ? `place ${place}` : "not found";
  return `  ${fault.padEnd(9)} ${kind.padEnd(14)} ${q}`;
}

export async function evaluateQuestions(catalogs: readonly Catalog[], corpusFolder: string): Promise<void> {
  const { tuned, setAside } = questionSets(corpusFolder);
  const rows: Record<string, object> = {};
  console.log("Misses among the questions that were tuned on:");
  for (const [name, questions] of Object.entries(tuned)) {
    const outcomes = await outcomesOf(catalogs, questions);
    for (const outcome of outcomes)
      if (outcome.prs ? !isWithin(3)(outcome) : outcome.answered) console.log(missLine(outcome));
    rows[`${name}, tuned on`] = totals(outcomes);
  }
  for (const [name, questions] of Object.entries(setAside))
    rows[`${name}, set aside`] = totals(await outcomesOf(catalogs, questions));
  console.table(rows);
}
