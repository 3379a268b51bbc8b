import { concatenated } from "../../base/collections.js";
import type { Group } from "../../model/changes.js";
import type { Grouping } from "./groups.js";

/** The releases in the order of their notes. The same hash means the same notes, and none that they may differ. */
export type Layout = { version: string; hash?: string; size: number }[];

/** What one derivation leaves for the next, so that only what is new has to be grouped and analyzed. */
export interface Cache extends Grouping {
  layout: Layout;
}

/** The cached groups whose notes are all unchanged, with the positions that those have now. */
export function unchangedGroups({ layout, groups }: Cache, present: Layout): Group[] {
  const starts = new Map<string, number>();
  let start = 0;
  for (const release of present) {
    if (release.hash) starts.set(JSON.stringify(release), start);
    start += release.size;
  }
  const moved = concatenated(
    layout.map((release) => {
      const first = starts.get(JSON.stringify(release)) ?? Number.NaN;
      return Array.from({ length: release.size }, (_, offset) => first + offset);
    }),
  );
  return groups
    .map(({ notes, reading }) => ({ notes: notes.map((position) => moved[position] as number), reading }))
    .filter(({ notes }) => !notes.some(Number.isNaN));
}
