import { readFileSync } from "node:fs";
import { join } from "node:path";
import { answer } from "../../src/features/answer/answer.js";
import type { Shelf } from "../../src/search/search-index.js";

/** A model-labelled question. Without a gate, the right verdict is none. */
interface Labelled {
  q: string;
  gate?: string;
  stage?: string;
  onByDefault?: boolean;
}

export const OWN_SETS = {
  tuned: new URL("own-availability.jsonl", import.meta.url),
  setAside: new URL("own-availability-set-aside.jsonl", import.meta.url),
};

export async function scoreAvailability(shelves: readonly Shelf[], file: string | URL) {
  const counts = { asked: 0, right: 0, rightGate: 0, wrong: 0, gateless: 0, invented: 0 };
  const misses: string[] = [];
  for (const line of readFileSync(file, "utf8").trim().split("\n")) {
    const { q, gate, stage, onByDefault }: Labelled = JSON.parse(line);
    const { verdict } = await answer(shelves, q, { now: Date.now() });
    const given = verdict?.type === "availability" ? verdict : undefined;
    const isRight = given?.stage === stage && given?.onByDefault === onByDefault;
    counts[gate ? "asked" : "gateless"]++;
    if (given) counts[!gate ? "invented" : isRight ? "right" : "wrong"]++;
    if (given && isRight && given.gate === gate) counts.rightGate++;
    if (!isRight) misses.push(`  ${(given?.gate ?? "no verdict").padEnd(32)} ${q}`);
  }
  return { ...counts, misses };
}

export async function evaluateAvailability(shelves: readonly Shelf[], corpusFolder: string): Promise<void> {
  const share = (count: number, of: number) =>
    of === 0 ? "none asked" : `${((100 * count) / of).toFixed(1)}% (${count}/${of})`;
  const sets = {
    "own, tuned on": await scoreAvailability(shelves, OWN_SETS.tuned),
    "own, set aside": await scoreAvailability(shelves, OWN_SETS.setAside),
    corpus: await scoreAvailability(shelves, join(corpusFolder, "eval", "availability.jsonl")),
  };
  console.log(
    ["Availability misses among the questions that were tuned on:", ...sets["own, tuned on"].misses].join(
      "\n",
    ),
  );
  const rows = Object.entries(sets).map(([name, { asked, right, rightGate, wrong, gateless, invented }]) => [
    name,
    {
      "right stage and default": share(right, asked),
      "and right gate": share(rightGate, asked),
      wrong: share(wrong, asked),
      "verdict where no gate fits": share(invented, gateless),
    },
  ]);
  console.table(Object.fromEntries(rows));
}
