import type { Subject } from "../model/subject.js";

/** How far into one long value a name is looked for. */
const LONGEST_SEARCH = 200_000;

/** Turns offsets in a text into lines, from 1. */
export function lineCounter(text: string): (offset: number) => number {
  const ends: number[] = [];
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) ends.push(end);
  return (offset) => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle] as number) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}

/** Where a subject first stands, outside comments, in a value of many lines: a script, a query or a whole file. */
export function findSubject(value: string, { type, name }: Subject): number | undefined {
  const text = value.slice(0, LONGEST_SEARCH);
  const word = type === "field" ? name.slice(name.lastIndexOf(".") + 1) : name.replace(/^--/, "");
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    const before = text.slice(text.lastIndexOf("\n", at) + 1, at);
    const isWhole = !/\w-?$/.test(before.slice(-2)) && !/[\w-]/.test(text.charAt(at + word.length));
    if (isWhole && !/^\s*[#;]/.test(before)) return at;
  }
  return undefined;
}
