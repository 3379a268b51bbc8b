import type { Note, Release } from "../model/note.js";
import type { Db } from "./schema.js";
import { dedupKeyOf, POST_TYPES } from "./sent.js";
import { upsert } from "./upsert.js";

/** In place of a release's hash, when its notes are not just what its text gives. It is parsed at every change. */
export const MERGED = "pieced";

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

/** Its news and the record of what was posted go along, so that nothing due is lost or posted twice. */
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
  for (const type of POST_TYPES)
    await db
      .updateTable("told")
      .set({ matter: dedupKeyOf(type, project, to) })
      .where("matter", "=", dedupKeyOf(type, project, from))
      .execute();
}

export function saveReleases(db: Db, project: string, releases: readonly StoredRelease[]): Promise<void> {
  const rows = releases.map((release) => ({ ...release, project, notes: JSON.stringify(release.notes) }));
  return upsert(db, "releases", ["project", "version"], rows, ["document", "hash", "url", "date", "notes"]);
}
