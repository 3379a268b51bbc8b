import { HOUR, MINUTE } from "../base/time.js";
import type { SourceDocument } from "../projects/source.js";
import { type DocumentState, documentsOf, listDocuments } from "../store/documents.js";
import { releaseHashes } from "../store/releases.js";
import type { Db } from "../store/schema.js";
import { isOlder } from "./format.js";

/** `due` follows each document's schedule; `all` checks every one; `forced` also tries hosts that asked for a pause. */
export type Scope = "due" | "all" | "forced";

export interface TrackedDocument {
  document: SourceDocument;
  state: DocumentState;
}

const INTERVALS = {
  tick: 0,
  hourly: HOUR,
  daily: 24 * HOUR,
  weekly: 7 * 24 * HOUR,
  once: Number.POSITIVE_INFINITY,
};

/** A tick can come a little before the hour is full, and should not then wait for the next one. */
const SLACK_MS = MINUTE;

/** Whether a sync asks for this document. Few are due at a tick, to stay within GitHub's limits. */
export function isDue({ document, state }: TrackedDocument, scope: Scope, now: number): boolean {
  const { tried_at, error } = state;
  if (tried_at === null || (error === null && state.reader !== null && isOlder(state.reader))) return true;
  const hasWaited = (interval: number) => now - tried_at >= interval - SLACK_MS;
  if (document.digest !== undefined) {
    return error === null ? document.digest !== state.etag : scope === "forced" || hasWaited(HOUR);
  }
  if (scope !== "due" || hasWaited(INTERVALS[state.refresh])) return true;
  return error !== null && hasWaited(state.role === "notes" && state.failures < 3 ? 0 : HOUR);
}

/** Records which documents the source names now, and gives each its stored state. */
export async function register(
  db: Db,
  project: string,
  documents: SourceDocument[],
  now: number,
): Promise<TrackedDocument[]> {
  const statesNow = async () => new Map((await documentsOf(db, project)).map((state) => [state.url, state]));
  let states = await statesNow();
  const upToDate =
    documents.every(({ url, title, refresh }) => {
      const state = states.get(url);
      return state?.listed && state.title === title && state.refresh === refresh;
    }) && documents.length === [...states.values()].filter(({ listed }) => listed).length;
  if (!upToDate) {
    const withReleases = new Set([...(await releaseHashes(db, project)).values()].map((it) => it.document));
    // Documents come newest first, so one that appears above all that were read is a new minor's.
    const newestRead = documents.findIndex(({ url }) => withReleases.has(url));
    const listings = documents.map(({ url, title, role, refresh, isNewsWhenAdded }, position) => ({
      ...{ url, title, role, refresh },
      starts_as_news: Number(isNewsWhenAdded ? newestRead >= 0 : position < newestRead),
      first_listed_at: now,
    }));
    await listDocuments(db, project, listings);
    states = await statesNow();
  }
  return documents.map((document) => ({ document, state: states.get(document.url) as DocumentState }));
}
