import { once } from "node:events";
import { isAbsolute, join } from "node:path";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import envPaths from "env-paths";
import { LARGEST_MANIFEST_BYTES } from "../../base/limits.js";
import { createLogger } from "../../server/log.js";
import { NotesCache } from "../../server/notes-cache.js";
import { processEnvironment, readSettings } from "../../server/settings.js";
import { sqlitePath } from "../../store/url.js";
import { createServer } from "./server.js";

/** A longer message ends the connection, so there is room to refuse a manifest that is over its limit. */
const LARGEST_MESSAGE_BYTES = 3 * LARGEST_MANIFEST_BYTES;

/**
 * A client starts the server in the folder and the environment of whatever project is open. `.env` and a
 * DATABASE_URL that names a server or a relative path are likely to be that project's, and must not get our tables.
 */
function chooseDatabase(option: string | undefined, inherited = ""): { url: string; setting: string } {
  if (option) return { url: option, setting: "--database" };
  if (isAbsolute(sqlitePath(inherited) ?? "")) return { url: inherited, setting: "DATABASE_URL" };
  const path = join(envPaths("sigwatch", { suffix: "" }).cache, "notes.db");
  return { url: `file:${path}`, setting: `${path} (a cache: delete it, or name another with --database)` };
}

/** `serveStdio` takes `onclose` for itself. */
class Transport extends StdioServerTransport {
  private readonly closing = new AbortController();
  readonly closed = once(this.closing.signal, "abort");

  override async close(): Promise<void> {
    await super.close();
    this.closing.abort();
  }
}

export async function runMcp(version: string, { database }: { database?: string }): Promise<void> {
  const env = processEnvironment();
  const { url, setting } = chooseDatabase(database, env.DATABASE_URL);
  const settings = { ...readSettings(env), databaseUrl: url };
  const log = createLogger("info");
  if (!database && env.DATABASE_URL && env.DATABASE_URL !== url)
    log.info("DATABASE_URL is ignored, since it may be another program's. To use it, pass it as --database.");

  const cache = new NotesCache(settings, log, setting);
  const transport = new Transport(process.stdin, process.stdout, { maxBufferSize: LARGEST_MESSAGE_BYTES });
  // The error's message may quote what the client sent.
  const onerror = ({ name }: Error) => log.warn({ error: name }, "A message could not be read or sent");
  serveStdio(() => createServer(version, cache, log), { transport, onerror });
  cache.start();
  await Promise.race([transport.closed, once(process, "SIGTERM"), once(process, "SIGINT")]);
  await cache.stop();
  // A worker thread or an open stdin would keep the process alive.
  process.exit();
}
