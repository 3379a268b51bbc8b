import { concatenated } from "../base/collections.js";
import { changesOf, type Group } from "../model/changes.js";
import type { CveRecord } from "../model/cves.js";
import type { Event } from "../model/event.js";
import type { Facts } from "../model/facts.js";
import type { Note, Release } from "../model/note.js";
import { compareVersions, ownVersions } from "../model/versions.js";
import { deriveCves } from "./cves.js";
import { departures } from "./departures.js";
import { noteEvents } from "./events.js";
import { groupNotes } from "./grouping/groups.js";
import { withLabels } from "./labels.js";
import { withReadings } from "./readings.js";
import { settle } from "./settle.js";

/** What a catalog holds of upstream, as plain data. */
export interface Content {
  releases: Release[];
  notes: Note[];
  groups: Group[];
  events: Event[];
  cves: CveRecord[];
  facts: Partial<Facts>;
}

/** Joins what a project's documents say, each of which was read alone. `earlier` only saves work. */
export function deriveContent(
  read: readonly (Release & { notes: Note[] })[],
  all: Partial<Facts>,
  earlier?: Content,
): Content {
  const { labels = [], dates = [], events = [], rosters = [], files: _, ...facts } = all;
  const own = new Set(ownVersions(read.map(({ version }) => version)));
  const newestFirst = read.toSorted(
    (a, b) =>
      Number(own.has(b.version)) - Number(own.has(a.version)) || compareVersions(b.version, a.version),
  );
  const dateOf = new Map(dates.map(({ version, date }) => [version, date]));
  const releases = newestFirst.map(({ version, url, date }) => ({
    version,
    url,
    date: date ?? dateOf.get(version),
  }));
  const labelled = withLabels(concatenated(newestFirst.map((release) => release.notes)), labels);
  const { notes, groups } = withReadings({ notes: labelled, groups: groupNotes(labelled) }, earlier);
  const isTelling = ({ reading, notes: positions }: Group) =>
    reading?.statements || reading?.gates || positions.some((at) => notes[at]?.alerts.includes("security"));
  const changes = changesOf(notes, groups.filter(isTelling));
  const cves = deriveCves(changes, facts, new Map(releases.map((release) => [release.version, release])));
  const versions = releases.map(({ version }) => version);
  const settled = settle([...events, ...departures(rosters), ...noteEvents(changes, events)], versions);
  return { releases, notes, groups, events: settled, cves, facts: { ...facts, dates } };
}
