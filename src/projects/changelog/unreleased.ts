import { dateIn, withoutDates } from "./dates.js";

const STATUS =
  /\b(?:unreleased|not (?:yet )?released|(?:in|under) development|in progress|tb[acd]|yyyy|xx)\b|\?\?/;
/** Features have these names too, as in "Snapshot restore" or "WIP limits". */
const STATUS_OR_SUBJECT = /\b(?:upcoming|wip|snapshot)\b/;
const ANY_STATUS = new RegExp(`${STATUS.source}|${STATUS_OR_SUBJECT.source}`, "g");
const AROUND_A_STATUS = /\b(?:build|changes|currently|date|planned|release|still|v|version|work|yet)\b/g;
const BETWEEN_PHRASES = /[\d()[\]|–—]| - /;
const BRANCH = /\((?:pending|draft|next|dev)\)|^\W*(?:next|main|master|head)(?: release| version)?\W*$/;

function isOnlyStatus(phrase: string): boolean {
  const rest = phrase.replace(ANY_STATUS, "");
  return rest !== phrase && !/\p{L}/u.test(rest.replace(AROUND_A_STATUS, ""));
}

/** Whether a heading marks work that is not out yet. Beside a date, only a status that stands alone does. */
export function saysUnreleased(title: string, date = dateIn(title)): boolean {
  const text = title.toLowerCase();
  if (BRANCH.test(text) || (!date && STATUS.test(text))) return true;
  return withoutDates(text).split(BETWEEN_PHRASES).some(isOnlyStatus);
}
