import type { NoteAnalysis } from "../../model/reading.js";

const FIX = /\b(?:fix|resolv|address|correct|revert)\w*\b[^.]{0,60}(?:\.\d[^.]{0,40}){0,2}\bregression\b/i;
const VERSION = String.raw`v?(\d+\.\d+(?:\.\d+)?)\+?`;
/** "a 1.27 scheduling regression", "a regression introduced in 1.29", "a regression in default 1.28 setups". */
const ORIGIN = new RegExp(
  String.raw`\ban? ${VERSION} (?:[\w-]+ ){0,2}regression|regression (?:[\w()-]+ ){0,6}?(?:in|since|from) (?:[\w-]+ ){0,2}?${VERSION}`,
  "i",
);

export function regressionIn(text: string): NoteAnalysis["regression"] {
  if (!/regression/i.test(text) || !FIX.test(text)) return undefined;
  const [, before, after] = ORIGIN.exec(text.replaceAll("`", "")) ?? [];
  return { since: before ?? after };
}
