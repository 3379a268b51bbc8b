import { pMapIterable } from "p-map";
import { messageOf } from "../base/errors.js";
import type { Source } from "../projects/source.js";
import { documentsOf, storedFacts, updateDocuments } from "../store/documents.js";
import type { Db } from "../store/schema.js";
import { isDue, register, type Scope, type TrackedDocument } from "./due.js";
import { allFacts } from "./facts.js";
import { PARALLEL_REQUESTS } from "./fetcher/circuit-breaker.js";
import type { Fetcher } from "./fetcher/index.js";
import { FetchError } from "./fetcher/result.js";
import { isOlder } from "./format.js";
import { hashOf } from "./hash.js";
import { commit, ingestDocument, readSuccessfully, type Write } from "./ingest.js";
import { type Progress, type ProjectReport, summarised } from "./report.js";

export interface SyncOptions {
  fetcher: Fetcher;
  clock(): number;
  scope: Scope;
  onProgress?(progress: Progress): void;
}

/** Small documents are committed together, since each commit waits for the disk. */
const WRITES_PER_COMMIT = 40;

/** Brings one project's documents up to date. One that fails is recorded and holds up no other. */
export async function syncProject(
  db: Db,
  source: Source,
  fetch: Fetcher["fetch"],
  { clock, scope, onProgress }: SyncOptions,
): Promise<ProjectReport> {
  const project = source.project.name;
  const report: ProjectReport = { project, checked: 0, addedReleases: [], problems: [] };
  const facts = await storedFacts(db, project);
  const visited = new Set<string>();
  const writes: Write[] = [];
  let mayLookAgain = scope === "all" && (await documentsOf(db, project)).some(({ hash }) => hash !== null);

  async function ask({
    document: { url, authorization, digest, optional, parseAhead },
    state,
  }: TrackedDocument) {
    const etag = digest === undefined && !isOlder(state.reader) ? (state.etag ?? undefined) : undefined;
    const fetched = await fetch({ url, authorization, etag, optional: optional && state.hash === null });
    // Later, only the few releases that have changed are parsed.
    const parsed = fetched && state.hash === null ? await parseAhead?.(fetched.body) : undefined;
    return fetched && { ...fetched, etag: digest ?? fetched.etag, parsed };
  }

  function fail({ document: { url, title, role }, state }: TrackedDocument, error: unknown): void {
    const pauseMs = error instanceof FetchError ? error.details.pauseMs : undefined;
    report.problems.push({ title, role, message: messageOf(error) });
    writes.push((db) =>
      updateDocuments(db, project, [url], {
        // PostgreSQL refuses a NUL, which a parser may quote from a binary file.
        error: messageOf(error).replaceAll("\0", ""),
        failures: state.failures + 1,
        // A paused document is due again as soon as the pause ends.
        tried_at: pauseMs === undefined ? clock() : null,
        paused_until: pauseMs === undefined ? null : clock() + pauseMs,
      }),
    );
  }

  for (let needsRound = true; needsRound; ) {
    needsRound = false;
    const listed = await register(db, project, source.documents(allFacts(source, facts)), clock());
    const pending = listed.filter((item) => !visited.has(item.state.url) && isDue(item, scope, clock()));
    const total = report.checked + pending.length;
    const unchanged: string[] = [];
    const answers = pMapIterable(
      pending,
      async (item) => ({ item, answer: await ask(item).catch((error: Error) => error) }),
      { concurrency: PARALLEL_REQUESTS, backpressure: 2 * PARALLEL_REQUESTS },
    );

    for await (const { item, answer } of answers) {
      const { url, title } = item.document;
      let hasReleases = false;
      visited.add(url);
      try {
        if (answer instanceof Error) throw answer;
        const hash = answer && hashOf(answer.body, answer.nextPage ?? "");
        if (!answer || !hash || (hash === item.state.hash && !isOlder(item.state.reader))) {
          unchanged.push(url);
          // A listing can be ahead of a cached file, so a new digest counts only with a new body.
          if (answer?.etag && answer.etag !== item.state.etag && item.document.digest === undefined)
            writes.push((db) => updateDocuments(db, project, [url], { etag: answer.etag }));
        } else {
          const ingested = await ingestDocument(db, item, { ...answer, hash, now: clock() }, facts.get(url));
          writes.push(ingested.write);
          hasReleases = ingested.hasReleases;
          report.addedReleases.push(...ingested.addedReleases);
          if (ingested.facts) facts.set(url, ingested.facts);
          needsRound ||= ingested.facts !== undefined;
          if (ingested.problem) fail(item, ingested.problem);
        }
      } catch (error) {
        fail(item, error);
      }
      // The next document is compared with these releases.
      if (hasReleases || writes.length >= WRITES_PER_COMMIT) await commit(db, writes.splice(0));
      report.checked++;
      onProgress?.({ done: report.checked, total, title });
    }
    if (unchanged.length > 0)
      writes.push((db) => updateDocuments(db, project, unchanged, readSuccessfully(clock())));
    await commit(db, writes.splice(0));

    // A mirror is updated a file at a time, and this round may have run through the middle of that.
    if (mayLookAgain && report.addedReleases.length > 0) {
      for (const url of unchanged) visited.delete(url);
      mayLookAgain = false;
      needsRound = true;
    }
  }
  return { ...report, problems: summarised(report.problems) };
}
