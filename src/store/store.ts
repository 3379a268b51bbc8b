import { InputError, messageOf } from "../base/errors.js";
import type { Store } from "./backend.js";
import { migrate } from "./migrations/index.js";
import { IN_MEMORY, isPostgres, sqlitePath } from "./url.js";

export type { Store };

export { IN_MEMORY, isPostgres, sqlitePath };

/** Opens the database, creating or migrating its tables. */
export async function openStore(url: string, setting = "DATABASE_URL"): Promise<Store> {
  const path = sqlitePath(url);
  if (!path && !isPostgres(url)) {
    throw new InputError(`${setting} must be file:PATH or postgres://USER:PASSWORD@HOST/DATABASE.`);
  }
  let store: Store | undefined;
  try {
    store = path
      ? await (await import("./sqlite.js")).openSqlite(path)
      : (await import("./postgres.js")).openPostgres(url);
    await migrate(store.db);
    return store;
  } catch (error) {
    await store?.close().catch(() => {});
    const isExplained = error instanceof InputError || !path;
    const remedy = isExplained
      ? ""
      : ". Check that the path names a sigwatch database, or a new file, in a writable folder.";
    throw new InputError(`Cannot open the database in ${setting}: ${messageOf(error)}${remedy}`);
  }
}
