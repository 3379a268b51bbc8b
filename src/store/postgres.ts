import { Kysely, PostgresDialect, sql } from "kysely";
import pRetry from "p-retry";
import type { Store } from "./backend.js";
import { codeOf, LOCK_TIMEOUT } from "./postgres-errors.js";
import { openPool } from "./postgres-pool.js";
import type { Tables } from "./schema.js";

/** Advisory locks are named by numbers; the first is "sigw" in ASCII. */
const LOCK_SPACE = 0x73696777;
const SYNC_LOCK = 1;
const CHANNELS_LOCK = 2;
const HEARTBEAT_MS = 5_000;

/** Every lock belongs to a transaction, so the server frees it when its holder goes silent. */
export function openPostgres(url: string, heartbeatMs = HEARTBEAT_MS): Store {
  const pool = openPool(url, heartbeatMs);
  /** Set once a running sync has lost its lock. Another sync may have begun, so this one must not write again. */
  let lostLock: unknown;
  const connect = () => (lostLock ? Promise.reject(lostLock) : pool.connect());
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool: { ...pool, connect } }) });

  return {
    db,
    locksRows: true,

    exclusively(work) {
      let isLocked = false;
      const attempt = () =>
        db.transaction().execute(async (transaction) => {
          await sql`select pg_advisory_xact_lock(${LOCK_SPACE}, ${CHANNELS_LOCK})`.execute(transaction);
          isLocked = true;
          return work(transaction);
        });
      // Together the attempts outlast a holder that has vanished.
      return pRetry(attempt, {
        retries: 3,
        minTimeout: 0,
        shouldRetry: ({ error }) => !isLocked && codeOf(error.cause) === LOCK_TIMEOUT,
      });
    },

    withSyncLock: (work) =>
      db.transaction().execute(async (transaction) => {
        const attempt = sql<{
          locked: boolean;
        }>`select pg_try_advisory_xact_lock(${LOCK_SPACE}, ${SYNC_LOCK}) as locked`;
        if (!(await attempt.execute(transaction)).rows[0]?.locked) return false;
        let lastBeat: Promise<unknown> | undefined;
        const heartbeat = setInterval(() => {
          lastBeat = sql`select 1`.execute(transaction).catch((error) => {
            lostLock ??= error;
          });
        }, heartbeatMs);
        try {
          await work();
          return true;
        } finally {
          clearInterval(heartbeat);
          await lastBeat;
          lostLock = undefined;
        }
      }),

    close: () => db.destroy(),
  };
}
