import { readFileSync } from "node:fs";
import { join } from "node:path";
import { answer } from "../../src/features/answer/answer.js";
import type { Shelf } from "../../src/search/search-index.js";

/** A model-labelled question. Without `prs`, the right answer is none. */
interface Labelled {
  q: string;
  kind: string;
  prs?: number[];
}

interface Outcome extends Labelled {
  answered: boolean;
  /** From 1; 0 when the right change is not among the results. */
  place: number;
}

function readLines(file: string | URL): Labelled[] {
  return readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Every third line is never tuned on, so its misses are counted and not listed. */
const isSetAside = (_: Labelled, line: number) => line % 3 === 2;

async function outcomeOf(shelves: readonly Shelf[], labelled: Labelled): Promise<Outcome> {
  const { answered, results } = await answer(shelves, labelled.q, { now: Date.now() });
  const isRight = ({ project, prs }: (typeof results)[number]) =>
    project === "kubernetes" && prs.some((pr) => labelled.prs?.includes(pr));
  return { ...labelled, answered, place: results.findIndex(isRight) + 1 };
}

const isWithin = (places: number) => (outcome: Outcome) =>
  outcome.answered && outcome.place > 0 && outcome.place <= places;

function share(outcomes: Outcome[], isGood: (outcome: Outcome) => boolean): string {
  if (outcomes.length === 0) return "none asked";
  const good = outcomes.filter(isGood).length;
  return `${((100 * good) / outcomes.length).toFixed(1)}% (${good}/${outcomes.length})`;
}

function scores(outcomes: Outcome[]) {
  const answerable = outcomes.filter(({ prs }) => prs);
  const unanswerable = outcomes.filter(({ prs }) => !prs);
  return {
    "top 1": share(answerable, isWithin(1)),
    "top 3": share(answerable, isWithin(3)),
    abstention: share(unanswerable, ({ answered }) => !answered),
  };
}

function missLine({ q, kind, prs, answered, place }: Outcome): string {
  const fault = !prs ? "answered" : !answered ? "abstained" : place > 0 ? `place ${place}` : "not found";
  return `  ${fault.padEnd(9)} ${kind.padEnd(14)} ${q}`;
}

export async function evaluateQuestions(shelves: readonly Shelf[], corpusFolder: string): Promise<void> {
  const names = ["questions.jsonl", "unanswerable.jsonl"];
  const corpus = names.map((name) => readLines(join(corpusFolder, "eval", name)));
  const run = (questions: Labelled[]) =>
    Promise.all(questions.map((labelled) => outcomeOf(shelves, labelled)));
  const tuned = await run(
    corpus.flatMap((lines) => lines.filter((labelled, line) => !isSetAside(labelled, line))),
  );
  const setAside = await run(corpus.flatMap((lines) => lines.filter(isSetAside)));
  const own = await run(names.flatMap((name) => readLines(new URL(`own-${name}`, import.meta.url))));

  const ownSetAside = await run(readLines(new URL("own-set-aside.jsonl", import.meta.url)));

  console.log("Misses among the questions that were tuned on:");
  for (const outcome of [...tuned, ...own]) {
    if (outcome.prs ? !isWithin(3)(outcome) : outcome.answered) console.log(missLine(outcome));
  }
  console.table({
    "corpus, tuned on": scores(tuned),
    "corpus, set aside": scores(setAside),
    "corpus, all": scores([...tuned, ...setAside]),
    "own, tuned on": scores(own),
    "own, set aside": scores(ownSetAside),
  });
}
