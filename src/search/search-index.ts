import { hash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { unique } from "../base/collections.js";
import type { Catalog } from "../model/catalog.js";
import type { Change } from "../model/note.js";
import { chunksOf, termOf, wordsOf } from "../question/words.js";
import { TermIndex, type Vocabulary } from "./term-index.js";

/** Its documents are the catalog's changes, by position. */
export type SearchIndex = TermIndex;

/** One project, ready to be asked. */
export interface Shelf {
  catalog: Catalog;
  index: SearchIndex;
}

/**
 * The stored form is this line, the words, their terms, and then a line for each change: a hash of its text
 * and the word numbers of each of its wordings.
 */
const FORMAT = "sigwatch index 1";
const HASH_LENGTH = 24;
const CHANGES_BETWEEN_PAUSES = 1000;
const ADDRESS = /https?:\/\/[^\s)>\]]+/g;

function wordingsOf({ text, notes }: Change): string[] {
  return unique([text, ...notes.map((note) => note.text)]);
}

function read(serialized: string): { vocabulary: Vocabulary; rows: string[] } | undefined {
  const [format, words = "", terms = "", ...rows] = serialized.split("\n");
  if (format !== FORMAT) return undefined;
  return { vocabulary: { words: JSON.parse(words), terms: JSON.parse(terms) }, rows };
}

/** Splitting and stemming are the costly part, so a change whose text is in `previous` keeps its line. */
export function buildIndex(catalog: Catalog, previous = ""): string {
  const { vocabulary, rows } = read(previous) ?? { vocabulary: { words: [], terms: [] }, rows: [] };
  const { words, terms }: Vocabulary = vocabulary;
  const kept = new Map(rows.map((row) => [row.slice(0, HASH_LENGTH), row]));
  const numbers = new Map(words.map((word, number) => [word, number]));
  const numbered = new Map<string, string>();

  function numberOf(word: string): number {
    if (!numbers.has(word)) {
      numbers.set(word, words.push(word) - 1);
      terms.push(termOf(word));
    }
    return numbers.get(word) as number;
  }

  function numbersOf(chunk: string): string {
    let result = numbered.get(chunk);
    if (!result) {
      result = wordsOf(chunk).map(numberOf).join();
      numbered.set(chunk, result);
    }
    return result;
  }

  const lines = catalog.changes.map((change) => {
    const wordings = wordingsOf(change);
    const key = hash("md5", wordings.join("\0"), "base64");
    const listOf = (text: string) => `[${chunksOf(text.replace(ADDRESS, " ")).map(numbersOf)}]`;
    return kept.get(key) ?? `${key}[${wordings.map(listOf)}]`;
  });
  return [FORMAT, JSON.stringify(words), JSON.stringify(terms), ...lines].join("\n");
}

/** `serialized` was built from this catalog. One that another release of sigwatch wrote is built afresh. */
export async function loadIndex(serialized: string, catalog: Catalog): Promise<SearchIndex> {
  const stored = read(serialized);
  if (!stored) return loadIndex(buildIndex(catalog), catalog);
  const index = new TermIndex(stored.vocabulary);
  for (const [position, row] of stored.rows.entries()) {
    if (position % CHANGES_BETWEEN_PAUSES === 0) await setImmediate();
    index.append(JSON.parse(row.slice(HASH_LENGTH)));
  }
  return index;
}
