import type { Catalog } from "../model/catalog.js";
import { type Glossary, glossary } from "../question/glossary.js";
import type { Question } from "../question/question.js";
import { type Reading, readConcepts } from "./concepts.js";
import { indexOf, type SearchIndex } from "./search-index.js";
import { type Topic, topicAmong } from "./topic.js";

/** A question as one project's notes understand it. */
export interface Query {
  catalog: Catalog;
  index: SearchIndex;
  glossary: Glossary;
  question: Question;
  reading: Reading;
  topic: Topic;
}

export async function queryOf(catalog: Catalog, question: Question): Promise<Query> {
  const index = await indexOf(catalog);
  const words = glossary(catalog.project);
  const reading = readConcepts(index, words, question.topic);
  const topic = topicAmong(reading.concepts);
  return { catalog, index, glossary: words, question, reading, topic };
}
