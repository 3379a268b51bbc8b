import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A loopback TCP proxy in front of a PostgreSQL server, which fails as networks and servers do. */
export async function startProxy(databaseUrl: string) {
  const { hostname, port } = new URL(databaseUrl);
  const sockets = new Set<Socket>();
  const muted = new WeakSet<Socket>();
  let isDown = false;
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    if (isDown) return void client.resetAndDestroy();
    const upstream = connect({ host: hostname, port: Number(port || 5432), noDelay: true });
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(from);
      from.on("data", (data) => muted.has(from) || to.write(data));
      from.on("end", () => muted.has(from) || to.end());
      from.on("close", () => muted.has(from) || (sockets.delete(from) && to.end()));
      from.on("error", () => {});
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = new URL(databaseUrl);
  url.host = `127.0.0.1:${(server.address() as AddressInfo).port}`;

  const proxy = {
    url: url.href,
    /** A failover: the open connections go silent and neither end is told. New ones work. */
    mute() {
      for (const socket of sockets) muted.add(socket);
    },
    /** A restart: every connection is closed, and new ones are refused until `up`. */
    down() {
      isDown = true;
      for (const socket of sockets) socket.destroy();
    },
    up() {
      isDown = false;
    },
    async stop() {
      proxy.down();
      await once(server.close(), "close");
    },
  };
  return proxy;
}
