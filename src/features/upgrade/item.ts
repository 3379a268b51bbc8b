import type { Event } from "../../model/event.js";
import type { Cve } from "../../model/exposure.js";
import type { Change } from "../../model/note.js";

/** Most serious first. */
export const CATEGORIES = [
  "removed-api",
  "action-required",
  "removal",
  "planned-removal",
  "gate-default",
  "deprecation",
  "behaviour",
  "cve",
] as const;

export type Category = (typeof CATEGORIES)[number];

/** Removals that one line can tell: of one type, in one version, with one way out. */
export type Removals = [Event, ...Event[]];

/** `changes` are the notes behind an item; no note stands behind two. */
export type UpgradeItem = { category: Category; hop: string; changes: Change[] } & (
  | { change: Change }
  | { removals: Removals }
  /** `onByDefault` is absent for a new beta whose note is silent on it. */
  | { flip: Event }
  | { cve: Cve }
);
