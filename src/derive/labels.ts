import { groupBy, unique } from "../base/collections.js";
import type { Label } from "../model/facts.js";
import type { Note } from "../model/note.js";
import { alertsOf } from "./alerts.js";

type Labelled = Pick<Label, "version" | "sigs" | "kinds" | "keps" | "actionRequired">;

function merged(own: string[], others: readonly Labelled[], field: "sigs" | "kinds" | "keps"): string[] {
  let all = own;
  for (const other of others) {
    if (other[field].some((value) => !all.includes(value))) all = unique([...all, ...other[field]]);
  }
  return all;
}

/**
 * Most x.y.0 notes name no SIG, and half of those that need action do not say so. Upstream's JSON for the
 * release knows; where it is missing, so do the same PR's notes and labels in the pre-releases.
 */
export function withLabels(notes: readonly Note[], labels: readonly Label[]): Note[] {
  const labelsOf = groupBy(labels, ({ pr }) => pr);
  // A note of several PRs, such as a theme, says nothing sure of any one of them.
  const notesOf = groupBy(notes, ({ prs }) => (prs.length === 1 ? prs[0] : undefined));

  return notes.map((note) => {
    const own: Labelled[] = [];
    const elsewhere: Labelled[] = [];
    for (const pr of note.prs) {
      for (const label of labelsOf.get(pr) ?? [])
        (label.version === note.version ? own : elsewhere).push(label);
      for (const other of notesOf.get(pr) ?? []) if (other.version !== note.version) elsewhere.push(other);
    }
    const filled = (field: "sigs" | "kinds") => {
      const values = merged(note[field], own, field);
      return values.length > 0 ? values : merged(values, elsewhere, field);
    };
    const sigs = filled("sigs");
    const kinds = filled("kinds");
    const keps = merged(note.keps, own, "keps");
    const actionRequired =
      note.actionRequired || (own.length > 0 ? own : elsewhere).some((other) => other.actionRequired);
    if (
      sigs === note.sigs &&
      kinds === note.kinds &&
      keps === note.keps &&
      actionRequired === note.actionRequired
    )
      return note;

    const labelled = { ...note, sigs, kinds, keps, actionRequired };
    if (kinds.includes("deprecation") && !note.kinds.includes("deprecation"))
      labelled.alerts = alertsOf(labelled);
    return labelled;
  });
}
