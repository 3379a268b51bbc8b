import { type Change, type Note, noteId } from "./note.js";
import type { NoteAnalysis } from "./reading.js";
import { compareVersions, isPatch, isPrerelease } from "./versions.js";

/** Which notes make one change, as positions in the list of notes. Plain data, so a sync can store it. */
export interface Group {
  notes: number[];
  /** The note that took the change back. */
  revertedBy?: number;
  reading?: NoteAnalysis;
}

function union<T>(notes: readonly Note[], values: (note: Note) => T[]): T[] {
  if (notes.length === 1) return values(notes[0] as Note);
  const all = new Set<T>();
  for (const note of notes) for (const value of values(note)) all.add(value);
  return [...all];
}

const byVersion = (a: Note, b: Note) => compareVersions(a.version, b.version);

/** The release team edits the notes of an x.y.0, so that wording is the best. There must be at least one note. */
export function bestOf(unordered: readonly Note[]): Note {
  if (unordered.length === 1) return unordered[0] as Note;
  const notes = unordered.toSorted(byVersion);
  return notes.find(({ version }) => !isPatch(version) && !isPrerelease(version)) ?? (notes.at(-1) as Note);
}

/** The change that these notes describe. There must be at least one. */
export function changeOf(unordered: readonly Note[]): Change {
  const notes = unordered.toSorted(byVersion);
  const oldest = notes[0] as Note;
  const best = bestOf(notes);
  const bestFirst = best === oldest ? notes : [best, ...notes];
  return {
    id: noteId(oldest),
    project: oldest.project,
    text: best.text,
    notes,
    versions: union(notes, (note) => [note.version]),
    prs: union(bestFirst, (note) => note.prs),
    sigs: union(bestFirst, (note) => note.sigs),
    kinds: union(bestFirst, (note) => note.kinds),
    keps: union(bestFirst, (note) => note.keps),
    actionRequired: notes.some((note) => note.actionRequired),
    alerts: union(bestFirst, (note) => note.alerts),
  };
}

export function changesOf(notes: readonly Note[], groups: readonly Group[]): Change[] {
  return groups.map((group) => {
    const change = changeOf(group.notes.map((position) => notes[position] as Note));
    const revert = group.revertedBy === undefined ? undefined : notes[group.revertedBy];
    if (revert) change.revertedBy = { version: revert.version, prs: revert.prs };
    if (group.reading) change.reading = group.reading;
    return change;
  });
}
