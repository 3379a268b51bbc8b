import type { ParsedNote } from "../../model/note.js";

/** One release's part of a changelog, cut out but not yet parsed. */
export interface ReleaseText {
  version: string;
  formerly?: string;
  /** The fragment that GitHub gives its heading. */
  anchor: string;
  date?: string;
  source: string;
  notes(): ParsedNote[];
}
