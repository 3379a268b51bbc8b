import { type Facts, mergeFacts } from "../model/facts.js";
import type { Source } from "../projects/source.js";
import { storedFacts } from "../store/documents.js";
import type { Db } from "../store/schema.js";
import { formatOf } from "./format.js";

export type FactsByDocument = Map<string, Partial<Facts>>;

export async function factsOf(db: Db, { project, upgradeFacts }: Source): Promise<FactsByDocument> {
  return new Map(
    (await storedFacts(db, project.name)).map(({ url, reader, facts }) => [
      url,
      upgradeFacts && formatOf(reader) === 1 ? upgradeFacts(facts) : facts,
    ]),
  );
}

/** What the source ships and what its documents give, in an order that does not depend on when they arrived. */
export function allFacts(source: Source, facts: FactsByDocument): Partial<Facts> {
  const read = [...facts].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, own]) => own);
  return mergeFacts([source.shipped?.() ?? {}, ...read]);
}
