import { readFileSync } from "node:fs";
import { join } from "node:path";
import { answer } from "../../src/features/answer/answer.js";
import type { Catalog } from "../../src/model/catalog.js";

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
  unseen: new URL("own-availability-unseen.jsonl", import.meta.url),
};

export async function scoreAvailability(catalogs: readonly Catalog[], file: string | URL) {
  const counts = { asked: 0, right: 0, rightGate: 0, wrong: 0, gateless: 0, invented: 0 };
  const misses: string[] = [];
  for (const line of readFileSync(file, "utf8").trim().split("\n")) {
    const { q, gate, stage, onByDefault }: Labelled = JSON.parse(line);
    const { verdict } = await answer(catalogs, q, { now: Date.now() });
    const given = verdict?.type === "availability" ? verdict : undefined;
    const isRight = given?.stage === stage && given?.onByDefault === onByDefault;
    counts[gate ? "asked" : "gateless"]++;
    if (given) counts[!gate ? "invented" : isRight ? "right" : "wrong"]++;
    if (given && isRight && given.gate === gate) counts.rightGate++;
    if (!isRight) misses.push(`  ${(given?.gate ?? "no verdict").padEnd(32)} ${q}`);
  }
  return { ...counts, misses };
}

export async function evaluateAvailability(
  catalogs: readonly Catalog[],
  corpusFolder: string,
): Promise<void> {
  const share = (count: number, of: number) =>
    of === 0 ? "none asked" : `${((100 * count) / of).toFixed(1)}% (${count}/${of})`;
  const sets = {
    "own, tuned on": await scoreAvailability(catalogs, OWN_SETS.tuned),
    "own, set aside": await scoreAvailability(catalogs, OWN_SETS.setAside),
    "own, written unseen": await scoreAvailability(catalogs, OWN_SETS.unseen),
    corpus: await scoreAvailability(catalogs, join(corpusFolder, "eval", "availability.jsonl")),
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
