import { LINK } from "../../derive/markdown/inline.js";
import type { Context } from "../../derive/markdown/note.js";
import { meaningOf } from "./vocabulary.js";

const LIST_TITLE =
  /\b(?:contributors|committers|thanks?|acknowledge?ments?|credits|checksums?|sponsors)\b|^\W*(?:authors(?:: \d+)?|downloads?|assets|(?:table of )?contents|full changelog)\W*$/i;
const GRATITUDE =
  /\b(?:thanks?|grateful|contribut(?:ed|ions?)|(?:reported|discovered|found) by|for (?:reporting|finding))\b/i;
const PLAIN_WORD = /(?<!\S)\p{Ll}{2,20}(?!\S)/gu;

/** Whether a title is one that lists of people, files or links have. */
export const namesList = (title: string) => LIST_TITLE.test(title);

/** Names, file names and links have next to no plain words. */
function isSentence(text: string): boolean {
  const words = text.replace(LINK, "").match(PLAIN_WORD) ?? [];
  return words.length >= 2 && !GRATITUDE.test(text);
}

/** "Downloads" or "Credits" is a component where it is sorted by kind of change and holds sentences. */
export function holdsChanges(title: string, texts: readonly string[], outer: Context): boolean {
  const own = meaningOf(title);
  const isSorted =
    outer.actionRequired ||
    outer.kinds.length > 0 ||
    own.actionRequired ||
    // "New contributors" announces no feature.
    own.kinds.some((kind) => kind !== "feature");
  return isSorted && texts.length > 0 && texts.filter(isSentence).length * 2 >= texts.length;
}
