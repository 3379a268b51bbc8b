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
export const BM25 = { k: 0.8, b: 0.45, d: 0 };
const FIELD = 0;
const MOST_PHRASES_REMEMBERED = 5000;
const NO_HITS: Hits = { documents: [], fits: [] };

/**
 * MiniSearch, filled from texts that are already split into terms. Its own `add` and `loadJSON` take several
 * times as long, because they build the maps of every term; here a term's are built when it is first asked for.
 * The order of each document's terms is kept too, for phrases.
 */
export class TermIndex extends MiniSearch {
  private readonly ids = new Map<string, number>();
  private readonly idOfWord: number[];
  /** By term id: the documents that hold it, in rising order and once for each occurrence. */
  private readonly occurrences: number[][] = [];
  private readonly frequencies: number[] = [];
  private readonly sequences: number[][] = [];
  /** Each document's different terms, one document after another: thousands are read for a question. */
  private distinctTerms = new Uint32Array(0);
  private readonly distinctStarts = [0];
  private readonly found = new Map<string, Hits>();
  private readonly foundPhrases = new Map<string, Hits>();

  constructor(readonly vocabulary: Vocabulary) {
    super({ fields: ["text"], searchOptions: { tokenize: (term) => [term], bm25: BM25 } });
    this.idOfWord = vocabulary.terms.map((term) => {
      if (!this.ids.has(term)) {
        this.ids.set(term, this.ids.size);
        this.occurrences.push([]);
        this.frequencies.push(0);
      }
      return this.idOf(term);
    });
  }

  /** Adds the next document from its wordings, best first. The others add only the terms that it lacks. */
  append(wordings: readonly (readonly number[])[]): void {
    const document = this._nextId++;
    let sequence: number[] = [];
    const distinct: number[] = [];
    for (const words of wordings) {
      const lengthBefore = distinct.length;
      const ids = words.map((word) => this.idOfWord[word] as number);
      for (const id of ids) {
        const documents = this.occurrences[id] as number[];
        const isNew = documents.length === 0 || documents[documents.length - 1] !== document;
        if (isNew || lengthBefore === 0) documents.push(document);
        if (!isNew) continue;
        distinct.push(id);
        (this.frequencies[id] as number)++;
      }
      if (distinct.length > lengthBefore) sequence = lengthBefore === 0 ? ids : sequence.concat(ids);
    }
    const { length } = distinct;
    this.sequences.push(sequence);
    this.keepDistinct(distinct);
    this._documentIds.set(document, document);
    this._fieldLength.set(document, [length]);
    this._documentCount++;
    const average = this._avgFieldLength[FIELD] ?? 0;
    this._avgFieldLength[FIELD] = average + (length - average) / this._documentCount;
  }

  private keepDistinct(ids: readonly number[]): void {
    const start = this.distinctStarts.at(-1) as number;
    const end = start + ids.length;
    if (end > this.distinctTerms.length) {
      const larger = new Uint32Array(2 * end);
      larger.set(this.distinctTerms);
      this.distinctTerms = larger;
    }
    this.distinctTerms.set(ids, start);
    this.distinctStarts.push(end);
  }

  idOf(term: string): number {
    return this.ids.get(term) ?? -1;
  }

  /** A document's term ids in order. */
  sequenceOf(document: number): readonly number[] {
    return this.sequences[document] ?? [];
  }

  /** A document's term ids, each once. */
  termsOf(document: number): Uint32Array {
    return this.distinctTerms.subarray(this.distinctStarts[document], this.distinctStarts[document + 1]);
  }

  /** By term id, how many of these documents hold the term. */
  countTerms(documents: Iterable<number>): Uint16Array {
    const { distinctTerms, distinctStarts } = this;
    const counts = new Uint16Array(this.frequencies.length);
    for (const document of documents) {
      const end = distinctStarts[document + 1] as number;
      for (let at = distinctStarts[document] as number; at < end; at++)
        (counts[distinctTerms[at] as number] as number)++;
    }
    return counts;
  }

  holds(document: number, term: string): boolean {
    return this.sequenceOf(document).includes(this.idOf(term));
  }

  /** How many documents hold the term. */
  frequencyOf(term: string | number): number {
    return this.frequencies[typeof term === "string" ? this.idOf(term) : term] ?? 0;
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
    const hits = this.found.get(term) ?? this.scored(term);
    this.found.set(term, hits);
    return hits;
  }

  /** Documents of one length that hold a term equally often score alike, so MiniSearch scores one of each. */
  private scored(term: string): Hits {
    const occurrences = this.occurrences[this.idOf(term)] ?? [];
    const documents: number[] = [];
    const twins: number[] = [];
    const firstOfShape = new Map<number, number>();
    const counts = new Map<number, number>();
    for (let at = 0, count = 1; at < occurrences.length; at += count, count = 1) {
      const document = occurrences[at] as number;
      while (occurrences[at + count] === document) count++;
      const length =
        (this.distinctStarts[document + 1] as number) - (this.distinctStarts[document] as number);
      const shape = count * this.frequencies.length + length;
      if (!firstOfShape.has(shape)) {
        firstOfShape.set(shape, document);
        counts.set(document, count);
      }
      documents.push(document);
      twins.push(firstOfShape.get(shape) as number);
    }
    this._index.set(term, new Map([[FIELD, counts]]));
    const rarity = this.rarity(counts.size);
    const fits = new Map(this.search(term).map(({ id, score }) => [id, score / rarity]));
    return { documents, fits: twins.map((twin) => fits.get(twin) as number) };
  }

  private phraseHits(phrase: string): Hits {
    let hits = this.foundPhrases.get(phrase);
    if (hits) return hits;
    const terms = phrase.split(" ");
    const ids = terms.map((term) => this.idOf(term));
    const rarest = this.termHits(terms.reduce((a, b) => (this.frequencyOf(b) < this.frequencyOf(a) ? b : a)));
    hits = { documents: [], fits: [] };
    for (const [at, document] of rarest.documents.entries()) {
      const sequence = this.sequenceOf(document);
      if (!ids.every((id) => sequence.includes(id))) continue;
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
