import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { Kysely, SqliteAdapter, type SqliteDatabase, SqliteDialect } from "kysely";
import Database from "libsql";
import pRetry from "p-retry";
import type { Store } from "./backend.js";
import type { Tables } from "./schema.js";
import { isBusy, NonBlockingDriver, READ_WAIT_MS } from "./sqlite-driver.js";
import { FileGuard } from "./sqlite-guard.js";

/**
 * libsql 0.5 frees a connection twice, which can crash the process, unless a statement outlives it.
 * The garbage collector does the same to one that was left open, so every connection must be closed.
 */
class Connection extends Database {
  override close(): this {
    // A statement is collected no sooner than the next turn of the event loop.
    this.prepare("select 1");
    return super.close();
  }
}

/** Kysely would migrate SQLite outside a transaction, so a kill could leave half a schema. */
class TransactionalAdapter extends SqliteAdapter {
  override get supportsTransactionalDdl(): boolean {
    return true;
  }
}

export async function openSqlite(path: string): Promise<Store> {
  const inMemory = path === ":memory:";
  if (!inMemory) mkdirSync(dirname(path), { recursive: true });
  const { file, guard } = await connectWithWal(path, inMemory);
  const lock = new FileLock(inMemory ? path : `${path}-sync-lock`);

  const dialect = new SqliteDialect({ database: file as unknown as SqliteDatabase });
  dialect.createDriver = () => new NonBlockingDriver(file, guard);
  dialect.createAdapter = () => new TransactionalAdapter();
  const db = new Kysely<Tables>({ dialect });

  return {
    db,
    locksRows: false,
    exclusively: (work) => db.transaction().execute(work),
    withSyncLock: (work) => lock.holdDuring(work),
    async close() {
      try {
        // libsql keeps the file open until its statements are collected, so it would not do this by itself.
        await db.connection().execute(async () => {
          if (!guard?.findError()) file.exec("pragma wal_checkpoint(passive)");
        });
      } finally {
        await db.destroy();
        lock.close();
      }
    },
  };
}

async function connectWithWal(
  path: string,
  inMemory: boolean,
): Promise<{ file: Connection; guard?: FileGuard }> {
  const file = new Connection(path, { timeout: READ_WAIT_MS });
  try {
    // Documents and catalogs run to megabytes, and each page is a system call. It applies to a new file only.
    file.exec("pragma page_size = 16384");
    // Two processes that create the file together can collide here, and the busy timeout does not cover it.
    await pRetry(() => file.exec("pragma journal_mode = wal"), {
      retries: 6,
      minTimeout: 20,
      shouldRetry: ({ error }) => isBusy(error),
    });
    // The first read creates the log file.
    file.exec("select 1 from sqlite_master limit 1");
    return { file, guard: inMemory ? undefined : new FileGuard(file, path) };
  } catch (error) {
    file.close();
    throw error;
  }
}

/** An open transaction on an empty database is a lock that the system drops when its process dies. */
class FileLock {
  private connection?: Connection;
  /** Not libsql's `inTransaction`, which aborts the process once the connection is closed. */
  private held = false;

  constructor(private readonly path: string) {}

  async holdDuring(work: () => Promise<void>): Promise<boolean> {
    if (this.held) return false;
    this.connection ??= new Connection(this.path);
    try {
      this.connection.exec("begin immediate");
    } catch (error) {
      if (isBusy(error)) return false;
      throw error;
    }
    this.held = true;
    try {
      await work();
      return true;
    } finally {
      this.held = false;
      this.connection.exec("rollback");
    }
  }

  close(): void {
    this.connection?.close();
  }
}
