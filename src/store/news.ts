import { batchesOf } from "../base/batches.js";
import { unique } from "../base/collections.js";
import type { News } from "../model/catalog.js";
import type { Db } from "./schema.js";

export async function lastNewsId(db: Db): Promise<number> {
  const row = await db
    .selectFrom("news")
    .select(({ fn }) => fn.max("id").as("id"))
    .executeTakeFirst();
  return row?.id ?? 0;
}

/** Only the holder of the sync lock may call this: it numbers the rows. */
export async function addNews(db: Db, project: string, news: readonly Omit<News, "id">[]): Promise<void> {
  if (news.length === 0) return;
  const last = await lastNewsId(db);
  const rows = news.map(({ type, subject, foundAt }, position) => ({
    id: last + position + 1,
    project,
    type,
    subject,
    found_at: foundAt,
  }));
  for (const batch of batchesOf(rows)) await db.insertInto("news").values(batch).execute();
}

export function newsOf(db: Db, project: string): Promise<News[]> {
  return db
    .selectFrom("news")
    .select(["id", "type", "subject", "found_at as foundAt"])
    .where("project", "=", project)
    .orderBy("id")
    .execute();
}

/** Records these CVE ids and returns the ones that the project had never named. */
export async function addCves(db: Db, project: string, ids: readonly string[]): Promise<string[]> {
  const added: string[] = [];
  for (const batch of batchesOf(unique(ids))) {
    const rows = await db
      .insertInto("cves")
      .values(batch.map((id) => ({ project, id })))
      .onConflict((conflict) => conflict.doNothing())
      .returning("id")
      .execute();
    added.push(...rows.map(({ id }) => id));
  }
  return added;
}
