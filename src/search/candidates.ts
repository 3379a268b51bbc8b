import { unique } from "../base/collections.js";
import type { Change } from "../model/note.js";
import { termOf, wholeOf } from "../question/words.js";
import type { Query } from "./query.js";

/** A change that is worth reading word by word. */
export interface Candidate {
  document: number;
  change: Change;
  /** BM25. */
  score: number;
  /** The score of the best candidate that names the same feature gate, if that is higher. */
  familyScore: number;
  /** The weight of the question's flags that it spells out. */
  flagWeight: number;
}

const MOST = { byWords: 80, byFlag: 30 };
/** A stand-in worth less than this share is a common word: slow to look up, and it picks out no note. */
const FAINT = 0.35;
const FAMILIES_FROM = 10;
/** A note that lists more gates describes none, and a name in more notes is no single feature. */
const MOST_GATES = 3;
const LARGEST_FAMILY = 15;

/** Every document's BM25 score, each concept counting once, by its best alternative. */
function scoreAll({ index, reading }: Query): Float32Array {
  const totals = new Float32Array(index.size);
  const best = new Float32Array(index.size);
  for (const { alternatives, weight } of reading.concepts) {
    best.fill(0);
    for (const [phrase, worth] of alternatives) {
      if (worth < weight * FAINT) continue;
      const { documents, fits } = index.hitsOf(phrase);
      for (let at = 0; at < documents.length; at++) {
        const document = documents[at] as number;
        const gain = Math.max(0, worth * (fits[at] as number) - (best[document] as number));
        (best[document] as number) += gain;
        (totals[document] as number) += gain;
      }
    }
  }
  return totals;
}

function highest(scores: Float32Array, count: number, allowed: (document: number) => boolean): number[] {
  const documents: number[] = [];
  const byScore = (a: number, b: number) => (scores[b] as number) - (scores[a] as number) || a - b;
  let floor = 0;
  for (let document = 0; document < scores.length; document++) {
    if ((scores[document] as number) > floor && allowed(document)) documents.push(document);
    if (documents.length < 2 * count) continue;
    documents.sort(byScore).length = count;
    floor = scores[documents.at(-1) as number] as number;
  }
  return documents.sort(byScore).slice(0, count);
}

/** A feature is described once, and later notes give only its gate's name. So those belong with it. */
function familyOf({ index }: Query, change: Change): number[] {
  const gates = (change.reading?.gates ?? [])
    .map((name) => termOf(name.toLowerCase()))
    .filter((term) => index.frequencyOf(term) <= LARGEST_FAMILY);
  return gates.length > MOST_GATES ? [] : gates.flatMap((term) => index.hitsOf(term).documents);
}

/** The index cannot tell `--record` from "recorded". A flag of several words is recognised without its dashes too. */
function flagWeights({ catalog, index, reading }: Query): Float32Array {
  const weights = new Float32Array(index.size);
  for (const { word, weight } of reading.concepts.filter(({ word }) => word.startsWith("--"))) {
    const name = word.slice(2).replaceAll(".", "\\.");
    const spelt = new RegExp(`(?<![\\w-])${name.includes("-") ? "(?:--)?" : "--"}${name}(?![\\w-])`, "i");
    for (const document of index.hitsOf(termOf(wholeOf(word))).documents)
      if (spelt.test(catalog.changes[document]?.text ?? "")) (weights[document] as number) += weight;
  }
  return weights;
}

/** The best by words, highest first, then their families, then those with a flag asked about. */
export function candidatesFor(query: Query, allowed: (change: Change) => boolean): Candidate[] {
  const changeAt = (document: number) => query.catalog.changes[document] as Change;
  const isAllowed = (document: number) => allowed(changeAt(document));
  const scores = scoreAll(query);
  const best = highest(scores, MOST.byWords, isAllowed);
  const familyScores = new Map<number, number>();
  for (const document of best.slice(0, FAMILIES_FROM).reverse()) {
    for (const member of familyOf(query, changeAt(document)).filter(isAllowed))
      familyScores.set(member, scores[document] as number);
  }
  const flags = flagWeights(query);
  const byFlag = highest(scores, MOST.byFlag, (document) => flags[document] !== 0 && isAllowed(document));
  return unique([...best, ...familyScores.keys(), ...byFlag]).map((document) => ({
    document,
    change: changeAt(document),
    score: scores[document] as number,
    familyScore: Math.max(scores[document] as number, familyScores.get(document) ?? 0),
    flagWeight: flags[document] as number,
  }));
}
