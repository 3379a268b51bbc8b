import type { Change } from "../model/note.js";
import { excerpt, oneLine, withoutUrgencyMark } from "./excerpt.js";
import { markdownToRich } from "./markdown.js";
import type { Rich } from "./reply.js";

/** A note on one line. Of a long one, the sentences that say what goes and what to do. */
export function gistOf({ text, reading, actionRequired }: Change, length: number): Rich {
  const condensed = actionRequired ? reading?.action : reading?.gist;
  const kept = (text.length > length && condensed) || text;
  return excerpt(oneLine(markdownToRich(withoutUrgencyMark(kept))), { length });
}
