import { HOUR } from "../base/time.js";
import type { News } from "../model/catalog.js";
import { cvesOfNote } from "../model/cves.js";
import type { Facts } from "../model/facts.js";
import type { ParsedNote } from "../model/note.js";
import { type Body, saveBody } from "../store/bodies.js";
import { bumpRevision } from "../store/catalogs.js";
import { updateDocuments } from "../store/documents.js";
import { addCves, addNews } from "../store/news.js";
import { renameRelease, saveReleases } from "../store/releases.js";
import type { Db } from "../store/schema.js";
import { compare, type Update } from "./compare.js";
import type { TrackedDocument } from "./due.js";
import { FORMAT } from "./format.js";
import { requireWholeTables } from "./losses.js";
import { loadStoredDocument } from "./stored-document.js";

export type Write = (transaction: Db) => Promise<void>;

export async function commit(db: Db, writes: readonly Write[]): Promise<void> {
  if (writes.length === 0) return;
  await db.transaction().execute(async (transaction) => {
    for (const write of writes) await write(transaction);
  });
}

export interface FetchedBody extends Body {
  hash: string;
  etag?: string;
  /** Absent for a stored body that is read again. */
  now?: number;
  /** Its notes by version, if they were parsed ahead. */
  parsed?: Map<string, ParsedNote[]>;
}

export interface IngestResult {
  write: Write;
  facts?: Partial<Facts>;
  hasReleases: boolean;
  addedReleases: string[];
  /** What could not be read. The rest is stored all the same, and the last good body stays. */
  problem?: string;
}

/** A loss that upstream has not repaired in this time was meant, and ends before the document counts as stale. */
const LOSS_REPORTED_MS = 20 * HOUR;

export function readSuccessfully(now: number) {
  return { tried_at: now, read_at: now, error: null, failures: 0, paused_until: null };
}

/** Reads a body, and gives the write that stores it with its releases, facts and news. No release is ever lost. */
export async function ingestDocument(
  db: Db,
  listed: TrackedDocument,
  fetched: FetchedBody,
  earlierFacts: Partial<Facts> = {},
): Promise<IngestResult> {
  const { document, state } = listed;
  const { project, url } = state;
  const { hash, now } = fetched;
  const textChanged = state.hash !== hash;
  const parsed = document.read(fetched.body, fetched);
  const facts = parsed.facts && (document.mergeFacts?.(earlierFacts, parsed.facts) ?? parsed.facts);
  for (const release of parsed.releases ?? []) {
    const notes = fetched.parsed?.get(release.version);
    if (notes) release.notes = () => notes;
  }
  if (document.role === "side" && state.reader === String(FORMAT)) requireWholeTables(facts, earlierFacts);
  const { updates, gaps, losses } = parsed.releases
    ? await compare(await loadStoredDocument(db, listed), parsed, textChanged)
    : { updates: [], gaps: [], losses: [] };
  const isOld = (now ?? 0) - (state.read_at ?? 0) >= LOSS_REPORTED_MS;
  const isOpen = (problem: string) => !(isOld && state.error?.includes(problem));
  const problems = [...(document.keepsReleases ? gaps : gaps.filter(isOpen)), ...losses.filter(isOpen)];

  const cvesOf = (status: Update["status"]) =>
    updates.filter((it) => it.status === status).flatMap(({ release }) => release.notes.flatMap(cvesOfNote));

  async function write(db: Db): Promise<void> {
    const later = [...cvesOf("edited"), ...(facts?.advisories ?? []).map(({ id }) => id)];
    const mayHoldNews = textChanged && state.hash !== null;
    await addCves(db, project, [...cvesOf("history"), ...cvesOf("reread"), ...(mayHoldNews ? [] : later)]);
    const cves = await addCves(db, project, [...cvesOf("news"), ...later]);
    const versions = updates.filter(({ status }) => status === "news").map(({ release }) => release.version);
    const newsOf = (type: News["type"]) => (subject: string) => ({ type, subject, foundAt: now ?? 0 });
    await addNews(db, project, [...versions.map(newsOf("release")), ...cves.map(newsOf("cve"))]);
    for (const { replaces, release } of updates)
      if (replaces) await renameRelease(db, project, replaces, release.version);
    await saveReleases(
      db,
      project,
      updates.map(({ release }) => release),
    );
    const factsChanged = facts && JSON.stringify(facts) !== JSON.stringify(earlierFacts);
    if (updates.length > 0 || factsChanged) await bumpRevision(db, project);
    if (problems.length > 0) return;

    if (now !== undefined) await saveBody(db, project, url, fetched, now);
    await updateDocuments(db, project, [url], {
      ...(now !== undefined && { ...readSuccessfully(now), etag: fetched.etag ?? null, hash }),
      reader: String(FORMAT),
      facts: facts ? JSON.stringify(facts) : null,
    });
  }

  return {
    write,
    facts,
    hasReleases: updates.length > 0,
    addedReleases: updates
      .filter(({ status }) => status === "news" || status === "history")
      .map(({ release }) => release.version),
    problem: problems.length > 0 ? `${problems.join(" ")} The stored notes stay.` : undefined,
  };
}
