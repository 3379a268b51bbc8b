import { unique } from "../base/collections.js";
import { gateNamesIn } from "../derive/grouping/reverts.js";
import type { Change } from "../model/note.js";
import { termOf } from "../question/words.js";
import type { Concept } from "./concepts.js";
import { documentsWithFlags } from "./flags.js";
import { scoreAll } from "./matching.js";
import type { Shelf } from "./search-index.js";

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

const MOST_CANDIDATES = 100;
const MOST_BY_FLAG = 30;
const FAMILIES_FROM = 10;
/** A note that lists more gates describes none, and a name in more notes is no single feature. */
const MOST_GATES = 3;
const LARGEST_FAMILY = 15;

function bestDocuments(scores: Float32Array, allowed: (document: number) => boolean): number[] {
  const documents: number[] = [];
  const byScore = (a: number, b: number) => (scores[b] as number) - (scores[a] as number) || a - b;
  let floor = 0;
  for (let document = 0; document < scores.length; document++) {
    if ((scores[document] as number) <= floor || !allowed(document)) continue;
    if (documents.push(document) < 3 * MOST_CANDIDATES) continue;
    documents.sort(byScore).length = MOST_CANDIDATES;
    floor = scores[documents.at(-1) as number] as number;
  }
  return documents.sort(byScore).slice(0, MOST_CANDIDATES);
}

/** A feature is described once, and later notes give only its gate's name. So those belong with it. */
function familyOf({ index }: Shelf, { text }: Change): number[] {
  if (!/gate|feature/i.test(text)) return [];
  const gates = unique(gateNamesIn(text))
    .map((name) => termOf(name.toLowerCase()))
    .filter((term) => index.frequencyOf(term) <= LARGEST_FAMILY);
  return gates.length > MOST_GATES ? [] : gates.flatMap((term) => index.hitsOf(term).documents);
}

/** The changes with the highest scores, highest first, then the families of the best, then those with a flag asked about. */
export function candidatesFor(
  shelf: Shelf,
  concepts: readonly Concept[],
  allowed: (change: Change) => boolean,
): Candidate[] {
  const changeAt = (document: number) => shelf.catalog.changes[document] as Change;
  const isAllowed = (document: number) => allowed(changeAt(document));
  const scores = scoreAll(shelf.index, concepts);
  const best = bestDocuments(scores, isAllowed);
  const familyScores = new Map<number, number>();
  for (const document of best.slice(0, FAMILIES_FROM).reverse()) {
    for (const member of familyOf(shelf, changeAt(document)).filter(isAllowed))
      familyScores.set(member, scores[document] as number);
  }
  const flagWeights = documentsWithFlags(shelf, concepts);
  const byFlag = [...flagWeights.keys()]
    .filter(isAllowed)
    .sort((a, b) => (scores[b] as number) - (scores[a] as number))
    .slice(0, MOST_BY_FLAG);
  return unique([...best, ...familyScores.keys(), ...byFlag]).map((document) => {
    const score = scores[document] as number;
    const familyScore = Math.max(score, familyScores.get(document) ?? 0);
    return {
      document,
      change: changeAt(document),
      score,
      familyScore,
      flagWeight: flagWeights.get(document) ?? 0,
    };
  });
}
