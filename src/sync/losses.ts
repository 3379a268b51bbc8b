import { InputError } from "../base/errors.js";
import type { Facts } from "../model/facts.js";
import type { Note } from "../model/note.js";
import { isStartOf, wordsOf } from "./reconcile.js";

/* What is stored is not given up for a poorer reading, and old words in a new form are not news. */

/** Upstream withdraws or splits a note now and then. With more at once, the text or the reader is at fault. */
const FEW_NOTES = 3;
const REPEATED_SHARE = 0.7;
const SMALLEST_TABLE = 6;

/** Refuses a document whose tables have lost most of their rows, as they do when a column or a heading is renamed. */
export function requireWholeTables(facts: Partial<Facts> = {}, earlier: Partial<Facts>): void {
  for (const [name, { length }] of Object.entries(facts)) {
    const before = earlier[name as keyof Facts]?.length ?? 0;
    if (before >= SMALLEST_TABLE && length < before / 2) {
      throw new InputError(
        `It gives ${length} entries where it gave ${before}, so its form may have changed. What was read before is kept.`,
      );
    }
  }
}

const quiet = (note: Note): Note => ({ ...note, quiet: true });

/** A new format may find other notes or labels in the same text. They are for those who have not been sent the release yet. */
export function afterRereading(read: readonly Note[], stored: readonly Note[]): Note[] {
  const earlier = new Map(stored.map((note) => [note.key, note]));
  const labelsOf = (note?: Note) => note && `${note.sigs} ${note.kinds} ${note.actionRequired}`;
  return read.map((note) => (labelsOf(note) === labelsOf(earlier.get(note.key)) ? note : quiet(note)));
}

const identityOf = (note: Note) => note.prs[0] ?? wordsOf(note).join(" ");

/** A release's notes without those that are another's, unless it had them too. */
export function withoutNotesOf(
  others: readonly Note[],
  read: readonly Note[],
  stored: readonly Note[],
): Note[] {
  const foreign = new Set(others.map(identityOf));
  const own = new Set(stored.map(({ key }) => key));
  return read.filter((note) => own.has(note.key) || !foreign.has(identityOf(note)));
}

function isPoorer(note: Note, old: Note): boolean {
  if ((["prs", "sigs", "kinds"] as const).some((list) => old[list].length > 0 && note[list].length === 0))
    return true;
  // With the same words, it is a heading that no longer says so.
  const lostWeight =
    (old.actionRequired && !note.actionRequired) || old.alerts.some((alert) => !note.alerts.includes(alert));
  return lostWeight && note.text.endsWith(old.text);
}

function phrasesOf(note: Note, length: number): string[] {
  const words = wordsOf(note);
  return words.slice(length - 1).map((_, at) => words.slice(at, at + length).join(" "));
}

/** Tells a stored note that was split, repeated or put under another title from one that upstream has added. */
function repetitionOf(stored: readonly Note[]): (note: Note) => boolean {
  const prs = new Set(stored.flatMap((note) => note.prs));
  const known = new Set(stored.flatMap((note) => [...wordsOf(note), ...phrasesOf(note, 3)]));
  return (note) => {
    const phrases = phrasesOf(note, wordsOf(note).length < 3 ? 1 : 3);
    const shared = phrases.filter((phrase) => known.has(phrase)).length;
    return note.prs.every((pr) => prs.has(pr)) && shared >= REPEATED_SHARE * phrases.length;
  };
}

/** What to store of a release whose text has changed. `isLast`: it ends its document, which may be cut short. */
export function afterEdit(
  read: Note[],
  stored: readonly Note[],
  isLast: boolean,
): { notes: Note[]; kept?: boolean; hasLoss?: boolean } {
  if (stored.length === 0) return { notes: read };
  const current = new Map(read.map((note) => [note.key, note]));
  const storedKeys = new Set(stored.map(({ key }) => key));
  const gone = stored.filter(({ key }) => !current.has(key));
  const added = read.filter(({ key }) => !storedKeys.has(key));
  const repeated = new Set(added.length > 0 ? added.filter(repetitionOf(stored)) : []);
  const hasPoorer = stored.some((old) => {
    const note = current.get(old.key);
    return note && (isPoorer(note, old) || (isLast && note === read.at(-1) && isStartOf(note, old)));
  });

  if (hasPoorer || gone.length > Math.min(FEW_NOTES, read.length) || repeated.size > FEW_NOTES) {
    // In a reading that cannot be trusted, only a new PR shows that a note is new.
    const others = added
      .filter((note) => !repeated.has(note))
      .map((note) => (note.prs[0] ? note : quiet(note)));
    return { notes: [...stored, ...others], kept: true, hasLoss: true };
  }
  // Whether the last notes were withdrawn or cut off cannot be told, so they stay and nothing is reported.
  if (isLast && added.length === 0 && gone.at(-1) === stored.at(-1))
    return { notes: stored.map((old) => current.get(old.key) ?? old), kept: true };
  return { notes: read.map((note) => (repeated.has(note) ? quiet(note) : note)) };
}
