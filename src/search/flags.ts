import { termOf, wholeOf } from "../question/words.js";
import type { Concept } from "./concepts.js";
import type { Shelf } from "./search-index.js";

/** A flag of several words is recognised without its dashes too. */
function spelling(flag: string): RegExp {
  const name = flag.slice(2).replaceAll(".", "\\.");
  return new RegExp(`(?<![\\w-])${name.includes("-") ? "(?:--)?" : "--"}${name}(?![\\w-])`, "i");
}

/**
 * The documents that spell out a flag of the question, each with the weight of the flags that it has.
 * The index cannot tell `--record` from "recorded".
 */
export function documentsWithFlags(
  { catalog, index }: Shelf,
  concepts: readonly Concept[],
): Map<number, number> {
  const weights = new Map<number, number>();
  for (const { word, weight } of concepts.filter(({ word }) => word.startsWith("--"))) {
    const spelt = spelling(word);
    for (const document of index.hitsOf(termOf(wholeOf(word))).documents) {
      if (spelt.test(catalog.changes[document]?.text ?? ""))
        weights.set(document, (weights.get(document) ?? 0) + weight);
    }
  }
  return weights;
}
