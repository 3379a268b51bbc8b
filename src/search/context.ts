import type { Concept } from "./concepts.js";
import type { Match } from "./matching.js";
import type { TermIndex } from "./term-index.js";

/** How much a document reads like the notes that use the question's words: a mean log-likelihood ratio. */
export interface Context {
  /** For the words that it lacks. A note on load balancer annotations is near "elb" without saying so. */
  ofMissing: number;
  /** For the words that it has. One that its other words would predict is no further evidence. */
  ofFound: number;
}

/** The words that occur beside one concept, in a sample of the documents that have it. */
interface Company {
  concept: number;
  weight: number;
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

function sampleOf(index: TermIndex, { alternatives, weight }: Concept): Set<number> {
  const lists = [...alternatives].flatMap(([phrase, worth]) =>
    worth >= weight * NAME ? [index.hitsOf(phrase).documents] : [],
  );
  const step = Math.ceil(lists.reduce((sum, { length }) => sum + length, 0) / MOST_SAMPLED);
  const sample = new Set<number>();
  for (const list of lists) for (const document of list) if (document % step === 0) sample.add(document);
  return sample;
}

/** Learns word associations from the notes as a question needs them, so a sync has nothing to compute. */
export function contextReader(index: TermIndex, concepts: readonly Concept[]): (match: Match) => Context {
  const total = concepts.reduce((sum, { weight }) => sum + weight, 0);
  const companies = [...concepts.entries()]
    .sort(([, a], [, b]) => b.weight - a.weight)
    .slice(0, MOST_CONCEPTS)
    .map(([position, concept]): Company => {
      const sample = sampleOf(index, concept);
      const counts = new Uint16Array(index.vocabulary.terms.length);
      for (const document of sample) for (const id of index.termsOf(document)) (counts[id] as number)++;
      return { concept: position, weight: concept.weight, sample, counts };
    });

  function affinity({ sample, counts }: Company, document: number): number {
    const terms = index.termsOf(document);
    // A document is no witness for itself.
    const own = Number(sample.has(document));
    let sum = 0;
    for (const id of terms) {
      const seen = (counts[id] as number) - own;
      if (seen > 0) sum += Math.log(1 + (seen * index.documentCount) / (SMOOTHING * index.frequencyOf(id)));
    }
    return sum / terms.length - Math.log(1 + (sample.size - own) / SMOOTHING);
  }

  return ({ document, worths }) => {
    const context = { ofMissing: 0, ofFound: 0 };
    for (const company of companies) {
      const share = affinity(company, document) / total;
      const worth = worths[company.concept] as number;
      if (worth >= company.weight * NAME) context.ofFound += share * company.weight;
      else context.ofMissing += share * (company.weight - worth);
    }
    return context;
  };
}
