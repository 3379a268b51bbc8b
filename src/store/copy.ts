import { sql } from "kysely";
import { batchesOf } from "../base/batches.js";
import { InputError } from "../base/errors.js";
import type { Db, Tables } from "./schema.js";
import type { Store } from "./store.js";

const ROWS_READ_AT_ONCE = 1_000;

/** Copies every table into an empty database, all or nothing, and counts the rows. */
export function copyStore(from: Store, to: Store): Promise<Map<string, number>> {
  return from.exclusively((source) =>
    to.exclusively(async (target) => {
      const tables = (await source.introspection.getTables()).map(({ name }) => name as keyof Tables);
      const counts = new Map<string, number>();
      for (const table of tables) {
        if (await target.selectFrom(table).select(sql`1`.as("found")).limit(1).executeTakeFirst()) {
          throw new InputError("The target database already holds sigwatch data. Copy into an empty one.");
        }
        counts.set(table, await copyTable(source, target, table));
      }
      return counts;
    }),
  );
}

async function copyTable(source: Db, target: Db, table: keyof Tables): Promise<number> {
  for (let copied = 0; ; ) {
    const rows = await source
      .selectFrom(table)
      .selectAll()
      .orderBy(sql`rowid`)
      .limit(ROWS_READ_AT_ONCE)
      .offset(copied)
      .execute();
    if (rows.length === 0) return copied;
    for (const batch of batchesOf(rows)) await target.insertInto(table).values(batch).execute();
    copied += rows.length;
  }
}
