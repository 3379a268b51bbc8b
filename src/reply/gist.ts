import { announcementsIn, sentencesOf } from "../derive/english/announcements.js";
import type { Change } from "../model/note.js";
import { excerpt, oneLine, withoutUrgencyMark } from "./excerpt.js";
import { markdownToRich } from "./markdown.js";
import type { Rich } from "./reply.js";

const ADVICE =
  /\b(?:instead|in favou?r of|migrate|replaced (?:by|with)|(?:please|should|must) (?:use|switch))\b|^use\b/i;

/** A note on one line. Of a long one, the sentences that say what goes and what to use instead. */
export function gistOf(change: Change, length: number): Rich {
  const announced = new Set(announcementsIn(change.text).map(({ sentence }) => sentence));
  const sentences = sentencesOf(change.text);
  // What "the following flags:" are stands below, and what "this feature" is stands first.
  const standsAlone = ![...announced].some((sentence) => /:\W*$/.test(sentence));
  const refersBack = [...announced].some((sentence) =>
    /\b(?:it|this|these|those|they|the feature)\b/i.test(sentence),
  );
  const isCondensed =
    change.text.length > length && announced.size > 0 && standsAlone && !change.actionRequired;
  const kept = sentences.filter(
    (sentence, position) =>
      announced.has(sentence) || ADVICE.test(sentence) || (refersBack && position === 0),
  );
  const text = withoutUrgencyMark(isCondensed ? kept.join(" ") : change.text);
  // What to do often stands last, after the words "action required".
  const isMatch = /action required/i.test(text)
    ? (word: string) => /^(?:action|required)$/i.test(word)
    : undefined;
  return excerpt(oneLine(markdownToRich(text)), { length, isMatch });
}
