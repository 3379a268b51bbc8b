import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { TLSSocket } from "node:tls";
import { sql } from "kysely";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { recordEvent } from "../../src/store/chat-memory.js";
import { openPostgres } from "../../src/store/postgres.js";
import { openStore } from "../../src/store/store.js";
import { scratchFolder } from "../support/bot.js";
import { freshPostgres, postgres } from "../support/database.js";
import { eventually } from "../support/process.js";
import { startProxy } from "../support/proxy.js";

/** A running bot's is five seconds, and every timeout is a multiple of it. */
const HEARTBEAT_MS = 400;

async function replicas() {
  const url = await freshPostgres(postgres, onTestFinished);
  await (await openStore(url)).close();
  const proxy = await startProxy(url);
  const [behindProxy, direct] = [proxy.url, url].map((address) => openPostgres(address, HEARTBEAT_MS));
  onTestFinished(async () => {
    await proxy.stop();
    await Promise.all([behindProxy.close(), direct.close()]);
  });
  return { url, proxy, behindProxy, direct };
}

const ping = (db) => sql`select 1`.execute(db);

describe.skipIf(!postgres)("on PostgreSQL", () => {
  it("gives up a silent connection, names the cause, and connects again", async () => {
    const { proxy, behindProxy } = await replicas();
    await ping(behindProxy.db);
    proxy.mute();
    await expect(behindProxy.exclusively(ping)).rejects.toThrow(
      /PostgreSQL is not available \(no answer for/,
    );
    await behindProxy.exclusively(ping);
  });

  it("takes the lock of a replica that has vanished", async () => {
    const { proxy, behindProxy, direct } = await replicas();
    const vanished = behindProxy.exclusively(async (db) => {
      proxy.mute();
      await ping(db);
    });
    await expect(vanished).rejects.toThrow("no answer");
    expect(await direct.exclusively((db) => recordEvent(db, "T1", "Ev1", 0))).toBe(true);
  });

  it("keeps the sync lock through a long sync, and passes it on once its holder is silent", async () => {
    const { proxy, behindProxy, direct } = await replicas();
    const trySync = () => direct.withSyncLock(async () => {});
    const sync = behindProxy.withSyncLock(async () => {
      await sleep(7 * HEARTBEAT_MS);
      expect(await trySync()).toBe(false);
      proxy.mute();
      await eventually(trySync);
      await recordEvent(behindProxy.db, "T1", "written without the lock", 0);
    });
    await expect(sync).rejects.toThrow("no answer");
    expect(await behindProxy.db.selectFrom("events").selectAll().execute()).toEqual([]);
  });

  it("does not blame the server for a long computation here", async () => {
    const { direct } = await replicas();
    await ping(direct.db);
    const answer = sql`select pg_sleep(0.1)`.execute(direct.db);
    await sleep(10);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 4 * HEARTBEAT_MS);
    expect((await answer).rows).toHaveLength(1);
  });

  it("leaves a connection whose server has become read-only", async () => {
    const { direct } = await replicas();
    await sql`set default_transaction_read_only = on`.execute(direct.db);
    await expect(recordEvent(direct.db, "T1", "Ev1", 0)).rejects.toThrow(/read-only.*primary/);
    expect(await recordEvent(direct.db, "T1", "Ev1", 0)).toBe(true);
  });

  it.each([
    ["/sigwatch_absent", /does not exist.*Create that database/],
    ["?user=sigwatch_absent", /Check the user name/],
    ["?port=9", /ECONNREFUSED.*server is up/],
    ["?sslmode=required", /sslmode must be one of/],
    ["?sslmode=verify-full&sslrootcert=/absent.pem", /absent\.pem.*sslrootcert/],
  ])("names what is wrong with %s", async (part, cause) => {
    await expect(openStore(new URL(part, postgres).href)).rejects.toThrow(cause);
  });
});

/** Answers PostgreSQL's request for TLS with a self-signed certificate for another host, or with a refusal. */
async function tlsFront(hasTls: boolean) {
  const target = new URL(await freshPostgres(postgres, onTestFinished));
  const folder = scratchFolder();
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(folder, name));
  const options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=db.example";
  execFileSync("openssl", [...options.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
  const encrypted = [];
  const server = createServer((socket) => {
    socket.on("error", () => {});
    socket.once("data", (first) => {
      const asksForTls = first.length === 8;
      if (asksForTls && !hasTls) return socket.end("N");
      const upstream = connect(Number(target.port), target.hostname).on("error", () => {});
      if (asksForTls) socket.write("S");
      else upstream.write(first);
      const client = asksForTls
        ? new TLSSocket(socket, { isServer: true, key: readFileSync(key), cert: readFileSync(cert) })
        : socket;
      encrypted.push(asksForTls);
      client.on("error", () => {}).on("close", () => upstream.destroy());
      client.pipe(upstream).pipe(client);
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return async (query: string) => {
    const address = new URL(`?${query.replace("CA", cert)}`, target);
    address.host = `127.0.0.1:${server.address().port}`;
    return openStore(address.href).then(
      (store) => store.close().then(() => (encrypted.at(-1) ? "encrypted" : "plain")),
      ({ message }) => message,
    );
  };
}

describe.skipIf(!postgres)("sslmode means what it does in libpq", () => {
  it("with a self-signed certificate", async () => {
    const open = await tlsFront(true);
    for (const mode of [
      "require",
      "prefer",
      "no-verify",
      "verify-ca&sslrootcert=CA",
      "require&sslrootcert=CA",
    ])
      expect(await open(`sslmode=${mode}`), mode).toBe("encrypted");
    for (const query of ["sslmode=verify-full", "sslmode=verify-ca", "sslrootcert=system"])
      expect(await open(query), query).toMatch(/self.signed certificate.*sslrootcert/);
    expect(await open("sslmode=verify-full&sslrootcert=CA")).toMatch(/host name in the server's certificate/);
    expect(await open("sslmode=disable")).toBe("plain");
    vi.stubEnv("PGSSLMODE", "require");
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(await open("")).toBe("encrypted");
  });

  it("without TLS", async () => {
    const open = await tlsFront(false);
    expect(await open("sslmode=prefer")).toBe("plain");
    expect(await open("sslmode=require")).toMatch(/does not support SSL.*Turn on TLS/);
  });
});
