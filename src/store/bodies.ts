import type { Db } from "./schema.js";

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

export async function saveBody(
  db: Db,
  project: string,
  url: string,
  { body, nextPage }: Body,
  now: number,
): Promise<void> {
  await db
    .insertInto("bodies")
    // PostgreSQL refuses a NUL.
    .values({ project, url, changed_at: now, next_page: nextPage, body: body.replaceAll("\0", "\uFFFD") })
    .onConflict((conflict) =>
      conflict.columns(["project", "url"]).doUpdateSet(({ ref }) => ({
        changed_at: ref("excluded.changed_at"),
        next_page: ref("excluded.next_page"),
        body: ref("excluded.body"),
      })),
    )
    .execute();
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
