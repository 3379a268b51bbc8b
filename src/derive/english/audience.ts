import type { Reading } from "../../model/reading.js";

const FOR_DEVELOPERS =
  /\b(?:developers?|client-go|apimachinery|golang|gogo|go api|e2e|framework|helper|(?:rest|typed|dynamic|metadata) client|(?:csi|dra) drivers)\b|\w\(\)/i;
/** A longer note mentions developers among everyone else. */
const LONGEST_DEVELOPER_NOTE = 700;

export function audienceOf(text: string): Reading["audience"] {
  return text.length < LONGEST_DEVELOPER_NOTE && FOR_DEVELOPERS.test(text) ? "developers" : undefined;
}
