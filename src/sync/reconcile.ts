import { groupBy } from "../base/collections.js";
import { alertsOf } from "../derive/alerts.js";
import type { Note, ParsedNote } from "../model/note.js";
import { hashOf } from "./hash.js";

export const wordsOf = (note: ParsedNote) => note.text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

export const isStartOf = (start: ParsedNote, whole: ParsedNote) =>
  start.text !== whole.text && whole.text.startsWith(start.text);

function sharedWords(a: Set<string>, b: Set<string>): number {
  return [...a].filter((word) => b.has(word)).length / Math.max(a.size, b.size, 1);
}

/** More edited notes than this in one release are paired by their order, to keep the cost linear. */
const MOST_COMPARED = 300;
/** The share of words that an edit keeps. Under another PR it must be nearly all: the number was corrected. */
const MIN_SIMILARITY = { withoutPr: 0.3, underAnotherPr: 0.8 };

/**
 * Gives a release's notes their keys. One that upstream has edited keeps the key it was stored under, so that
 * no channel hears of it again: it is found by its text, then by its PR, then as the most similar note that vanished.
 */
export function reconcile(
  project: string,
  version: string,
  parsed: readonly ParsedNote[],
  stored: readonly Note[],
): Note[] {
  const earlier = new Map<ParsedNote, Note>();
  const vanished = new Set(stored);
  const pair = (note: ParsedNote, old: Note | undefined) => {
    if (old && vanished.delete(old)) earlier.set(note, old);
  };
  const unpaired = () => parsed.filter((note) => !earlier.has(note));

  function pairBy(identity: (note: ParsedNote) => string | undefined): void {
    if (vanished.size === 0) return;
    const candidates = groupBy(vanished, identity);
    candidates.delete(undefined);
    for (const note of unpaired()) pair(note, candidates.get(identity(note))?.shift());
  }

  pairBy((note) => `${note.prs[0]} ${note.text}`);
  pairBy((note) => note.prs[0]?.toString());
  pairBy((note) => wordsOf(note).join(" "));
  for (const note of unpaired()) {
    if (vanished.size === 0) break;
    pair(note, vanished.size > MOST_COMPARED ? vanished.values().next().value : mostSimilar(note, vanished));
  }

  const taken = new Set(stored.map((note) => note.key));
  return parsed.map((note) => {
    const old = earlier.get(note);
    const keyed: Note = { project, version, key: old?.key ?? freshKey(note, taken), alerts: [], ...note };
    keyed.alerts = alertsOf(keyed);
    // The end of a file that was cut short is not an edit.
    const wasCutOff =
      old !== undefined && old === stored.at(-1) && isStartOf(old, note) && old.prs.length === 0;
    const firstAlerts = old && !wasCutOff ? (old.firstAlerts ?? old.alerts) : undefined;
    if (firstAlerts && firstAlerts.join() !== keyed.alerts.join()) keyed.firstAlerts = firstAlerts;
    if (old?.quiet) keyed.quiet = true;
    return keyed;
  });
}

function mostSimilar(note: ParsedNote, candidates: Iterable<Note>): Note | undefined {
  const words = new Set(wordsOf(note));
  const scored = [...candidates]
    .map((old) => ({
      old,
      similarity:
        isStartOf(old, note) || isStartOf(note, old) ? 1 : sharedWords(words, new Set(wordsOf(old))),
    }))
    .filter(
      ({ old, similarity }) =>
        similarity >=
        MIN_SIMILARITY[old.prs.length > 0 && note.prs.length > 0 ? "underAnotherPr" : "withoutPr"],
    );
  return scored.sort((a, b) => b.similarity - a.similarity)[0]?.old;
}

function freshKey(note: ParsedNote, taken: Set<string>): string {
  const stem = note.prs[0]?.toString() ?? `t${hashOf(wordsOf(note).join(" ")).slice(0, 10)}`;
  let key = stem;
  for (let count = 2; taken.has(key); count++) key = `${stem}.${count}`;
  taken.add(key);
  return key;
}
