import type { Note } from "./model.js";

/** Which notes make one change, as positions in the list of notes. Plain data, so a sync can store it. */
export interface Group {
  notes: number[];
  /** The note that took the change back. */
  revertedBy?: number;
}

export function groupNotes(notes: readonly Note[]): Group[] {
  const groups = new Map<string, Group>();
  notes.forEach((note, position) => {
    const identity = String(note.prs[0] ?? note.text);
    const group = groups.get(identity) ?? { notes: [] };
    group.notes.push(position);
    groups.set(identity, group);
  });
  return [...groups.values()];
}
