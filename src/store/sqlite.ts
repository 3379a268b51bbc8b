import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import {
  CompiledQuery,
  type DatabaseConnection,
  Kysely,
  SqliteAdapter,
  type SqliteDatabase,
  SqliteDialect,
  SqliteDriver,
} from "kysely";
import Database from "libsql";
import pRetry from "p-retry";
import type { Tables } from "./schema.js";
import type { Store } from "./store.js";

const BUSY_TIMEOUT_MS = 30_000;

/** A transaction that starts as a reader fails at its first write if another process wrote meanwhile. */
class WriteFirstDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw("begin immediate"));
  }
}

/** Kysely would migrate SQLite outside a transaction, so a kill could leave half a schema. */
class TransactionalAdapter extends SqliteAdapter {
  override get supportsTransactionalDdl(): boolean {
    return true;
  }
}

const isBusy = (error: unknown) => (error as { code?: string }).code === "SQLITE_BUSY";

export async function openSqlite(path: string): Promise<Store> {
  const inMemory = path === ":memory:";
  if (!inMemory) mkdirSync(dirname(path), { recursive: true });
  const file = new Database(path, { timeout: BUSY_TIMEOUT_MS });
  // Two processes that create the file together can collide here, and the busy timeout does not cover it.
  await pRetry(() => file.exec("pragma journal_mode = wal"), {
    retries: 6,
    minTimeout: 20,
    shouldRetry: ({ error }) => isBusy(error),
  });

  const config = { database: file as unknown as SqliteDatabase };
  const dialect = new SqliteDialect(config);
  dialect.createDriver = () => new WriteFirstDriver(config);
  dialect.createAdapter = () => new TransactionalAdapter();
  const db = new Kysely<Tables>({ dialect });

  return {
    db,
    locksRows: false,
    exclusively: (work) => db.transaction().execute(work),
    withSyncLock: (work) => withFileLock(inMemory ? path : `${path}-sync-lock`, work),
    async close() {
      // libsql keeps the file open until its statements are collected, so it would not do this by itself.
      await db.executeQuery(CompiledQuery.raw("pragma wal_checkpoint(passive)"));
      await db.destroy();
    },
  };
}

/** An open transaction on an empty database is a lock that the system drops when its process dies. */
async function withFileLock(path: string, work: () => Promise<void>): Promise<boolean> {
  const lock = new Database(path);
  try {
    lock.exec("begin immediate");
  } catch (error) {
    lock.close();
    if (isBusy(error)) return false;
    throw error;
  }
  try {
    await work();
    return true;
  } finally {
    lock.exec("rollback");
    lock.close();
  }
}
