import { unique } from "../base/collections.js";
import type { Label } from "../model/facts.js";
import type { Note } from "../model/note.js";
import { alertsOf } from "./alerts.js";

type Labelled = Pick<Label, "sigs" | "kinds" | "keps" | "actionRequired">;

function merged(own: string[], others: readonly Labelled[], field: "sigs" | "kinds" | "keps"): string[] {
  const added = others.flatMap((other) => other[field]).filter((value) => !own.includes(value));
  return added.length === 0 ? own : unique([...own, ...added]);
}

/**
 * Most x.y.0 notes name no SIG, and half of those that need action do not say so. Upstream's JSON for the
 * release knows; where it is missing, so do the same PR's notes and labels in the pre-releases.
 */
export function withLabels(notes: readonly Note[], labels: readonly Label[]): Note[] {
  const byPr = new Map<number, { labels: Label[]; notes: Note[] }>();
  const knownOf = (pr: number) => {
    const known = byPr.get(pr) ?? { labels: [], notes: [] };
    byPr.set(pr, known);
    return known;
  };
  for (const label of labels) knownOf(label.pr).labels.push(label);
  // A note of several PRs, such as a theme, says nothing sure of any one of them.
  for (const note of notes) if (note.prs.length === 1) knownOf(note.prs[0] as number).notes.push(note);

  return notes.map((note) => {
    const known = note.prs.map(knownOf);
    const own = known.flatMap(({ labels }) => labels.filter(({ version }) => version === note.version));
    const elsewhere = known.flatMap(({ labels, notes }) =>
      [...labels, ...notes].filter(({ version }) => version !== note.version),
    );
    if (own.length === 0 && elsewhere.length === 0) return note;

    const sigs = merged(note.sigs, own, "sigs");
    const kinds = merged(note.kinds, own, "kinds");
    const labelled = {
      ...note,
      sigs: sigs.length > 0 ? sigs : merged(sigs, elsewhere, "sigs"),
      kinds: kinds.length > 0 ? kinds : merged(kinds, elsewhere, "kinds"),
      keps: merged(note.keps, own, "keps"),
      actionRequired:
        note.actionRequired || (own.length > 0 ? own : elsewhere).some((other) => other.actionRequired),
    };
    if (labelled.kinds.includes("deprecation") && !note.kinds.includes("deprecation"))
      labelled.alerts = alertsOf(labelled);
    return labelled;
  });
}
