import { setImmediate } from "node:timers/promises";
import { batchesOf } from "../base/batches.js";
import { concatenated } from "../base/collections.js";
import { analyzeAhead } from "../derive/analyses.js";
import { type Content, deriveContent, joinReleases } from "../derive/catalog.js";
import type { Cache } from "../derive/grouping/cache.js";
import type { Catalog, News } from "../model/catalog.js";
import { changesOf } from "../model/changes.js";
import type { Change, Project } from "../model/note.js";
import type { Source } from "../projects/source.js";
import { bumpRevision, catalogColumns, saveCatalog, storedRevision } from "../store/catalogs.js";
import { storedFacts } from "../store/documents.js";
import { newsOf } from "../store/news.js";
import { MERGED, storedReleases } from "../store/releases.js";
import type { Db } from "../store/schema.js";
import { allFacts } from "./facts.js";
import { FORMAT, isOlder } from "./format.js";

type Stored = Content & { news: News[] };

const GROUPS_AT_ONCE = 2_000;

/** Lets Slack's events in as it goes. */
async function catalogOf(
  project: Project,
  revision: number,
  { groups, ...stored }: Stored,
): Promise<Catalog> {
  const changes: Change[] = [];
  for (const batch of batchesOf(groups, GROUPS_AT_ONCE)) {
    await setImmediate();
    changes.push(...changesOf(stored.notes, batch));
  }
  const releases = new Map(stored.releases.map((release) => [release.version, release]));
  return { ...stored, project, revision, releases, changes };
}

/** The revision of the stored catalog, unless its format is older than this build's. */
export async function publishedRevision(db: Db, project: string): Promise<number | undefined> {
  const row = await catalogColumns(db, project, ["revision", "build"]);
  return row && !isOlder(row.build) ? row.revision : undefined;
}

export async function needsPublishing(db: Db, project: string): Promise<boolean> {
  return (await storedRevision(db, project)) !== ((await publishedRevision(db, project)) ?? 0);
}

/**
 * Derives the catalog, once for all readers. They see a sync's results only then, so a digest never
 * goes out between a changelog and its labels. The caller holds the sync lock.
 */
export async function publish(db: Db, source: Source): Promise<void> {
  const { project } = source;
  if (!(await needsPublishing(db, project.name))) return;
  const previous = await catalogColumns(db, project.name, ["build", "cache"]);
  // A running bot loads a catalog only when its revision has risen.
  if (previous && isOlder(previous.build)) await bumpRevision(db, project.name);
  const revision = await storedRevision(db, project.name);
  const releases = await storedReleases(db, project.name);
  const cache = previous?.build === String(FORMAT) && previous.cache ? JSON.parse(previous.cache) : undefined;
  const analyses = cache ? undefined : analyzeAhead(concatenated(releases.map(({ notes }) => notes)));
  const facts = allFacts(source, await storedFacts(db, project.name));
  const hashed = releases.map((it) => (it.hash === MERGED ? { ...it, hash: undefined } : it));
  const { layout, wordCounts, known, ...joined } = joinReleases(hashed, facts, cache);
  const content = deriveContent(joined, facts, known ?? (await analyses));
  await saveCatalog(db, {
    project: project.name,
    revision,
    build: String(FORMAT),
    content: JSON.stringify({ ...content, news: await newsOf(db, project.name) } satisfies Stored),
    cache: JSON.stringify({ layout, wordCounts, groups: content.groups } satisfies Cache),
  });
}

export async function loadCatalog(db: Db, project: Project): Promise<Catalog | undefined> {
  const row = await catalogColumns(db, project.name, ["revision", "content"]);
  return row && catalogOf(project, row.revision, JSON.parse(row.content));
}
