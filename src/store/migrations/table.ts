import type { ColumnDataType, Kysely } from "kysely";

/** A trailing `?` allows null. */
type Columns = Record<string, ColumnDataType | `${"text" | "bigint"}?`>;

export async function createTable(
  db: Kysely<unknown>,
  name: string,
  key: Columns,
  others: Columns = {},
): Promise<void> {
  let table = db.schema.createTable(name);
  for (const [column, type] of Object.entries({ ...key, ...others })) {
    table = table.addColumn(column, type.replace("?", "") as ColumnDataType, (definition) =>
      type.endsWith("?") ? definition : definition.notNull(),
    );
  }
  await table.addPrimaryKeyConstraint(`${name}_key`, Object.keys(key) as never[]).execute();
}
