import { type ChildProcess, spawn } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import pRetry from "p-retry";
import { Agent, request } from "undici";
import { type Build, WORK } from "../builds.js";

export type Ask = (
  path: string,
  body?: object,
) => Promise<{ status: number; text: string; warnings: string[] }>;

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

const EVERYTHING_ON = { "runtime-config": "api/all=true", "feature-gates": "AllAlpha=true,AllBeta=true" };

/** Runs kube-apiserver and etcd on loopback for as long as `use` takes. */
export async function withServer<T>(
  build: Build,
  use: (ask: Ask) => Promise<T>,
  settings: Record<string, string> = EVERYTHING_ON,
): Promise<T> {
  const folder = mkdtempSync(join(WORK, "server-"));
  const log = build.write("server.log", "");
  const output = openSync(log, "a");
  const [etcd, peer] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
  const port = await freePort();
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const key = build.write("key.pem", privateKey.export({ type: "pkcs1", format: "pem" }).toString());
  const start = (program: string, flags: Record<string, string | number>): ChildProcess =>
    spawn(
      build.path(program),
      Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`),
      { env: {}, stdio: ["ignore", output, output] },
    );
  const children = [
    start("etcd", {
      "data-dir": join(folder, "etcd"),
      "listen-client-urls": etcd,
      "advertise-client-urls": etcd,
      "listen-peer-urls": peer,
      "initial-advertise-peer-urls": peer,
      "initial-cluster": `default=${peer}`,
    }),
    start("kube-apiserver", {
      "etcd-servers": etcd,
      "bind-address": "127.0.0.1",
      "advertise-address": "127.0.0.1",
      "secure-port": port,
      "cert-dir": folder,
      "endpoint-reconciler-type": "none",
      "service-cluster-ip-range": "10.96.0.0/16",
      "service-account-issuer": `https://127.0.0.1:${port}`,
      "service-account-key-file": key,
      "service-account-signing-key-file": key,
      "token-auth-file": build.write("tokens.csv", `${token},probe,probe,system:masters\n`),
      "disable-admission-plugins": "ServiceAccount",
      ...settings,
    }),
  ];
  const ended = children.map((child) => once(child, "exit"));
  let dispatcher: Agent | undefined;
  const ask: Ask = async (path, body) => {
    const response = await request(`https://127.0.0.1:${port}${path}`, {
      dispatcher,
      method: body ? "POST" : "GET",
      body: body && JSON.stringify(body),
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    });
    const warnings = [response.headers.warning ?? []].flat().map((text) => text.replaceAll('\\"', '"'));
    return { status: response.statusCode, text: await response.body.text(), warnings };
  };
  try {
    await pRetry(
      async () => {
        dispatcher = new Agent({ connect: { ca: readFileSync(join(folder, "apiserver.crt")) } });
        for (const path of ["/readyz", "/api/v1/namespaces/default"]) {
          if ((await ask(path)).status !== 200) throw new Error(`The server is not ready: see ${log}.`);
        }
      },
      { retries: 180, factor: 1, shouldRetry: () => children.every(({ exitCode }) => exitCode === null) },
    );
    return await use(ask);
  } finally {
    // Nothing is kept, and a graceful stop can take a minute.
    for (const child of children) child.kill("SIGKILL");
    await Promise.all(ended);
    rmSync(folder, { recursive: true });
  }
}
