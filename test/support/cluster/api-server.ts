import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Agent, request } from "undici";
import { eventually, freePort } from "../process.js";

/** A folder with kube-apiserver, etcd and kubectl of 1.24, as conda-forge builds them. Tests skip without it. */
export const kubeBinaries = process.env.SIGWATCH_TEST_KUBE;

/** Each has a token. `admin` may do anything, and the others nothing until they are bound to a role. */
const USERS = ["admin", "reader", "stranger", "tenant"];

/** A key and a certificate that signs itself or has an issuer, as `NAME.key` and `NAME.crt`. */
export function makeCertificate(
  folder: string,
  name: string,
  addresses = "IP:127.0.0.1",
  issuer?: { key: string; cert: string },
) {
  const [key, cert] = [join(folder, `${name}.key`), join(folder, `${name}.crt`)];
  const options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2".split(" ");
  const names = ["-subj", `/CN=${name}`, "-addext", `subjectAltName=${addresses}`];
  const signer = issuer ? ["-CA", issuer.cert, "-CAkey", issuer.key] : [];
  execFileSync("openssl", [...options, ...names, ...signer, "-keyout", key, "-out", cert], {
    stdio: "ignore",
  });
  return { key, cert };
}

/** A kubeconfig with one context, `test`. */
export function kubeconfigOf(cluster: object, user: object): string {
  return JSON.stringify({
    apiVersion: "v1",
    kind: "Config",
    "current-context": "test",
    contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
    clusters: [{ name: "test", cluster }],
    users: [{ name: "test", user }],
  });
}

/** An empty cluster on loopback: a real API server and its etcd, and no controllers or kubelets. */
export async function startApiServer(binaries = kubeBinaries as string, flags: string[] = []) {
  const folder = mkdtempSync(join(tmpdir(), "sigwatch-cluster-"));
  const at = (name: string) => join(folder, name);
  const [port, etcd, peer] = [
    await freePort(),
    `http://127.0.0.1:${await freePort()}`,
    `http://127.0.0.1:${await freePort()}`,
  ];
  const server = `https://127.0.0.1:${port}`;
  const { key, cert } = makeCertificate(folder, "server");
  const tokens = Object.fromEntries(USERS.map((user) => [user, randomUUID()]));
  const groupOf = (user: string) => (user === "admin" ? "system:masters" : "team");
  writeFileSync(
    at("tokens.csv"),
    USERS.map((user) => `${tokens[user]},${user},${user},${groupOf(user)}\n`).join(""),
  );
  for (const user of USERS)
    writeFileSync(at(user), kubeconfigOf({ server, "certificate-authority": cert }, { token: tokens[user] }));
  const rules = [{ level: "Metadata", userGroups: ["team"], omitStages: ["RequestReceived"] }];
  writeFileSync(at("audit.json"), JSON.stringify({ apiVersion: "audit.k8s.io/v1", kind: "Policy", rules }));

  const log = openSync(at("log"), "a");
  const launch = (program: string, options: object, more: string[] = []) =>
    spawn(
      join(binaries, program),
      [...Object.entries(options).map(([name, value]) => `--${name}=${value}`), ...more],
      {
        stdio: ["ignore", log, log],
        env: {},
      },
    );
  const children = [
    launch("etcd", {
      "data-dir": at("etcd"),
      "listen-client-urls": etcd,
      "advertise-client-urls": etcd,
      "listen-peer-urls": peer,
      "initial-advertise-peer-urls": peer,
      "initial-cluster": `default=${peer}`,
      "unsafe-no-fsync": true,
    }),
    launch(
      "kube-apiserver",
      {
        "etcd-servers": etcd,
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "secure-port": port,
        "endpoint-reconciler-type": "none",
        "service-cluster-ip-range": "10.96.0.0/16",
        "tls-cert-file": cert,
        "tls-private-key-file": key,
        "service-account-issuer": server,
        "service-account-key-file": cert,
        "service-account-signing-key-file": key,
        "disable-admission-plugins": "ServiceAccount",
        "authorization-mode": "RBAC",
        "token-auth-file": at("tokens.csv"),
        "audit-policy-file": at("audit.json"),
        "audit-log-path": at("audit.log"),
      },
      flags,
    ),
  ];
  const ended = Promise.allSettled(children.map((child) => once(child, "close")));
  const dispatcher = new Agent({ connect: { ca: readFileSync(cert) } });

  /** As `admin`; gives the status. */
  async function send(method: string, path: string, content?: object): Promise<number> {
    const headers = { authorization: `Bearer ${tokens.admin}`, "content-type": "application/json" };
    const answer = await request(server + path, {
      method,
      headers,
      dispatcher,
      body: JSON.stringify(content),
    });
    await answer.body.dump();
    return answer.statusCode;
  }

  async function stop() {
    // Nothing is kept, and a graceful stop can take a minute.
    for (const child of children) child.kill("SIGKILL");
    await Promise.all([ended, dispatcher.destroy()]);
    rmSync(folder, { recursive: true, force: true });
  }

  const answers = async (path: string) => (await send("GET", path).catch(() => 0)) === 200;
  await eventually(
    // The default namespace can appear a moment after the server is ready.
    async () => (await answers("/readyz")) && answers("/api/v1/namespaces/default"),
    () => readFileSync(at("log"), "utf8"),
  ).catch((error) => stop().then(() => Promise.reject(error)));

  return {
    send,
    stop,
    kubeconfig: (user: string) => at(user),
    kubectl: (command: string, ...objects: object[]) =>
      execFileSync(
        join(binaries, "kubectl"),
        [`--kubeconfig=${at("admin")}`, `--cache-dir=${at("cache")}`, ...command.split(" ")],
        {
          input: JSON.stringify({ apiVersion: "v1", kind: "List", items: objects }),
          stdio: "pipe",
          encoding: "utf8",
          env: {},
        },
      ),
    /** What users other than `admin` have asked for, oldest first. */
    requests: () =>
      readFileSync(at("audit.log"), "utf8")
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };
}
