import { isEnglish, typosBetween } from "../question/dictionary.js";
import { termOf } from "../question/words.js";
import type { SearchIndex } from "./search-index.js";

const SHORTEST_REPAIRED = 5;
const SHORTEST_WITH_TWO_TYPOS = 9;
const SHORT_PART = /^(?:in|on|to|by|of|no|up|as|ip|id|gc|os|fs|pv)$/;

/** The word of the notes that this one most likely misspells. First letters are seldom mistyped. */
export function repair(index: SearchIndex, word: string): string | undefined {
  if (word.length < SHORTEST_REPAIRED) return undefined;
  const allowed = word.length < SHORTEST_WITH_TWO_TYPOS ? 1 : 2;
  const digits = (text: string) => text.replace(/\D/g, "");
  const initial = word.charCodeAt(0);
  // A word that the notes use too is a typo only beside a far commoner one.
  const leastFrequency = Math.max(1, 20 * index.frequencyOf(termOf(word)));
  let best: { word: string; cost: number } | undefined;
  index.words.forEach((known) => {
    if (known.charCodeAt(0) !== initial || Math.abs(known.length - word.length) > allowed) return;
    const typos = typosBetween(word, known);
    if (typos > allowed || digits(known) !== digits(word)) return;
    const frequency = index.frequencyOf(termOf(known));
    const cost = typos + 1 / (1 + frequency);
    if (frequency >= leastFrequency && (!best || cost < best.cost)) best = { word: known, cost };
  });
  return best?.word;
}

/** The words that an identifier runs together, or none. Letter case is no guide: people type names without it. */
export function segments(index: SearchIndex, name: string): string[] {
  const costOf = (part: string) => {
    if (part.length < 3 && !SHORT_PART.test(part)) return Number.POSITIVE_INFINITY;
    const frequency = index.frequencyOf(termOf(part));
    if (frequency >= 3 || isEnglish(part)) return 4 + index.rarity(frequency);
    return Number.POSITIVE_INFINITY;
  };
  const best = [{ parts: [] as string[], cost: 0 }];
  for (let end = 1; end <= name.length; end++) {
    let cheapest = { parts: [] as string[], cost: Number.POSITIVE_INFINITY };
    for (let start = Math.max(end === name.length ? 1 : 0, end - 16); start < end; start++) {
      const before = best[start];
      if (!before || before.cost >= cheapest.cost) continue;
      const part = name.slice(start, end);
      const cost = before.cost + costOf(part);
      if (cost < cheapest.cost) cheapest = { parts: [...before.parts, part], cost };
    }
    best.push(cheapest);
  }
  return best.at(-1)?.parts ?? [];
}
