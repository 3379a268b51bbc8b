import { sentencesOf } from "../base/sentences.js";
import { capitalised } from "../base/text.js";
import type { Catalog } from "../model/catalog.js";
import type { Change } from "../model/note.js";
import { mainPrLink } from "./change.js";
import { excerpt, oneLine, withoutUrgencyMark } from "./excerpt.js";
import { markdownToRich } from "./markdown.js";
import { cited, joined, type Rich, rich } from "./reply.js";

/** Spelt out, an address would take the room of the words around it. */
const BARE_ADDRESS = /(?<=(?:^|\s)\(?)https?:\/\/[^\s()<>`]*[\w/]/g;

const shortLink = (address: string) =>
  `[${/([a-z][\w-]{2,40})\/?$/i.exec(address.replace(/#.*/, ""))?.[1] ?? "link"}](${address})`;

/** Some of a note's Markdown on one line of about this length. */
export function quoted(markdown: string, length: number): Rich {
  const text = markdown.length > length ? markdown.replace(BARE_ADDRESS, shortLink) : markdown;
  return excerpt(oneLine(markdownToRich(withoutUrgencyMark(text))), { length });
}

export const firstSentence = (markdown: string) => markdown.split(/(?<=\w[`)]?)\.(?:\s|$)/, 1)[0] ?? "";

/** The label of the line says that action is required. */
const URGENCY_MARK = /^\W*action\\?[ _-]required(?!\W* for )[*\]:\s]*((?!kube|etcd)[a-z]+(?= ))?/i;
const ADVICE =
  /\b(?:instead|alternative(?:ly| is)|please|must|should|need to|ensure|make sure|(?<!will )migrate|are advised|(?:before|prior to) up\w+)\b|^use\b/i;
const ENDS = /deprecat|\bremov/i;
/** Such a sentence is as long as a paragraph, which no line should hold. */
const LONGEST_SENTENCE = 600;

const visibleLength = (markdown: string) => markdown.replace(/\]\(\S*\)/g, "").length;

/**
 * Whole sentences of a note, in their order: the first, the first that says what to do, with `isEnding` the first that
 * says what goes, and then those that follow the first for as long as they fit.
 */
export function wholeSentences(markdown: string, length: number, isEnding = false): Rich {
  const sentences = sentencesOf(markdown)
    .map((sentence) => sentence.replace(URGENCY_MARK, (_, word = "") => capitalised(word)))
    .filter((sentence) => /\w/.test(sentence));
  const firstWith = (pattern: RegExp) =>
    Math.max(
      0,
      sentences.findIndex((sentence) => pattern.test(sentence)),
    );
  const ending = isEnding ? firstWith(ENDS) : 0;
  const kept = new Set([0, firstWith(ADVICE), ending]);
  if (ending > 0 && /^(?:this|these|it|they)\b/i.test(sentences[ending] ?? "")) kept.add(ending - 1);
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

/** A note on one line. Of a long one, the sentences that say what goes and what to do. */
export function gistOf({ text, reading = {}, actionRequired, alerts }: Change, length: number): Rich {
  if (text.length <= length) return quoted(text, length);
  const words = actionRequired ? text : (reading.gist ?? text);
  return wholeSentences(words, length, alerts.length > 0 && !ADVICE.test(words));
}

/** The sentences of a note that say what goes. */
export function endingOf({ text, reading = {} }: Change, length: number): Rich {
  return wholeSentences(reading.ending?.sentence ?? text, length, true);
}

/** A note's gist with its PR. */
export const citedGist = (catalog: Catalog, change: Change, length: number): Rich =>
  rich(gistOf(change, length), cited(mainPrLink(catalog, change)));
