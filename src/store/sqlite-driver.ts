import { setTimeout as sleep } from "node:timers/promises";
import {
  type CompiledQuery,
  type DatabaseConnection,
  type QueryResult,
  type SqliteDatabase,
  SqliteDriver,
} from "kysely";
import type Database from "libsql";
import { InputError } from "../base/errors.js";
import type { FileGuard } from "./sqlite-guard.js";

/** A reader never waits for a writer, only for a moment while another process closes or recovers the file. */
export const READ_WAIT_MS = 30_000;
const WRITE_WAIT_MS = 30_000;
const LONGEST_PAUSE_MS = 50;

export const isBusy = (error: unknown) => (error as { code?: string }).code === "SQLITE_BUSY";

const needsWriteLock = ({ query, sql }: CompiledQuery) =>
  query.kind !== "SelectQueryNode" && !/^\s*(select|pragma|vacuum)\b/i.test(sql);

/**
 * SQLite's own wait for the write lock would stop the event loop. This driver waits between turns of it, and
 * lets other queries have the connection meanwhile.
 */
export class NonBlockingDriver extends SqliteDriver {
  constructor(
    private readonly file: Database.Database,
    private readonly guard?: FileGuard,
  ) {
    super({ database: file as unknown as SqliteDatabase });
  }

  override async acquireConnection(): Promise<DatabaseConnection> {
    const connection = await super.acquireConnection();
    return {
      streamQuery: (query, size) => connection.streamQuery(query, size),
      executeQuery: (query) => this.execute(connection, query),
    };
  }

  /** Takes the write lock at once: a transaction that starts as a reader fails if another process then writes. */
  override async beginTransaction(): Promise<void> {
    const deadline = performance.now() + WRITE_WAIT_MS;
    for (let pauseMs = 1; !this.tryToBegin(); pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
      if (performance.now() > deadline) {
        throw new InputError(
          `Another process has kept sigwatch's database locked for ${WRITE_WAIT_MS / 1000} s, so nothing was saved. End that process, or try again.`,
        );
      }
      await super.releaseConnection();
      await sleep(pauseMs);
      await super.acquireConnection();
    }
  }

  override async commitTransaction(connection: DatabaseConnection): Promise<void> {
    if (this.file.inTransaction) this.guard?.countWrite();
    await super.commitTransaction(connection);
  }

  private tryToBegin(): boolean {
    this.guard?.check();
    try {
      this.file.exec("pragma busy_timeout = 0; begin immediate");
      return true;
    } catch (error) {
      if (isBusy(error)) return false;
      throw error;
    } finally {
      this.file.exec(`pragma busy_timeout = ${READ_WAIT_MS}`);
    }
  }

  /** A lone write gets a transaction too: libsql leaves a statement that met the lock running, which blocks commits. */
  private async execute<Row>(
    connection: DatabaseConnection,
    query: CompiledQuery,
  ): Promise<QueryResult<Row>> {
    const { file } = this;
    if (file.inTransaction) return connection.executeQuery(query);
    this.guard?.check();
    // SQLite has rolled back by itself, as it does on a full disk.
    if (query.sql === "rollback") return { rows: [] };
    if (!needsWriteLock(query)) return connection.executeQuery(query);
    await this.beginTransaction();
    try {
      const result = await connection.executeQuery<Row>(query);
      this.guard?.countWrite();
      file.exec("commit");
      return result;
    } finally {
      if (file.inTransaction) file.exec("rollback");
    }
  }
}
