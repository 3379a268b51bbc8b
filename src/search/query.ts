import type { Catalog } from "../model/catalog.js";
import { type Glossary, glossary } from "../question/glossary.js";
import type { Question } from "../question/question.js";
import { wholeOf } from "../question/words.js";
import { type ParsedTopic, readConcepts } from "./concepts.js";
import { indexOf, type SearchIndex } from "./search-index.js";
import { type Topic, topicAmong } from "./topic.js";

/** A question as one project's notes understand it. */
export interface Query {
  catalog: Catalog;
  index: SearchIndex;
  glossary: Glossary;
  question: Question;
  reading: ParsedTopic;
  topic: Topic;
}

export async function queryOf(catalog: Catalog, question: Question): Promise<Query> {
  const index = await indexOf(catalog);
  const words = glossary(catalog.project);
  const reading = readConcepts(index, words, question.topic);
  const topic = topicAmong(reading.concepts);
  return { catalog, index, glossary: words, question, reading, topic };
}

/** The question's words that the notes or the glossary have too, with typos repaired. They alone may be stored. */
export function knownWords({ index, glossary, reading }: Query): string[] {
  const isKnown = (word: string) => index.words.has(wholeOf(word)) || glossary.words.has(wholeOf(word));
  return reading.concepts
    .filter(({ isPart, word }) => !isPart && !/^\d+$/.test(word))
    .map(({ word }) => reading.repairs.get(word) ?? word)
    .filter(isKnown);
}
