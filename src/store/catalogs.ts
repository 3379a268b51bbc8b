import type { CatalogRow, Db } from "./schema.js";
import { upsert } from "./upsert.js";

/** Counts one more change to what is stored for the project. */
export async function bumpRevision(db: Db, name: string): Promise<void> {
  await db
    .insertInto("projects")
    .values({ name, revision: 1 })
    .onConflict((conflict) =>
      conflict.column("name").doUpdateSet((eb) => ({ revision: eb("projects.revision", "+", 1) })),
    )
    .execute();
}

export async function storedRevision(db: Db, name: string): Promise<number> {
  const row = await db.selectFrom("projects").select("revision").where("name", "=", name).executeTakeFirst();
  return row?.revision ?? 0;
}

export function catalogColumns<Column extends keyof CatalogRow>(db: Db, project: string, columns: Column[]) {
  return db
    .selectFrom("catalogs")
    .select(columns)
    .where("project", "=", project)
    .executeTakeFirst() as Promise<Pick<CatalogRow, Column> | undefined>;
}

export const saveCatalog = (db: Db, row: CatalogRow) => upsert(db, "catalogs", ["project"], [row]);
