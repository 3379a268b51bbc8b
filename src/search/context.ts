import type { Concept } from "./concepts.js";
import { weightOf } from "./concepts.js";
import type { Match } from "./matching.js";
import type { SearchIndex } from "./search-index.js";

/** How much a document reads like the notes that use the question's words: a mean log-likelihood ratio. */
export interface Affinity {
  /** For the words that it lacks. A note on load balancer annotations is near "elb" without saying so. */
  contextOfMissing: number;
  /** For the words that it has. One that its other words would predict is no further evidence. */
  contextOfFound: number;
}

/** The words that occur beside one concept, in a sample of the documents that have it. */
interface Company {
  sample: Set<number>;
  /** By term id, how many of the sample hold the term. */
  counts: Uint16Array;
}

const MOST_CONCEPTS = 12;
const MOST_SAMPLED = 400;
/** A sample is blended with this many average documents, so that a few notes prove little. */
const SMOOTHING = 20;
/** An alternative worth this share of its concept is a name for it. */
const NAME = 0.9;
/** A product is turned into its logarithm before it can overflow. */
const LARGEST_PRODUCT = 1e200;

function companyOf(index: SearchIndex, { alternatives, weight }: Concept): Company {
  const names = [...alternatives].flatMap(([phrase, worth]) => (worth >= weight * NAME ? phrase : []));
  const lists = names.map((name) => index.hitsOf(name).documents);
  const step = Math.ceil(lists.reduce((sum, { length }) => sum + length, 0) / MOST_SAMPLED);
  const sample = new Set<number>();
  for (const list of lists) for (let at = 0; at < list.length; at += step) sample.add(list[at] as number);
  const counts = new Uint16Array(index.terms.length);
  for (const document of sample)
    for (const id of index.distinct[document] as number[]) (counts[id] as number)++;
  return { sample, counts };
}

function affinity(index: SearchIndex, { sample, counts }: Company, document: number): number {
  const terms = index.distinct[document] as number[];
  const scale = index.size / SMOOTHING;
  // A document is no witness for itself.
  const own = Number(sample.has(document));
  let sum = 0;
  let product = 1;
  for (const id of terms) {
    const seen = (counts[id] as number) - own;
    if (seen <= 0) continue;
    product *= 1 + (seen * scale) / (index.frequencies[id] as number);
    if (product < LARGEST_PRODUCT) continue;
    sum += Math.log(product);
    product = 1;
  }
  return (sum + Math.log(product)) / terms.length - Math.log(1 + (sample.size - own) / SMOOTHING);
}

/** Learns word associations from the notes as a question needs them, so a sync has nothing to compute. */
export function contextReader(index: SearchIndex, concepts: readonly Concept[]): (match: Match) => Affinity {
  const total = weightOf(concepts);
  const companies = [...concepts.entries()]
    .sort(([, a], [, b]) => b.weight - a.weight)
    .slice(0, MOST_CONCEPTS)
    .map(([position, concept]) => ({ position, weight: concept.weight, company: companyOf(index, concept) }));

  return ({ document, worths }) => {
    const signals = { contextOfMissing: 0, contextOfFound: 0 };
    for (const { position, weight, company } of companies) {
      const share = affinity(index, company, document) / total;
      const worth = worths[position] as number;
      if (worth >= weight * NAME) signals.contextOfFound += share * weight;
      else signals.contextOfMissing += share * (weight - worth);
    }
    return signals;
  };
}
