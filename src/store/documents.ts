import { batchesOf } from "../base/batches.js";
import { DAY } from "../base/time.js";
import type { Facts } from "../model/facts.js";
import type { Db, DocumentRow } from "./schema.js";
import { upsert } from "./upsert.js";

export type DocumentState = Omit<DocumentRow, "facts">;
export type Listing = Pick<
  DocumentRow,
  "url" | "title" | "role" | "refresh" | "starts_as_news" | "first_listed_at"
>;

export function documentsOf(db: Db, project: string): Promise<DocumentState[]> {
  return db
    .selectFrom("documents")
    .select([
      "project",
      "url",
      "title",
      "role",
      "refresh",
      "listed",
      "starts_as_news",
      "etag",
      "hash",
      "reader",
    ])
    .select(["first_listed_at", "tried_at", "read_at", "error", "failures", "paused_until"])
    .where("project", "=", project)
    .execute();
}

/** Makes these the project's documents. One that is no longer named keeps what was read from it. */
export async function listDocuments(db: Db, project: string, listings: readonly Listing[]): Promise<void> {
  await db.transaction().execute(async (transaction) => {
    await transaction.updateTable("documents").set({ listed: 0 }).where("project", "=", project).execute();
    const rows = listings.map((listing) => ({ ...listing, project, listed: 1, failures: 0 }));
    await upsert(transaction, "documents", ["project", "url"], rows, ["listed", "title", "role", "refresh"]);
  });
}

export async function updateDocuments(
  db: Db,
  project: string,
  urls: readonly string[],
  values: Partial<DocumentRow>,
): Promise<void> {
  for (const batch of batchesOf(urls)) {
    await db
      .updateTable("documents")
      .set(values)
      .where("project", "=", project)
      .where("url", "in", batch)
      .execute();
  }
}

/** By the address of the document that gave them. */
export async function storedFacts(db: Db, project: string): Promise<Map<string, Partial<Facts>>> {
  const rows = await db
    .selectFrom("documents")
    .select(["url", "facts"])
    .where("project", "=", project)
    .execute();
  return new Map(rows.flatMap(({ url, facts }) => (facts ? [[url, JSON.parse(facts)]] : [])));
}

const STALE_AFTER_MS = DAY;

export interface Staleness {
  /** When the document was last read or, if never, first listed. */
  since: number;
  /** Absent when no sync has been tried since. */
  error?: string;
}

/** Defined once a document in which new releases appear has gone unread for a day. */
export async function stalenessOf(db: Db, project: string, now: number): Promise<Staleness | undefined> {
  const rows = await db
    .selectFrom("documents")
    .select(({ fn }) => [fn.coalesce("read_at", "first_listed_at").as("since"), "error"])
    .where((eb) => eb.and({ project, listed: 1, role: "notes", refresh: "tick" }))
    .orderBy("since")
    .execute();
  const [oldest] = rows.filter(({ since }) => since <= now - STALE_AFTER_MS);
  return oldest && { since: oldest.since, error: oldest.error ?? undefined };
}

/** Takes the remote documents in which releases appear as unread since then, for this reason. */
export async function markStale(db: Db, { since, error }: Staleness): Promise<void> {
  await db
    .updateTable("documents")
    .set({ read_at: since, error })
    .where((eb) => eb.and({ listed: 1, role: "notes", refresh: "tick" }))
    .where("url", "not like", "file:%")
    .where("error", "is", null)
    .execute();
}
