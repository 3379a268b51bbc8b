import MiniSearch from "minisearch";

/** The documents that hold a term or phrase, and how well each fits it: BM25 without the rarity, about 1. */
export interface Hits {
  documents: number[];
  fits: number[];
}

export interface Vocabulary {
  /** As spelt, in lower case. */
  words: string[];
  /** The term of each word. */
  terms: string[];
}

/** Notes are short, so a word's presence counts for more than its frequency or the note's length. */
const BM25 = { k: 0.8, b: 0.45, d: 0 };
const FIELD = 0;
const MOST_PHRASES_REMEMBERED = 5000;
const NO_HITS: Hits = { documents: [], fits: [] };

/**
 * MiniSearch, filled from texts that are already split into terms. Its own `add` and `loadJSON` walk the term
 * tree, or build an object, for every occurrence, which takes several times as long. The order of the terms
 * is kept beside it, for phrases.
 */
export class TermIndex extends MiniSearch {
  private readonly ids = new Map<string, number>();
  private readonly idOfWord: number[];
  private readonly postings: Map<number, number>[] = [];
  private readonly sequences: number[][] = [];
  private readonly found = new Map<string, Hits>();
  private readonly foundPhrases = new Map<string, Hits>();

  constructor(readonly vocabulary: Vocabulary) {
    super({ fields: ["text"], searchOptions: { tokenize: (term) => [term], bm25: BM25 } });
    this.idOfWord = vocabulary.terms.map((term) => {
      if (!this.ids.has(term)) this.ids.set(term, this.ids.size);
      return this.ids.get(term) as number;
    });
  }

  /** Adds the next document from its wordings, best first. The others add only the terms that it lacks. */
  append(wordings: readonly (readonly number[])[]): void {
    const document = this._nextId++;
    const sequence: number[] = [];
    let length = 0;
    for (const words of wordings) {
      const start = sequence.length;
      const lengthBefore = length;
      for (const word of words) {
        const id = this.idOfWord[word] as number;
        const counts = this.postings[id] ?? this.newTerm(id, this.vocabulary.terms[word] as string);
        const count = counts.get(document) ?? 0;
        if (count === 0) length++;
        if (count === 0 || start === 0) counts.set(document, count + 1);
        sequence.push(id);
      }
      if (length === lengthBefore) sequence.length = start;
    }
    this.sequences.push(sequence);
    this._documentIds.set(document, document);
    this._fieldLength.set(document, [length]);
    this._documentCount++;
    const average = this._avgFieldLength[FIELD] ?? 0;
    this._avgFieldLength[FIELD] = average + (length - average) / this._documentCount;
  }

  private newTerm(id: number, term: string): Map<number, number> {
    const counts = new Map<number, number>();
    this.postings[id] = counts;
    this._index.set(term, new Map([[FIELD, counts]]));
    return counts;
  }

  idOf(term: string): number {
    return this.ids.get(term) ?? -1;
  }

  /** A document's term ids in order. */
  sequenceOf(document: number): readonly number[] {
    return this.sequences[document] ?? [];
  }

  holds(document: number, term: string): boolean {
    return this.postings[this.idOf(term)]?.has(document) ?? false;
  }

  /** How many documents hold the term. */
  frequencyOf(term: string | number): number {
    return this.postings[typeof term === "string" ? this.idOf(term) : term]?.size ?? 0;
  }

  /** BM25's inverse document frequency. */
  rarity(frequency: number): number {
    return Math.log(1 + (this.documentCount - frequency + 0.5) / (frequency + 0.5));
  }

  hitsOf(phrase: string): Hits {
    return phrase.includes(" ") ? this.phraseHits(phrase) : this.termHits(phrase);
  }

  private termHits(term: string): Hits {
    if (this.frequencyOf(term) === 0) return NO_HITS;
    let hits = this.found.get(term);
    if (!hits) {
      const results = this.search(term);
      const rarity = this.rarity(results.length);
      hits = { documents: results.map(({ id }) => id), fits: results.map(({ score }) => score / rarity) };
      this.found.set(term, hits);
    }
    return hits;
  }

  private phraseHits(phrase: string): Hits {
    let hits = this.foundPhrases.get(phrase);
    if (hits) return hits;
    const terms = phrase.split(" ");
    const ids = terms.map((term) => this.idOf(term));
    const rarest = this.termHits(terms.reduce((a, b) => (this.frequencyOf(b) < this.frequencyOf(a) ? b : a)));
    hits = { documents: [], fits: [] };
    for (const [at, document] of rarest.documents.entries()) {
      if (!ids.every((id) => this.postings[id]?.has(document))) continue;
      const sequence = this.sequenceOf(document);
      if (!sequence.some((_, start) => phraseEnd(sequence, start, ids) >= 0)) continue;
      hits.documents.push(document);
      hits.fits.push(rarest.fits[at] as number);
    }
    if (this.foundPhrases.size >= MOST_PHRASES_REMEMBERED) this.foundPhrases.clear();
    this.foundPhrases.set(phrase, hits);
    return hits;
  }
}

/** Where a phrase that begins at `start` ends, or -1. One term may come between two of its own. */
export function phraseEnd(sequence: readonly number[], start: number, ids: readonly number[]): number {
  if (sequence[start] !== ids[0]) return -1;
  let at = start;
  for (let next = 1; next < ids.length; next++) {
    if (sequence[at + 1] === ids[next]) at += 1;
    else if (sequence[at + 2] === ids[next]) at += 2;
    else return -1;
  }
  return at;
}
