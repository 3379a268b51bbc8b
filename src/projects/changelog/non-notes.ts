import { sentencesOf } from "../../base/sentences.js";

import { LINK, plainText } from "../../derive/markdown/inline.js";
import { type NoteDefaults, saysNothing } from "../../derive/markdown/note.js";
import { dateIn } from "./dates.js";
import { meaningOf } from "./vocabulary.js";

const LIST_TITLE =
  /\b(?:contributors|committers|thanks?|acknowledge?ments?|credits|checksums?|sponsors|brought to you)\b|^\W*(?:authors(?:: \d+)?|downloads?|assets|statistics|(?:table of )?contents)\W*$/i;
const GRATITUDE =
  /\b(?:thanks?|grateful|contribut(?:ed|ions?)|(?:reported|discovered|found) by|for (?:reporting|finding))\b/i;
const PLAIN_WORD = /(?<!\S)\p{Ll}{2,20}(?!\S)/gu;

/** Whether a title is one that lists of people, files or links have. */
export const namesList = (title: string) => LIST_TITLE.test(title);

/** Names, file names and links have next to no plain words. */
export function isSentence(text: string): boolean {
  const words = text.replace(LINK, "$1").match(PLAIN_WORD) ?? [];
  return words.length >= 2 && !GRATITUDE.test(text);
}

/** "Downloads" or "Credits" is a component where it is sorted by kind of change and holds sentences. */
export function holdsChanges(title: string, texts: readonly string[], outer: NoteDefaults): boolean {
  const own = meaningOf(title);
  const isSorted =
    outer.actionRequired ||
    outer.kinds.length > 0 ||
    own.actionRequired ||
    // "New contributors" announces no feature.
    own.kinds.some((kind) => kind !== "feature");
  const sentences = texts.filter((text) => isSentence(text.replace(LINK, "")));
  return isSorted && texts.length > 0 && sentences.length * 2 >= texts.length;
}

const REVISION = String.raw`(?:v?\d[\w.+-]*|[\da-f]{7,40})`;
/** A line of a list of modules, images, checksums or people, or one that a template left. */
const LISTED = new RegExp(
  [
    String.raw`^[\w-]+[./][\w./~-]+:? (?:${REVISION}(?: (?:→|->|=>) ${REVISION}| new)?)$`,
    String.raw`^(?:\S+ ){0,4}(?:\S*@sha256:\S+|[\da-f]{64}(?: \S+)?|[\w.-]+/[\w./-]+:v?\d\S*)$`,
    String.raw`^(?:\S+ ){0,2}https?://\S+$|^@[\w-]+$|^(?:\S+ ){1,4}made their first contribution`,
    String.raw`^(?:[\w ]{1,30}: )?(?:TODO|TBD)\W*(?:#X+\W*)?$`,
  ].join("|"),
);
/** "No breaking changes" and "4 bugs fixed" only count the notes. */
const COUNT =
  /^\W*(?:there (?:are|is|were) |this (?:release|version) (?:has|contains|includes) )?(?:no|\d+) (?:known |user.facing )?(.{1,80}?)(?: in this (?:release|version))?\W*$/i;
const POINTER =
  /^\W*(?:note\W+|[\w ]{1,20}: (?=review|read|see ))?(?:(?:for|to|if) .{1,160}, )?(?:please |you can |be sure to )?(?:see|refer to|consult|visit|find|take a look|(?:read|(?:re)?view|check)\b.*\b(?:change ?log|release notes|documentation|guide|for (?:more|details))|full (?:change ?log|diff|commit list)|more (?:info|detail))|\b(?:can be found|(?:notes|details|changelog|documentation) (?:is|are) available)\b/i;

/** Whether a bullet or a paragraph describes no change, whatever heading it stands under. */
export function isNoNote(markdown: string): boolean {
  if (saysNothing(markdown) || !/[\p{L}\p{N}]/u.test(markdown.replace(/\[[^[\]]*\]\(#[^()]*\)/g, "")))
    return true;
  const text = plainText(markdown);
  const counted = COUNT.exec(text)?.[1];
  return LISTED.test(text) || (counted !== undefined && meaningOf(counted).others.length === 0);
}

/** Whether all that it does is send the reader to another page. */
export function isPointer(markdown: string): boolean {
  return /\]\(|https?:/.test(markdown) && sentencesOf(markdown).every((it) => POINTER.test(plainText(it)));
}

const THANKS = /^[^.!]{0,120}\b(?:thanks?|grateful|appreciates?|shout-?out)\b(?! to (?:this|these|a|an)\b)/i;
/** A legend, or the words that send the reader to a table. */
const EXPLAINS_TABLE =
  /^(?:[^=.]{1,40} = [^=]{1,60}[,;\n]\s*)+[^=.]{1,40} = [^=]{1,60}$|^(?:(?:review|see|use|check) )?the (?:following table|table below)\b/i;
/** The Kubernetes release tool, which many projects use, writes this below "Urgent Upgrade Notes". */
const TEMPLATE_REMARK = /^\W*no, really, you must read this before you upgrade\W*$/i;
const INSTALLS =
  /^[ $]*(?:kubectl (?:apply|create)|helm (?:repo|install)|docker (?:pull|run)|brew|curl|cosign) /m;

/** A paragraph that is only a date, a link, a word of thanks, a column of names or the command that installs. */
export function isBoilerplate(paragraph: string): boolean {
  const own = paragraph.replace(LINK, "").replace(/https?:\S+|<[^<>]*>/g, "");
  const words = own.match(/\p{L}+/gu)?.length ?? 0;
  const isColumn = own.split("\n").length > 2 && !isSentence(own) && !/[|`]/.test(own);
  return (
    words < 2 ||
    (words < 6 && dateIn(own) !== undefined) ||
    (words < 60 && THANKS.test(plainText(own)) && sentencesOf(own).length < 3) ||
    isColumn ||
    EXPLAINS_TABLE.test(own) ||
    TEMPLATE_REMARK.test(own) ||
    isNoNote(paragraph) ||
    isPointer(paragraph)
  );
}

export const onlyInstalls = (prose: string) =>
  INSTALLS.test(prose) && !isSentence(prose.replace(/```[\s\S]*?```|^.*:$/gm, ""));
