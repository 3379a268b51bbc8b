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
