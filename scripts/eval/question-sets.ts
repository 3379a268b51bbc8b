import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Change } from "../../src/model/note.js";

/** A model-labelled question. Without `prs` the right answer is none, and with an empty list it is any. */
export interface Labelled {
  q: string;
  kind: string;
  prs?: number[];
}

function readLines(file: string | URL): Labelled[] {
  return readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

const own = (...names: string[]) =>
  names.flatMap((name) => readLines(new URL(`own-${name}.jsonl`, import.meta.url)));

/** The weights are fitted on `tuned`. Of `setAside` only totals are ever shown, so that they stay true. */
export function questionSets(corpusFolder: string) {
  const corpus = (...names: string[]) =>
    names.flatMap((name) => readLines(join(corpusFolder, "eval", `${name}.jsonl`)));
  return {
    tuned: {
      corpus: corpus("questions", "unanswerable"),
      own: own("questions", "unanswerable"),
      reworded: own("reworded"),
      short: own("short"),
    },
    setAside: {
      own: own("set-aside"),
      reworded: own("reworded-set-aside"),
      threads: corpus("threads", "unanswerable-2"),
    },
  };
}

export const isAnswerTo = ({ prs }: Labelled, change: Change) =>
  change.project === "kubernetes" && (prs?.length === 0 || change.prs.some((pr) => prs?.includes(pr)));
