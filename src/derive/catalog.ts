import { concatenated } from "../base/collections.js";
import { changesOf, type Group } from "../model/changes.js";
import type { CveRecord } from "../model/cves.js";
import type { Event } from "../model/event.js";
import type { Facts } from "../model/facts.js";
import type { Note, Release } from "../model/note.js";
import { compareVersions, ownVersions } from "../model/versions.js";
import { type Analyses, analysesIn, withAnalyses } from "./analyses.js";
import { deriveCves } from "./cves.js";
import { noteEvents } from "./events.js";
import { mergeEvidence } from "./evidence.js";
import { type Cache, unchangedGroups } from "./grouping/cache.js";
import { groupNotes } from "./grouping/groups.js";
import { inferredRemovals } from "./inferred-removals.js";
import { withLabels } from "./labels.js";
import { withReplacements } from "./replacements.js";

/** What a catalog holds of upstream, as plain data. */
export interface Content {
  releases: Release[];
  notes: Note[];
  groups: Group[];
  events: Event[];
  cves: CveRecord[];
  facts: Partial<Facts>;
}

type Joined = Pick<Content, "releases" | "notes" | "groups">;

/** Orders, dates, labels and groups what a project's documents say, each of which was read alone. */
export function joinReleases(
  read: readonly (Release & { notes: Note[]; hash?: string })[],
  { labels = [], dates = [] }: Partial<Facts>,
  cache?: Cache,
): Joined & Cache & { known?: Analyses } {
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
  const notes = withLabels(concatenated(newestFirst.map((release) => release.notes)), labels);
  const layout = newestFirst.map(({ version, hash, notes }) => ({ version, hash, size: notes.length }));
  const earlier = cache && { ...cache, groups: unchangedGroups(cache, layout) };
  const known = earlier && analysesIn({ notes, groups: earlier.groups });
  return { releases, notes, layout, known, ...groupNotes(notes, earlier) };
}

/** Adds what the notes and the tables say. `known` only saves work. */
export function deriveContent(
  { releases, ...grouped }: Joined,
  all: Partial<Facts>,
  known?: Analyses,
): Content {
  const {
    dates = [],
    events = [],
    rosters = [],
    replacements = [],
    labels: _labels,
    files: _files,
    ...facts
  } = all;
  const { notes, groups } = withAnalyses(grouped, known);
  const hasFacts = ({ reading, notes: positions }: Group) =>
    reading?.statements || reading?.gates || positions.some((at) => notes[at]?.alerts.includes("security"));
  const changes = changesOf(notes, groups.filter(hasFacts));
  const cves = deriveCves(changes, facts, new Map(releases.map((release) => [release.version, release])));
  const versions = releases.map(({ version }) => version);
  const merged = mergeEvidence(
    [...events, ...inferredRemovals(rosters), ...noteEvents(changes, events)],
    versions,
  );
  return {
    releases,
    notes,
    groups,
    events: withReplacements(merged, replacements),
    cves,
    facts: { ...facts, dates },
  };
}
