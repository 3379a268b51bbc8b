import { groupBy } from "../base/collections.js";
import { type Catalog, perCatalog } from "./catalog.js";
import type { Change, Note } from "./note.js";

/** A change, with those of its notes that a digest or an alert is about. */
export interface Mention {
  change: Change;
  notes: Note[];
  /** The change has been posted to this channel before. */
  seen?: boolean;
}

const changesByNote = perCatalog((catalog) => {
  const changes = new Map<Note, Change>();
  for (const change of catalog.changes) for (const note of change.notes) changes.set(note, change);
  return changes;
});

const notesByVersion = perCatalog((catalog) => groupBy(catalog.notes, (note) => note.version));

export function notesIn(catalog: Catalog, versions: readonly string[]): Note[] {
  return versions.flatMap((version) => notesByVersion(catalog).get(version) ?? []);
}

/** One mention for each change among the notes. */
export function mentionsOf(catalog: Catalog, notes: readonly Note[]): Mention[] {
  const grouped = groupBy(notes, (note) => changesByNote(catalog).get(note) as Change);
  return [...grouped].map(([change, notes]) => ({ change, notes }));
}

export const needsAction = ({ notes }: Mention) => notes.some((note) => note.actionRequired);
