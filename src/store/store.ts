import { InputError, messageOf } from "../base/errors.js";
import { migrate } from "./migrations/index.js";
import type { Db } from "./schema.js";

/** What differs between SQLite and PostgreSQL. Every query is written once, on `db`. */
export interface Store {
  readonly db: Db;
  /** Whether rows can be claimed with `FOR UPDATE SKIP LOCKED`. SQLite has one writer at a time and needs no claim. */
  readonly locksRows: boolean;
  /** A transaction that no other `exclusively`, in any process, overlaps. */
  exclusively<T>(work: (db: Db) => Promise<T>): Promise<T>;
  /** Runs the work unless another sync is running, and says whether it did. The lock dies with its process. */
  withSyncLock(work: () => Promise<void>): Promise<boolean>;
  close(): Promise<void>;
}

export const IN_MEMORY = "file::memory:";

export function isPostgres(url: string): boolean {
  return /^postgres(ql)?:\/\//i.test(url);
}

/** The file that a `file:` address names. */
export function sqlitePath(url: string): string | undefined {
  return /^file:(?:\/\/(?=\/))?(.+)$/i.exec(url)?.[1];
}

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
    const remedy = isPostgres(url)
      ? " Check that the server is up and that the address and password are right."
      : " Check that the path names a sigwatch database, or a new file, in a writable folder.";
    throw new InputError(
      `Cannot open the database in ${setting}: ${messageOf(error)}.${error instanceof InputError ? "" : remedy}`,
    );
  }
}
