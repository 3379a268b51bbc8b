import { setImmediate } from "node:timers/promises";
import MiniSearch from "minisearch";
import { unique } from "../base/collections.js";
import { perCatalog } from "../model/catalog.js";
import type { Change } from "../model/note.js";
import type { Phrase } from "../question/glossary.js";
import { chunksOf, termOf, wordsOf } from "../question/words.js";

/** The documents that hold a term or phrase, and how well each fits it: BM25 without the rarity, about 1. */
export interface Hits {
  documents: number[];
  fits: number[];
}

/** Notes are short, so a word's presence counts for more than its frequency or the note's length. */
const BM25 = { k: 0.8, b: 0.45, d: 0 };
/** A term of more documents is scored ahead, because questions are full of them. */
const SLOW_TO_SCORE = 250;
const MOST_REMEMBERED = 20_000;
const CHANGES_BETWEEN_PAUSES = 250;
/** The commonest fillers, which pick out no note and are a fifth of all that MiniSearch would hold. */
const NEVER_ASKED = new Set(
  "a an and are as be by for from in is it now of on that the to when with".split(" "),
);
const ADDRESS = /https?:\/\/[^\s)>\]]+/g;

/** A catalog's changes, by position. MiniSearch indexes and scores their terms. It keeps no word order, so that is kept here. */
export class SearchIndex {
  private readonly miniSearch = new MiniSearch<{ id: number }>({
    fields: ["id"],
    // A document's terms are at hand, and joining them into a text to be split again would take longer than indexing.
    tokenize: (id) => (this.distinct[Number(id)] ?? []).map((term) => this.terms[term] as string),
    processTerm: (term) => !NEVER_ASKED.has(term) && term,
    searchOptions: { bm25: BM25, tokenize: (term) => [term] },
  });
  /** By term id, the last document that held it. */
  private readonly lastSeenIn: number[] = [];
  private readonly ids = new Map<string, number>();
  private readonly idsOfChunk = new Map<string, number[]>();
  private readonly found = new Map<Phrase, Hits>();
  /** Every word of the notes, as spelt. */
  readonly words = new Set<string>();
  /** By term id: the term, and how many documents hold it. */
  readonly terms: string[] = [];
  readonly frequencies: number[] = [];
  /** By document: its term ids in order, and each of them once. */
  readonly sequences: number[][] = [];
  readonly distinct: number[][] = [];

  /** A change's other wordings count only where they bring a new term. */
  add({ text, notes }: Change): void {
    const document = this.size;
    const sequence: number[] = [];
    const distinct: number[] = [];
    for (const wording of unique([text, ...notes.map((note) => note.text)])) {
      const [length, terms] = [sequence.length, distinct.length];
      for (const chunk of chunksOf(wording.replace(ADDRESS, " "))) {
        for (const id of this.idsOfChunk.get(chunk) ?? this.learn(chunk)) {
          sequence.push(id);
          if (this.lastSeenIn[id] === document) continue;
          this.lastSeenIn[id] = document;
          (this.frequencies[id] as number)++;
          distinct.push(id);
        }
      }
      if (distinct.length === terms) sequence.length = length;
    }
    // An array that grew by `push` has spare room, and its copy has none.
    this.sequences.push(sequence.slice());
    this.distinct.push(distinct.slice());
    this.miniSearch.add({ id: document });
  }

  private learn(chunk: string): number[] {
    const ids = wordsOf(chunk).map((word) => {
      const term = termOf(word);
      this.words.add(word);
      if (!this.ids.has(term)) {
        this.ids.set(term, this.terms.push(term) - 1);
        this.frequencies.push(0);
        this.lastSeenIn.push(-1);
      }
      return this.idOf(term);
    });
    this.idsOfChunk.set(chunk, ids);
    return ids;
  }

  get size(): number {
    return this.sequences.length;
  }

  idOf(term: string): number {
    return this.ids.get(term) ?? -1;
  }

  holds(document: number, term: string): boolean {
    return this.distinct[document]?.includes(this.idOf(term)) ?? false;
  }

  /** How many documents hold it. */
  frequencyOf(phrase: Phrase): number {
    if (phrase.includes(" ")) return this.hitsOf(phrase).documents.length;
    return this.frequencies[this.idOf(phrase)] ?? 0;
  }

  /** BM25's inverse document frequency. */
  rarity(frequency: number): number {
    return Math.log(1 + (this.size - frequency + 0.5) / (frequency + 0.5));
  }

  hitsOf(phrase: Phrase): Hits {
    const hits =
      this.found.get(phrase) ?? (phrase.includes(" ") ? this.phraseHits(phrase) : this.termHits(phrase));
    if (this.found.size >= MOST_REMEMBERED) this.found.clear();
    this.found.set(phrase, hits);
    return hits;
  }

  private termHits(term: string): Hits {
    const results = this.miniSearch.search(term);
    const rarity = this.rarity(results.length);
    return { documents: results.map(({ id }) => id), fits: results.map(({ score }) => score / rarity) };
  }

  private phraseHits(phrase: Phrase): Hits {
    const terms = phrase.split(" ");
    const ids = terms.map((term) => this.idOf(term));
    const rarest = this.hitsOf(terms.reduce((a, b) => (this.frequencyOf(b) < this.frequencyOf(a) ? b : a)));
    const first = ids[0] as number;
    const hasPhrase = rarest.documents.map((document) => {
      const sequence = this.sequences[document] as number[];
      let start = sequence.indexOf(first);
      while (start >= 0 && phraseEnd(sequence, start, ids) < 0) start = sequence.indexOf(first, start + 1);
      return start >= 0;
    });
    return {
      documents: rarest.documents.filter((_, at) => hasPhrase[at]),
      fits: rarest.fits.filter((_, at) => hasPhrase[at]),
    };
  }
}

/** Built when first wanted, letting Slack's events in as it goes. */
export const indexOf = perCatalog(async ({ changes }) => {
  const index = new SearchIndex();
  for (const change of changes) {
    if (index.size % CHANGES_BETWEEN_PAUSES === 0) await setImmediate();
    index.add(change);
  }
  return index;
});

/** For a process that will answer many questions. */
export const prepareSearch = perCatalog(async (catalog) => {
  const index = await indexOf(catalog);
  for (const term of index.terms.filter((term) => index.frequencyOf(term) > SLOW_TO_SCORE)) {
    await setImmediate();
    index.hitsOf(term);
  }
});

/** Where a phrase whose first term is at `start` ends, or -1. One term may come between two of its own. */
export function phraseEnd(sequence: readonly number[], start: number, ids: readonly number[]): number {
  let at = start;
  for (let next = 1; next < ids.length; next++) {
    if (sequence[at + 1] === ids[next]) at += 1;
    else if (sequence[at + 2] === ids[next]) at += 2;
    else return -1;
  }
  return at;
}
