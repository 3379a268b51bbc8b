import { Kysely, PostgresDialect, sql } from "kysely";
import pg from "pg";
import type { Store } from "./backend.js";
import type { Tables } from "./schema.js";

/** Advisory locks are named by numbers; the first is "sigw" in ASCII. */
const LOCK_SPACE = 0x73696777;
const SYNC_LOCK = 1;
const CHANNELS_LOCK = 2;

export function openPostgres(url: string): Store {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    types,
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
  });
  // A lost connection fails its next query and is replaced. Without listeners it would end the process.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });

  return {
    db,
    locksRows: true,
    exclusively: (work) =>
      db.transaction().execute(async (transaction) => {
        await sql`select pg_advisory_xact_lock(${LOCK_SPACE}, ${CHANNELS_LOCK})`.execute(transaction);
        return work(transaction);
      }),
    withSyncLock: (work) =>
      db.connection().execute(async (connection) => {
        const attempt = sql<{
          locked: boolean;
        }>`select pg_try_advisory_lock(${LOCK_SPACE}, ${SYNC_LOCK}) as locked`;
        if (!(await attempt.execute(connection)).rows[0]?.locked) return false;
        try {
          await work();
          return true;
        } finally {
          await sql`select pg_advisory_unlock(${LOCK_SPACE}, ${SYNC_LOCK})`.execute(connection);
        }
      }),
    close: () => db.destroy(),
  };
}
