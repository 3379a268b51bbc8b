import type { Catalog } from "../../model/catalog.js";
import { type Mention, mentionsOf, needsAction, notesIn } from "../../model/mentions.js";
import { shifted } from "../../model/minors.js";
import { isBreaking } from "../../model/note.js";
import { type AlertItem, alertItems, unannouncedIn } from "../../notifications/alert/items.js";
import { NOTABLE, ranked, weightOf } from "../../notifications/alert/rank.js";
import { type Graduation, graduationsIn } from "../../notifications/graduations.js";

export interface Highlights {
  minor: string;
  previous: string;
  /** Each list has what matters to the most people first. */
  graduations: readonly Graduation[];
  endings: AlertItem[];
  actions: Mention[];
}

function isOperatorsAction(mention: Mention): boolean {
  const { revertedBy, reading } = mention.change;
  return needsAction(mention) && !revertedBy && !reading?.needsNoAction && reading?.audience !== "developers";
}

export function highlightsOf(catalog: Catalog, minor: string): Highlights {
  const release = `${minor}.0`;
  const notes = notesIn(catalog, [release]);
  const items = alertItems(
    catalog,
    mentionsOf(catalog, notes.filter(isBreaking)),
    unannouncedIn(catalog, release),
  );
  return {
    minor,
    previous: shifted(minor, -1),
    graduations: graduationsIn(catalog, minor),
    endings: ranked(
      catalog,
      items.filter((item) => weightOf(catalog, item) >= NOTABLE),
    ),
    actions: mentionsOf(catalog, notes).filter(isOperatorsAction),
  };
}
