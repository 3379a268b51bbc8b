import { listsBy, unique } from "../base/collections.js";
import { runInWorker } from "../base/workers.js";
import { bestOf, changesOf, type Group } from "../model/changes.js";
import { arrivalOf, compareMinors } from "../model/minors.js";
import type { Change, Note } from "../model/note.js";
import type { NoteAnalysis, Statement } from "../model/reading.js";
import { compareVersions } from "../model/versions.js";
import { analyzeNote } from "./english/analyze.js";

export interface Grouped {
  notes: Note[];
  groups: Group[];
}

const namesWith = ({ reading }: Pick<Change, "reading">, step: Statement["step"]) =>
  (reading?.statements ?? [])
    .filter((statement) => statement.step === step && !statement.isPlan)
    .flatMap(({ subjects }) => subjects.map(({ name }) => name.toLowerCase()));

const byArrival = (a: Change, b: Change) =>
  compareMinors(arrivalOf(a), arrivalOf(b)) || (a.prs[0] ?? 0) - (b.prs[0] ?? 0);

/** For each removal that a later note puts back in full, that note's change. */
function restorations(changes: readonly Change[]): Map<Change, Change> {
  const removals = listsBy(changes, (change) => namesWith(change, "removed"));
  const restorers = new Map<Change, Change>();
  for (const change of changes) {
    const restored = namesWith(change, "restored");
    const removal = (removals.get(restored[0] ?? "") ?? [])
      .filter((other) => byArrival(other, change) < 0)
      .sort(byArrival)
      .at(-1);
    if (removal && namesWith(removal, "removed").every((name) => restored.includes(name)))
      restorers.set(removal, change);
  }
  return restorers;
}

/** A release that takes a removal or deprecation back does not announce it, though its changelog lists both. */
function withoutRevertedAlerts({ notes, groups }: Grouped): Note[] {
  const corrected = [...notes];
  for (const { notes: positions, revertedBy } of groups) {
    const revert = revertedBy === undefined ? undefined : notes[revertedBy];
    for (const position of revert ? positions : []) {
      const note = notes[position] as Note;
      const { version } = revert as Note;
      if (compareMinors(note.version, version) === 0 && compareVersions(note.version, version) >= 0)
        corrected[position] = { ...note, alerts: note.alerts.filter((alert) => alert === "security") };
    }
  }
  return corrected;
}

const textOf = (notes: readonly Note[], group: Group) =>
  bestOf(group.notes.map((position) => notes[position] as Note)).text;

/** By a note's text. */
export type Analyses = ReadonlyMap<string, NoteAnalysis | undefined>;

export const analysesIn = ({ notes, groups }: Grouped): Analyses =>
  new Map(groups.map((group) => [textOf(notes, group), group.reading]));

export const analyzeAll = (texts: readonly string[]) => texts.map(analyzeNote);

/** Fewer are read sooner than a thread starts. */
const MANY_TEXTS = 2000;

/** Reads on a second core, while the caller groups the same notes. */
export async function analyzeAhead(notes: readonly Note[]): Promise<Analyses | undefined> {
  const texts = unique(notes.map(({ text }) => text));
  const analyses =
    texts.length < MANY_TEXTS ? undefined : await runInWorker(import.meta.url, analyzeAll, texts);
  return analyses && new Map(texts.map((text, position) => [text, analyses[position]]));
}

/** Reads each change's English, unless its text is among the known. */
export function withAnalyses({ notes, groups }: Grouped, known: Analyses = new Map()): Grouped {
  const read = groups.map((group) => {
    const text = textOf(notes, group);
    return { ...group, reading: known.has(text) ? known.get(text) : analyzeNote(text) };
  });

  const stating = read.filter(({ reading }) => reading?.statements);
  const changes = changesOf(notes, stating);
  for (const [removal, restorer] of restorations(changes)) {
    const group = stating[changes.indexOf(removal)] as Group;
    group.revertedBy ??= notes.indexOf(restorer.notes[0] as Note);
  }
  return { notes: withoutRevertedAlerts({ notes, groups: read }), groups: read };
}
