import { batchesOf } from "../base/batches.js";
import type { Note, Release } from "../model/note.js";
import type { Db } from "./schema.js";
import { dedupKeyOf, POST_TYPES } from "./sent.js";

export interface StoredRelease extends Release {
  document: string;
  hash: string;
  notes: Note[];
}

export async function releaseHashes(
  db: Db,
  project: string,
): Promise<Map<string, { document: string; hash: string }>> {
  const rows = await db
    .selectFrom("releases")
    .select(["version", "document", "hash"])
    .where("project", "=", project)
    .execute();
  return new Map(rows.map(({ version, ...release }) => [version, release]));
}

export async function storedReleases(db: Db, project: string, version?: string): Promise<StoredRelease[]> {
  const query = db.selectFrom("releases").selectAll().where("project", "=", project);
  const rows = await (version === undefined ? query : query.where("version", "=", version)).execute();
  return rows.map((row) => ({
    ...row,
    url: row.url ?? undefined,
    date: row.date ?? undefined,
    notes: JSON.parse(row.notes),
  }));
}

/** Its news and what channels were told of it go along, so that nothing due is lost and nothing is told twice. */
export async function renameRelease(db: Db, project: string, from: string, to: string): Promise<void> {
  await db
    .updateTable("releases")
    .set({ version: to })
    .where("project", "=", project)
    .where("version", "=", from)
    .execute();
  await db
    .updateTable("news")
    .set({ subject: to })
    .where("project", "=", project)
    .where("subject", "=", from)
    .execute();
  for (const form of POST_TYPES)
    await db
      .updateTable("told")
      .set({ matter: dedupKeyOf(form, project, to) })
      .where("matter", "=", dedupKeyOf(form, project, from))
      .execute();
}

export async function saveReleases(
  db: Db,
  project: string,
  releases: readonly StoredRelease[],
): Promise<void> {
  for (const batch of batchesOf(releases)) {
    await db
      .insertInto("releases")
      .values(
        batch.map(({ version, document, hash, url = null, date = null, notes }) => ({
          project,
          version,
          document,
          hash,
          url,
          date,
          notes: JSON.stringify(notes),
        })),
      )
      .onConflict((conflict) =>
        conflict.columns(["project", "version"]).doUpdateSet(({ ref }) => ({
          document: ref("excluded.document"),
          hash: ref("excluded.hash"),
          url: ref("excluded.url"),
          date: ref("excluded.date"),
          notes: ref("excluded.notes"),
        })),
      )
      .execute();
  }
}
