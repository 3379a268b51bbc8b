import { sentencesOf } from "../../base/sentences.js";

import { quoted } from "../../reply/gist.js";
import { joined, type Rich } from "../../reply/reply.js";

/** The label of the line says that action is required. */
const URGENCY_MARK = /^\W*action\\?[ _-]required(?!\W* for )[*\]:\s]*/i;
const ADVICE =
  /\b(?:instead|alternative(?:ly| is)|please|must|should|need to|ensure|make sure|(?<!will )migrate|are advised|(?:before|prior to) up\w+)\b|^use\b/i;
/** Such a sentence is as long as a paragraph, which no line should hold. */
const LONGEST_SENTENCE = 600;

const visibleLength = (markdown: string) => markdown.replace(/\]\(\S*\)/g, "").length;

/**
 * Whole sentences of a note, in their order: the first, the first that says what to do, and then those that follow the
 * first for as long as they fit.
 */
export function wholeSentences(markdown: string, length: number): Rich {
  const sentences = sentencesOf(markdown)
    .map((sentence) => sentence.replace(URGENCY_MARK, ""))
    .filter((sentence) => /\w/.test(sentence));
  const advice = ADVICE.test(sentences[0] ?? "")
    ? 0
    : sentences.findIndex((sentence) => ADVICE.test(sentence));
  const kept = new Set([0, Math.max(0, advice)]);
  const lengthOf = (positions: number[]) => visibleLength(positions.map((at) => sentences[at]).join(" "));
  // A sentence that ends in a colon says nothing without the one after it.
  const announces = (position: number) => /:\W*$/.test(sentences[position] ?? "");
  for (let next = 1; next < sentences.length; next++) {
    if (!kept.has(next) && !announces(next - 1) && lengthOf([...kept, next]) > length) break;
    kept.add(next);
  }
  const isDangling = (position: number) => position > 0 && announces(position) && !kept.has(position + 1);
  const chosen = sentences.filter((_, position) => kept.has(position) && !isDangling(position));
  return joined(
    chosen.map((sentence) => quoted(sentence, LONGEST_SENTENCE)),
    " ",
  );
}
