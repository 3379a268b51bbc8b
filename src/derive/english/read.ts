import { unique } from "../../base/collections.js";
import type { Reading } from "../../model/reading.js";
import { type Announcement, announcementsIn, sentencesOf } from "./announcements.js";
import { audienceOf } from "./audience.js";
import { gatesIn, namesIn } from "./names.js";
import { statementsIn } from "./statements.js";

const ADVICE =
  /\b(?:instead|in favou?r of|migrate|replaced (?:by|with)|(?:please|should|must) (?:use|switch))\b|^use\b/i;
const MAY_RESTORE = /restor|reinstat|re-?add|re-?introduc|removal|back\b/i;

function gistOf(text: string, announcements: readonly Announcement[]): string | undefined {
  const announced = announcements.map(({ sentence }) => sentence);
  // What "the following flags:" are stands below, and what "this feature" is stands first.
  if (announced.length === 0 || announced.some((sentence) => /:\W*$/.test(sentence))) return undefined;
  const refersBack = announced.some((sentence) =>
    /\b(?:it|this|these|those|they|the feature)\b/i.test(sentence),
  );
  const sentences = sentencesOf(text);
  const kept = sentences.filter(
    (sentence, position) =>
      announced.includes(sentence) || ADVICE.test(sentence) || (refersBack && position === 0),
  );
  return kept.length < sentences.length ? kept.join(" ") : undefined;
}

/** What to do often stands last, after the words "action required". */
function actionIn(text: string): string | undefined {
  if (!/action.required/i.test(text)) return undefined;
  const [opening, ...rest] = sentencesOf(text);
  const start = rest.findIndex((sentence) => /action.required/i.test(sentence));
  return start > 0 ? [opening, "…", ...rest.slice(start)].join(" ") : undefined;
}

const unlessEmpty = <T>(list: T[]) => (list.length > 0 ? list : undefined);

/** Undefined for the many notes that say nothing of this kind. */
export function readNote(text: string): Reading | undefined {
  const announcements = announcementsIn(text);
  const mayState = announcements.length > 0 || namesIn(text).length > 0 || MAY_RESTORE.test(text);
  const reading: Reading = {
    statements: mayState ? unlessEmpty(statementsIn(text, announcements)) : undefined,
    gates: unlessEmpty(unique(gatesIn(text))),
    gist: gistOf(text, announcements),
    action: actionIn(text),
    audience: audienceOf(text),
  };
  return Object.values(reading).some(Boolean) ? reading : undefined;
}
