import { type Insertable, sql } from "kysely";
import { batchesOf } from "../base/batches.js";
import type { Db, Tables } from "./schema.js";

/** Inserts the rows. Where one has a stored row's key, it replaces that row's `updated` columns, by default all. */
export async function upsert<Table extends keyof Tables>(
  db: Db,
  table: Table,
  key: (keyof Tables[Table] & string)[],
  rows: readonly Insertable<Tables[Table]>[],
  updated = Object.keys(rows[0] ?? {}),
): Promise<void> {
  const values = Object.fromEntries(updated.map((column) => [column, sql.ref(`excluded.${column}`)]));
  for (const batch of batchesOf(rows)) {
    await db
      .insertInto(table)
      .values(batch)
      .onConflict((conflict) => conflict.columns(key as never).doUpdateSet(values as never))
      .execute();
  }
}

/** Inserts the row unless one has its key, and says whether it did. */
export async function insertIfNew<Table extends keyof Tables>(
  db: Db,
  table: Table,
  row: Insertable<Tables[Table]>,
) {
  const query = db
    .insertInto(table)
    .values(row)
    .onConflict((conflict) => conflict.doNothing());
  return Boolean((await query.executeTakeFirst()).numInsertedOrUpdatedRows);
}
