import { type Facts, mergeFacts } from "../model/facts.js";
import type { Source } from "../projects/source.js";

/** What the source ships and what its documents give, in an order that does not depend on when they arrived. */
export function allFacts(source: Source, facts: ReadonlyMap<string, Partial<Facts>>): Partial<Facts> {
  const read = [...facts].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, own]) => own);
  return mergeFacts([source.shipped?.() ?? {}, ...read]);
}
