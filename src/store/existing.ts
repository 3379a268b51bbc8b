import { isPostgres, sqlitePath } from "./url.js";

/** Whether sigwatch has synced into this database. Nothing is migrated: DATABASE_URL may be another program's. */
export async function hasSynced(url: string): Promise<boolean> {
  const path = sqlitePath(url);
  if (!path && !isPostgres(url)) return false;
  const store = path
    ? await (await import("./sqlite.js")).openSqlite(path)
    : (await import("./postgres.js")).openPostgres(url);
  try {
    const names = (await store.db.introspection.getTables()).map(({ name }) => name);
    return ["catalogs", "documents", "subscriptions"].every((table) => names.includes(table));
  } finally {
    await store.close();
  }
}
