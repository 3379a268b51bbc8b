import { pMapIterable } from "p-map";
import { messageOf } from "../base/errors.js";
import { mergeFacts } from "../model/facts.js";
import type { Source, SourceDocument } from "../projects/source.js";
import {
  type DocumentState,
  documentsOf,
  factsOf,
  listDocuments,
  updateDocuments,
} from "../store/documents.js";
import { releaseHashes } from "../store/releases.js";
import type { Db } from "../store/schema.js";
import { absorb, readSuccessfully } from "./absorb.js";
import { isDue } from "./due.js";
import type { Fetcher } from "./fetcher/index.js";
import { FetchError, type Fetched } from "./fetcher/result.js";
import { BUILD, hashOf } from "./hash.js";

export interface Progress {
  done: number;
  total: number;
  title: string;
}

export interface SyncOptions {
  fetcher: Fetcher;
  clock(): number;
  /** `due` follows each document's schedule; `all` checks every one; `forced` also tries hosts that asked for a pause. */
  scope: "due" | "all" | "forced";
  onProgress?(progress: Progress): void;
}

export interface ProjectReport {
  project: string;
  checked: number;
  addedReleases: string[];
  problems: { title: string; role: SourceDocument["role"]; message: string }[];
}

interface Pending {
  document: SourceDocument;
  state: DocumentState;
}

export const PARALLEL_REQUESTS = 6;

/** Brings one project's documents up to date. One that fails is recorded and holds up no other. */
export async function syncProject(db: Db, source: Source, options: SyncOptions): Promise<ProjectReport> {
  const { clock, scope } = options;
  const project = source.project.name;
  const report: ProjectReport = { project, checked: 0, addedReleases: [], problems: [] };
  const facts = await factsOf(db, project);
  const visited = new Set<string>();
  const fetchPolitely = politeFetch(options, scope === "forced" ? [] : await documentsOf(db, project));

  let mayLookAgain = scope === "all" && (await releaseHashes(db, project)).size > 0;

  for (let needsRound = true; needsRound; ) {
    needsRound = false;
    const listed = await register(db, project, source.documents(mergeFacts([...facts.values()])), clock());
    const pending = listed.filter(
      ({ state }) => !visited.has(state.url) && (scope !== "due" || isDue(state, clock())),
    );
    const total = report.checked + pending.length;
    const unchanged: string[] = [];

    const results = pMapIterable(
      pending,
      async (item) => ({ ...item, result: await fetchPolitely(item).catch((error: Error) => error) }),
      { concurrency: PARALLEL_REQUESTS, backpressure: 2 * PARALLEL_REQUESTS },
    );
    for await (const { document, state, result } of results) {
      visited.add(document.url);
      try {
        if (result instanceof Error) throw result;
        const hash = result && hashOf(result.body, result.nextPage ?? "");
        if (!result || !hash || (hash === state.hash && state.reader === BUILD)) {
          unchanged.push(document.url);
          if (result?.etag && result.etag !== state.etag)
            await updateDocuments(db, project, [document.url], { etag: result.etag });
        } else {
          const absorbed = await absorb(db, { document, state, fetched: result, hash, now: clock() });
          report.addedReleases.push(...absorbed.addedReleases);
          if (absorbed.facts) facts.set(document.url, absorbed.facts);
          needsRound ||= absorbed.facts !== undefined;
        }
      } catch (error) {
        report.problems.push({ title: document.title, role: document.role, message: messageOf(error) });
        await recordFailure(db, state, error, clock());
      }
      report.checked++;
      options.onProgress?.({ done: report.checked, total, title: document.title });
    }
    await updateDocuments(db, project, unchanged, readSuccessfully(clock()));

    // A mirror is updated a file at a time, and this round may have run through the middle of that.
    if (mayLookAgain && report.addedReleases.length > 0) {
      for (const url of unchanged) visited.delete(url);
      mayLookAgain = false;
      needsRound = true;
    }
  }
  return report;
}

/** Records which documents the source names now, and gives each its stored state. */
async function register(
  db: Db,
  project: string,
  documents: SourceDocument[],
  now: number,
): Promise<Pending[]> {
  const statesNow = async () => new Map((await documentsOf(db, project)).map((state) => [state.url, state]));
  let states = await statesNow();
  const upToDate =
    documents.every(({ url, refresh }) => states.get(url)?.listed && states.get(url)?.refresh === refresh) &&
    documents.length === [...states.values()].filter(({ listed }) => listed).length;
  if (!upToDate) {
    const withReleases = new Set(
      [...(await releaseHashes(db, project)).values()].map(({ document }) => document),
    );
    // Documents come newest first, so one that appears above all that were read is a new minor's.
    const newestRead = documents.findIndex(({ url }) => withReleases.has(url));
    await listDocuments(
      db,
      project,
      documents.map(({ url, title, role, refresh }, position) => ({
        url,
        title,
        role,
        refresh,
        starts_as_news: Number(position < newestRead),
        first_listed_at: now,
      })),
    );
    states = await statesNow();
  }
  return documents.map((document) => ({ document, state: states.get(document.url) as DocumentState }));
}

/** Fetches, except from a host that has asked for a pause or has just proved unreachable. */
function politeFetch(
  { fetcher, clock }: SyncOptions,
  earlier: DocumentState[],
): (item: Pending) => Promise<Fetched | undefined> {
  const hostOf = (url: string) => new URL(url).host;
  const closed = new Map<string, FetchError>();
  for (const { url, paused_until, error } of earlier) {
    if (paused_until !== null && paused_until > clock())
      closed.set(hostOf(url), new FetchError(error ?? "", { pauseMs: paused_until - clock() }));
  }
  return async ({ document: { url, authorization }, state }) => {
    const refusal = closed.get(hostOf(url));
    if (refusal) throw refusal;
    try {
      return await fetcher.fetch({
        url,
        authorization,
        etag: (state.reader === BUILD && state.etag) || undefined,
      });
    } catch (error) {
      if (error instanceof FetchError && (error.details.unreachable || error.details.pauseMs !== undefined))
        closed.set(hostOf(url), error);
      throw error;
    }
  };
}

function recordFailure(db: Db, state: DocumentState, error: unknown, now: number): Promise<void> {
  const pauseMs = error instanceof FetchError ? error.details.pauseMs : undefined;
  return updateDocuments(db, state.project, [state.url], {
    // PostgreSQL refuses a NUL, which a parser may quote from a binary file.
    error: messageOf(error).replaceAll("\0", ""),
    failures: state.failures + 1,
    // A paused document is due again as soon as the pause ends.
    tried_at: pauseMs === undefined ? now : null,
    paused_until: pauseMs === undefined ? null : now + pauseMs,
  });
}
