import type { Change } from "../notes/model.js";
import { paragraph, type Reply } from "../reply/reply.js";
import type { Shelf } from "../search/search-index.js";

export interface Answer {
  answered: boolean;
  reply: Reply;
  /** Up to ten, best first. */
  results: Change[];
  /** A question that gives the same answer. */
  subject: string;
}

export function answer(
  shelves: readonly Shelf[],
  question: string,
  _options: { now: number; page?: number; previous?: string },
): Answer {
  const results = shelves
    .flatMap(({ catalog, index }) => index.search(question).flatMap(({ id }) => catalog.changes[id] ?? []))
    .slice(0, 10);
  const blocks = results.slice(0, 3).map(({ text }) => paragraph(text));
  const subject = question.slice(0, 1800);
  return { answered: results.length > 0, reply: { summary: subject, blocks }, results, subject };
}
