import type { Db } from "./schema.js";
import { upsert } from "./upsert.js";

/** A document as it was fetched. */
export interface Body {
  body: string;
  nextPage?: string;
}

export async function storedBody(db: Db, project: string, url: string): Promise<Body | undefined> {
  const row = await db
    .selectFrom("bodies")
    .select(["body", "next_page"])
    .where((eb) => eb.and({ project, url }))
    .executeTakeFirst();
  return row && { body: row.body, nextPage: row.next_page ?? undefined };
}

export function saveBody(db: Db, project: string, url: string, { body, nextPage }: Body, now: number) {
  // PostgreSQL refuses a NUL.
  const row = { project, url, changed_at: now, next_page: nextPage, body: body.replaceAll("\0", "\uFFFD") };
  return upsert(db, "bodies", ["project", "url"], [row]);
}

/** When a document that is not a local file last changed, in any project. */
export async function lastRemoteChange(db: Db): Promise<number | undefined> {
  const row = await db
    .selectFrom("bodies")
    .select(({ fn }) => fn.max("changed_at").as("at"))
    .where("url", "not like", "file:%")
    .executeTakeFirst();
  return row?.at ?? undefined;
}
