import { glossary } from "./glossary.js";

export const wordSet = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

/** Words that add no topic, beside those that the search leaves out too. */
const NEUTRAL = wordSet(`
  after all anymore api apis available become became before cluster clusters current date dates disabled enabled
  feature flag generally go goes going kind kube land landed long longer metric much no not off officially out reach
  reached reaches releases resource right run running runs s stop stopped t turned until up upgrade upgrading use
  using versions work works
`);

/** The lower-case words of a text, with flags and identifiers whole. */
export function wordsIn(text: string): string[] {
  return text.match(/(?:--)?[\p{L}\d]+(?:[-_./+][\p{L}\d]+)*/gu) ?? [];
}

/** The words that neither these lists nor small talk account for. A question that has any may be about something else. */
export function unexplained(
  words: readonly string[],
  ...known: (ReadonlySet<string> | readonly string[])[]
): string[] {
  const lists = [NEUTRAL, glossary().lists.filler, ...known];
  return words.filter(
    (word) => !lists.some((list) => ("has" in list ? list.has(word) : list.includes(word))),
  );
}

export function contentWords(text: string): string[] {
  return wordsIn(text).filter((word) => !glossary().lists.filler.has(word));
}
