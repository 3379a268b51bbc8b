import type { Socket } from "node:net";
import type { PostgresPool, PostgresPoolClient } from "kysely";
import pg from "pg";
import { messageOf } from "../base/errors.js";
import { codeOf, NO_TLS, READ_ONLY, withRemedy } from "./postgres-errors.js";
import { withLibpqSsl } from "./postgres-url.js";

/**
 * A failover or a lost node closes no connection, so both sides need timeouts. In heartbeats, the server stops waiting
 * for a lock after 2, the client drops a silent connection after 3, and the server drops a silent transaction after 6.
 */
export function openPool(address: string, heartbeatMs: number): PostgresPool {
  const { url, isTlsOptional } = withLibpqSsl(address);
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const serverSettings = {
    lock_timeout: 2 * heartbeatMs,
    idle_in_transaction_session_timeout: 6 * heartbeatMs,
    // These two cover a client that vanishes in the middle of a statement or of its result.
    tcp_user_timeout: 30_000,
    tcp_keepalives_idle: 10,
  };
  /** Why a connection broke. Later queries on it would say only that it is not queryable. */
  const breaks = new WeakMap<pg.ClientBase, unknown>();
  const pool = new pg.Pool({
    connectionString: url,
    types,
    connectionTimeoutMillis: 10_000,
    idleTimeoutMillis: 2 * heartbeatMs,
    async onConnect(client) {
      client.on("error", (error) => breaks.has(client) || breaks.set(client, error));
      destroyWhenSilent((client as pg.Client).connection.stream as Socket, heartbeatMs);
      // PgBouncer would refuse these as startup parameters.
      await client.query(
        "select set_config(key, value, false) from json_each_text($1) where current_setting(key, true) is not null",
        [serverSettings],
      );
    },
  });
  // An idle connection that breaks is replaced. Without a listener it would end the process.
  pool.on("error", () => {});

  async function connect(): Promise<pg.PoolClient> {
    try {
      return await pool.connect();
    } catch (error) {
      if (!isTlsOptional || messageOf(error) !== NO_TLS) throw error;
      pool.options.connectionString = url.replace(/prefer$/, "disable");
      return pool.connect();
    }
  }

  return {
    async connect() {
      const client = await connect().catch((error) => Promise.reject(withRemedy(error)));
      let isDemoted = false;
      const query = (text: string, values: unknown[]) =>
        client.query(text, values).catch((error) => {
          // After a switchover, only a new connection reaches the new primary.
          isDemoted ||= codeOf(error) === READ_ONLY;
          throw withRemedy(breaks.get(client) ?? error);
        });
      const release = (discard?: boolean) => client.release(discard || isDemoted);
      return { query, release } as unknown as PostgresPoolClient;
    },
    end: () => pool.end(),
  };
}

/** Counts timeouts rather than time, so that a long computation in this process is not blamed on the server. */
function destroyWhenSilent(socket: Socket, heartbeatMs: number): void {
  let bytesRead = -1;
  let misses = 0;
  socket.setTimeout(heartbeatMs).on("timeout", () => {
    misses = socket.bytesRead === bytesRead ? misses + 1 : 1;
    bytesRead = socket.bytesRead;
    if (misses < 3) socket.setTimeout(heartbeatMs);
    else socket.destroy(new Error(`no answer for ${(misses * heartbeatMs) / 1000} s`));
  });
}
