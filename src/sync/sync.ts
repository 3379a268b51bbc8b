import { setTimeout as sleep } from "node:timers/promises";
import { DAY } from "../base/time.js";
import type { Source } from "../projects/source.js";
import { lastRemoteChange, storedBody } from "../store/bodies.js";
import { documentsOf, markStale, storedFacts } from "../store/documents.js";
import type { Db } from "../store/schema.js";
import type { Store } from "../store/store.js";
import { allFacts } from "./facts.js";
import { type Pause, withCircuitBreaker } from "./fetcher/circuit-breaker.js";
import { FetchError } from "./fetcher/result.js";
import { isOlder } from "./format.js";
import { commit, ingestDocument } from "./ingest.js";
import { needsPublishing, publish, publishedRevision } from "./publish.js";
import type { Problem, ProjectReport } from "./report.js";
import { type SyncOptions, syncProject } from "./sync-project.js";

const LOCK_POLL_MS = 200;
const MIRROR_SILENT_MS = 14 * DAY;

async function whenUnlocked(store: Store, work: () => Promise<void>): Promise<void> {
  while (!(await store.withSyncLock(work))) await sleep(LOCK_POLL_MS);
}

/** Derives again from the stored bodies what an older format derived, and publishes. Nothing is fetched. */
async function deriveAgain(db: Db, source: Source): Promise<void> {
  const project = source.project.name;
  const older = (await documentsOf(db, project)).filter(({ reader, listed }) => listed && isOlder(reader));
  if (older.length > 0) {
    const facts = await storedFacts(db, project);
    const states = new Map(older.map((state) => [state.url, state]));
    for (const document of source.documents(allFacts(source, facts))) {
      const state = states.get(document.url);
      const body = state && (await storedBody(db, project, state.url));
      if (!body) continue;
      // A body that this build refuses stays older, so the sync fetches it and reports the cause.
      const stored = { ...body, hash: state.hash ?? "" };
      await ingestDocument(db, { document, state }, stored, facts.get(state.url)).then(
        ({ write }) => commit(db, [write]),
        () => {},
      );
    }
  }
  await publish(db, source);
}

async function pausesOf(db: Db, sources: readonly Source[], now: number): Promise<Pause[]> {
  const states = await Promise.all(sources.map(({ project }) => documentsOf(db, project.name)));
  return states.flat().flatMap(({ url, paused_until, error }) => {
    const pauseMs = (paused_until ?? 0) - now;
    return pauseMs > 0 ? { url, error: new FetchError(error ?? "", { pauseMs }) } : [];
  });
}

/** A mirror answers whether or not anyone still fills it, so only a long time without changes shows that nobody does. */
async function checkMirror(db: Db, now: number): Promise<Problem[]> {
  const since = await lastRemoteChange(db);
  if (since === undefined || now - since < MIRROR_SILENT_MS) return [];
  const day = new Date(since).toISOString().slice(0, 10);
  const message = `Nothing in the mirror has changed since ${day}, so releases may be missing. Write it again with \`sigwatch mirror\`.`;
  await markStale(db, { since, error: message });
  return [{ title: "mirror", role: "side", message }];
}

/** One sync of every source. Undefined if another process is syncing and this one was told not to wait. */
export async function sync(
  store: Store,
  sources: readonly Source[],
  options: SyncOptions & { skipIfBusy?: boolean },
): Promise<ProjectReport[] | undefined> {
  const { db } = store;
  const { fetcher, clock, scope } = options;
  const reports: ProjectReport[] = [];
  async function work(): Promise<void> {
    // What an upgrade or a kill left unpublished must not wait for a slow upstream.
    for (const source of sources) await deriveAgain(db, source);
    const fetch = withCircuitBreaker(fetcher, scope === "forced" ? [] : await pausesOf(db, sources, clock()));
    for (const source of sources) {
      reports.push(await syncProject(db, source, fetch, options));
      await publish(db, source);
    }
    if (fetcher.mirror) reports[0]?.problems.push(...(await checkMirror(db, clock())));
  }
  if (!options.skipIfBusy) await whenUnlocked(store, work);
  else if (!(await store.withSyncLock(work))) return undefined;
  return reports;
}

/** For a command that only reads. It waits for a running sync only if there is nothing else to read. */
export async function ensurePublished(store: Store, source: Source): Promise<void> {
  const project = source.project.name;
  if (!(await needsPublishing(store.db, project))) return;
  const work = () => deriveAgain(store.db, source);
  if ((await publishedRevision(store.db, project)) === undefined) await whenUnlocked(store, work);
  else await store.withSyncLock(work);
}
