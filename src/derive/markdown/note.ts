import { groupBy, union } from "../../base/collections.js";
import type { ParsedNote } from "../../model/note.js";

/** What a heading or a grouping bullet says about the notes below it. */
export interface NoteDefaults {
  sigs: string[];
  kinds: string[];
  actionRequired: boolean;
  /** The component that the notes are about, to be put before their text. */
  subject?: string;
}

export const NO_DEFAULTS: NoteDefaults = { sigs: [], kinds: [], actionRequired: false };

export function noteOf(text: string, { sigs, kinds, actionRequired }: NoteDefaults): ParsedNote {
  return { text, prs: [], authors: [], sigs, kinds, keps: [], actionRequired };
}

const MOST_LABELS = 50;
/** A link to another part of the changelog, and nothing else. */
const CONTENTS_ENTRY = /^\[(?:v?\d[\w.-]*|CHANGELOG[\w.-]*)\]\([^()]*\)$|^\[[^[\]]*\]\(#[^()]*\)$/;

/** `NONE`, `N/A` and their like: what authors write where a template asks for a note. */
export function saysNothing(text: string): boolean {
  if (!/[\p{L}\p{N}]/u.test(text) || CONTENTS_ENTRY.test(text)) return true;
  return (
    text.length < 40 &&
    /^\W*(?:release-note\W*)?(?:none(?:\s*none)*|n\/?a|no|nil|tbd|todo|_?(?:nothing|no (?:notable )?changes?)(?: has changed| yet| in this release)?)[\W_]*$/i.test(
      text,
    )
  );
}

const spellingOf = ({ text }: ParsedNote) =>
  text
    .toLowerCase()
    .replace(/[\s`]+/g, "")
    .replace(/\.$/, "");

/** A bullet that a release gives twice, as under two headings, is one note with the labels of both. */
export function withoutRepeats(notes: readonly ParsedNote[]): ParsedNote[] {
  const distinct = new Map<string, ParsedNote>();
  const byPrs = groupBy(notes, ({ prs }) => prs.join());
  for (const note of notes) {
    const prs = note.prs.join();
    const identity = byPrs.get(prs)?.length === 1 ? prs : `${prs} ${spellingOf(note)}`;
    const first = distinct.get(identity);
    distinct.set(
      identity,
      first
        ? {
            ...first,
            sigs: union(first.sigs, note.sigs).slice(0, MOST_LABELS),
            kinds: union(first.kinds, note.kinds),
            actionRequired: first.actionRequired || note.actionRequired,
          }
        : note,
    );
  }
  return [...distinct.values()];
}
