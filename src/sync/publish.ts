import { setImmediate } from "node:timers/promises";
import { batchesOf } from "../base/batches.js";
import { deriveCves } from "../derive/cves.js";
import { groupNotes } from "../derive/grouping/groups.js";
import { withLabels } from "../derive/labels.js";
import type { Catalog, News } from "../model/catalog.js";
import { changesOf, type Group } from "../model/changes.js";
import type { CveRecord } from "../model/cves.js";
import type { Event } from "../model/event.js";
import { type Facts, mergeFacts } from "../model/facts.js";
import type { Change, Note, Project, Release } from "../model/note.js";
import { compareVersions } from "../model/versions.js";
import { buildIndex, loadIndex, type Shelf } from "../search/search-index.js";
import { catalogColumns, saveCatalog, storedRevision } from "../store/catalogs.js";
import { factsOf } from "../store/documents.js";
import { newsOf } from "../store/news.js";
import { storedReleases } from "../store/releases.js";
import type { Db } from "../store/schema.js";
import { BUILD } from "./hash.js";

/** A catalog as it is stored. */
interface Content {
  releases: Release[];
  notes: Note[];
  groups: Group[];
  events: Event[];
  cves: CveRecord[];
  facts: Partial<Facts>;
  news: News[];
}

const GROUPS_AT_ONCE = 2_000;

/** Lets Slack's events in as it goes. */
async function catalogOf(project: Project, revision: number, content: Content): Promise<Catalog> {
  const { releases, notes, groups, events, cves, facts, news } = content;
  const changes: Change[] = [];
  for (const batch of batchesOf(groups, GROUPS_AT_ONCE)) {
    await setImmediate();
    changes.push(...changesOf(notes, batch));
  }
  const byVersion = new Map(releases.map((release) => [release.version, release]));
  return { project, revision, releases: byVersion, notes, changes, events, cves, facts, news };
}

/** The revision of the stored catalog, if this build wrote it. */
export async function publishedRevision(db: Db, project: string): Promise<number | undefined> {
  const row = await catalogColumns(db, project, ["revision", "build"]);
  return row?.build === BUILD ? row.revision : undefined;
}

export async function needsPublishing(db: Db, project: string): Promise<boolean> {
  return (await storedRevision(db, project)) !== ((await publishedRevision(db, project)) ?? 0);
}

/**
 * Joins, groups and indexes what is stored, once for all readers. They see a sync's results only then, so a
 * digest never goes out between a changelog and its labels. The caller holds the sync lock.
 */
export async function publish(db: Db, project: Project): Promise<void> {
  if (!(await needsPublishing(db, project.name))) return;
  const revision = await storedRevision(db, project.name);
  const stored = (await storedReleases(db, project.name)).sort((a, b) =>
    compareVersions(b.version, a.version),
  );
  const {
    labels = [],
    dates = [],
    events = [],
    ...facts
  } = mergeFacts([...(await factsOf(db, project.name)).values()]);
  const dateOf = new Map(dates.map(({ version, date }) => [version, date]));
  const notes = withLabels(
    stored.flatMap((release) => release.notes),
    labels,
  );
  const releases = stored.map(({ version, url, date }) => ({
    version,
    url,
    date: date ?? dateOf.get(version),
  }));
  const groups = groupNotes(notes);
  const content: Content = {
    releases,
    notes,
    groups,
    cves: deriveCves(
      changesOf(notes, groups),
      facts,
      new Map(releases.map((release) => [release.version, release])),
    ),
    events,
    facts: { ...facts, dates },
    news: await newsOf(db, project.name),
  };
  const previous = await catalogColumns(db, project.name, ["build", "search_index"]);
  await saveCatalog(db, {
    project: project.name,
    revision,
    build: BUILD,
    content: JSON.stringify(content),
    search_index: buildIndex(
      await catalogOf(project, revision, content),
      previous?.build === BUILD ? previous.search_index : undefined,
    ),
  });
}

export async function loadCatalog(db: Db, project: Project): Promise<Catalog | undefined> {
  const row = await catalogColumns(db, project.name, ["revision", "content"]);
  return row && catalogOf(project, row.revision, JSON.parse(row.content));
}

export async function loadShelf(db: Db, project: Project): Promise<Shelf | undefined> {
  const row = await catalogColumns(db, project.name, ["revision", "content", "search_index"]);
  if (!row) return undefined;
  await setImmediate();
  const catalog = await catalogOf(project, row.revision, JSON.parse(row.content));
  return { catalog, index: await loadIndex(row.search_index, catalog) };
}
