import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer as createProxy } from "node:http";
import { createServer } from "node:https";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { ApiClient } from "../../../src/inventory/cluster/client.js";
import { findAccess } from "../../../src/inventory/cluster/kubeconfig.js";
import { kubeconfigOf, makeCertificate } from "../../support/cluster/api-server.js";

const folder = mkdtempSync(join(tmpdir(), "sigwatch-test-"));
const own = makeCertificate(folder, "server", "IP:127.0.0.1,DNS:api.test");
const person = makeCertificate(folder, "ada");
const base64 = (file) => readFileSync(file, "base64");

/** Says who asked, unless a test has queued other answers. */
let answers = [];
let asked = [];
const server = createServer(
  { key: readFileSync(own.key), cert: readFileSync(own.cert), requestCert: true, rejectUnauthorized: false },
  ({ url, headers, socket }, response) => {
    asked.push(url);
    const caller = {
      url,
      ...headers,
      name: socket.getPeerCertificate().subject?.CN,
      servername: socket.servername,
    };
    const [status, body, extra] = answers.shift() ?? [200, caller];
    response
      .writeHead(status, extra)
      .end(typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  },
);
let cluster = {};

beforeAll(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  cluster = { server: `https://127.0.0.1:${server.address().port}`, "certificate-authority": own.cert };
});
beforeEach(() => {
  answers = [];
  asked = [];
});
afterAll(() => {
  server.close();
  rmSync(folder, { recursive: true });
});

function write(name, content) {
  writeFileSync(join(folder, name), content, { mode: 0o700 });
  return join(folder, name);
}

async function open(choice, env = {}) {
  const client = new ApiClient(
    await findAccess(choice, { HOME: folder, ...env }, join(folder, "account")),
    env,
  );
  onTestFinished(() => client.close());
  return client;
}
const clientFor = (user, changes = {}, env = {}) =>
  open({ kubeconfig: write("config", kubeconfigOf({ ...cluster, ...changes }, user)) }, env);
const callerWith = async (...given) => (await clientFor(...given)).get("/who");

describe("a kubeconfig", () => {
  it.each([
    ["a token", () => ({ token: "t1" }), { authorization: "Bearer t1" }],
    [
      "a token file beside it",
      () => write("t", "t2\r\n") && { tokenFile: "t" },
      { authorization: "Bearer t2" },
    ],
    [
      "certificate files beside it",
      () => ({ "client-certificate": "ada.crt", "client-key": "./ada.key" }),
      { name: "ada" },
    ],
    [
      "a certificate inside it",
      () => ({ "client-certificate-data": base64(person.cert), "client-key-data": base64(person.key) }),
      { name: "ada" },
    ],
    [
      "another user to act as",
      () => ({ token: "t", as: "bo", "as-groups": ["a"] }),
      { "impersonate-user": "bo", "impersonate-group": "a" },
    ],
  ])("logs in with %s", async (_, user, caller) => {
    expect(await callerWith(user())).toMatchObject(caller);
  });

  it("merges the files in KUBECONFIG, where the first to set a name wins", async () => {
    mkdirSync(join(folder, "other"));
    write("other/t", "from-first");
    const first = write(
      "other/config",
      stringify({
        contexts: [{ name: "second", context: { cluster: "test", user: "bo" } }],
        users: [
          { name: "test", user: { tokenFile: "t" } },
          { name: "bo", user: { token: "bo" } },
        ],
        clusters: null,
      }),
    );
    const KUBECONFIG = [
      join(folder, "gone"),
      first,
      "",
      write("empty", ""),
      write("last", kubeconfigOf(cluster, { token: "late" })),
    ].join(delimiter);
    const tokenIn = async (context) =>
      (await (await open({ context }, { KUBECONFIG })).get("/who")).authorization;
    expect([await tokenIn(), await tokenIn("second")]).toEqual(["Bearer from-first", "Bearer bo"]);
    await expect(tokenIn("third")).rejects.toThrow(
      /^There is no context `third`. Choose one that `kubectl config get-contexts` lists.$/,
    );
  });

  it.each(["utf8", "utf16le"])("is read as Windows saves it, in %s", async (encoding) => {
    const text = stringify(JSON.parse(kubeconfigOf(cluster, { token: "t" }))).replaceAll("\n", "\r\n");
    const client = await open({ kubeconfig: write("windows", Buffer.from(`\ufeff${text}`, encoding)) });
    expect(await client.get("/who")).toMatchObject({ authorization: "Bearer t" });
  });

  it.each(["users: [{user: {token: s3cret", "users: [{name: a, user: {token: [s3cret]}}]", "s3cret"])(
    "is not quoted when it is damaged: %s",
    async (text) => {
      const error = await open({ kubeconfig: write("damaged", text) }).catch((error) => error);
      expect(error.message).toMatch(/is not a valid kubeconfig/);
      expect(error.message).not.toContain("s3cret");
    },
  );

  it("gives way to the pod's service account only where there is none", async () => {
    await expect(open({})).rejects.toThrow(/no kubeconfig, and sigwatch is not running in a pod/);
    const pod = { KUBERNETES_SERVICE_HOST: "127.0.0.1", KUBERNETES_SERVICE_PORT: `${server.address().port}` };
    await expect(open({}, pod)).rejects.toThrow(/automountServiceAccountToken/);
    mkdirSync(join(folder, "account"));
    write("account/token", "of-the-pod");
    write("account/ca.crt", readFileSync(own.cert));
    const tokenIn = async (...given) => (await (await open(...given)).get("/who")).authorization;
    const KUBECONFIG = write("config", kubeconfigOf(cluster, { token: "t" }));
    expect(await tokenIn({}, pod)).toBe("Bearer of-the-pod");
    expect(await tokenIn({}, { ...pod, KUBECONFIG })).toBe("Bearer t");
    expect(await tokenIn({ context: "in-cluster" }, { ...pod, KUBECONFIG })).toBe("Bearer of-the-pod");
    await expect(open({}, { ...pod, KUBECONFIG: join(folder, "typo") })).rejects.toThrow(
      /No file in KUBECONFIG/,
    );
  });
});

describe("an exec plugin", () => {
  const plugin = (script, more = {}) => {
    write("plugin.sh", `#!/bin/sh\n${script}`);
    return { exec: { apiVersion: "client.authentication.k8s.io/v1", command: "./plugin.sh", ...more } };
  };
  const printing = (status) => `printf '%s' '${JSON.stringify({ status })}'`;

  it("gets its cloud's settings and none of ours", async () => {
    const ours = {
      SLACK_BOT_TOKEN: "b",
      SLACK_SIGNING_SECRET: "s",
      DATABASE_URL: "d",
      GITHUB_TOKEN: "g",
      PGPASSWORD: "p",
      SIGWATCH_MIRROR: "m",
      COPY: "xoxb-1",
    };
    const user = plugin(`export -p > "$1"; ${printing({ token: "fresh" })}`, {
      args: [join(folder, "seen")],
      env: [{ name: "REGION", value: "north" }],
      provideClusterInfo: true,
    });
    expect(await callerWith(user, {}, { ...ours, AWS_PROFILE: "prod" })).toMatchObject({
      authorization: "Bearer fresh",
    });
    const seen = readFileSync(join(folder, "seen"), "utf8");
    for (const part of ["AWS_PROFILE", "REGION", "ExecCredential", cluster.server])
      expect(seen).toContain(part);
    for (const name of Object.keys(ours)) expect(seen).not.toContain(name);
  });

  it("may give a certificate", async () => {
    const status = {
      clientCertificateData: readFileSync(person.cert, "utf8"),
      clientKeyData: readFileSync(person.key, "utf8"),
    };
    expect(await callerWith(plugin(printing(status)))).toMatchObject({ name: "ada" });
  });

  it("runs again when its token expires", async () => {
    const client = await clientFor(plugin(`printf '{"status":{"token":"%s"}}' $$`));
    const [first, second] = [await client.get("/who"), await client.get("/who")];
    answers = [[401, {}]];
    expect(second.authorization).toBe(first.authorization);
    expect((await client.get("/who")).authorization).not.toBe(first.authorization);
  });

  it.each([
    ["exit 3", {}, /failed with status 3/],
    ["echo s3cret", {}, /printed no credential/],
    [
      "",
      { command: "./absent", installHint: "Get it from the vendor." },
      /cannot be started \(ENOENT\)\. Get it from the vendor/,
    ],
  ])("is named when it fails: %s", async (script, more, cause) => {
    const error = await callerWith(plugin(script, more)).catch((error) => error);
    expect(error.message).toMatch(cause);
    expect(error.message).not.toContain("s3cret");
  });
});

describe("the connection", () => {
  it("trusts a server only as the kubeconfig says", async () => {
    const unknown = { "certificate-authority": undefined };
    await expect(callerWith({}, unknown)).rejects.toThrow(/Check the kubeconfig's certificates/);
    await expect(callerWith({}, { "tls-server-name": "other.test" })).rejects.toThrow(
      /Check the kubeconfig's certificates/,
    );
    expect(asked).toEqual([]);
    expect(await callerWith({}, { ...unknown, "insecure-skip-tls-verify": true })).toMatchObject({
      url: "/who",
    });
    expect(await callerWith({}, { "tls-server-name": "api.test" })).toMatchObject({ servername: "api.test" });
  });

  it("trusts an intermediate authority without its root, and no other", async () => {
    const root = makeCertificate(folder, "root");
    const [middle, other] = ["middle", "other"].map((name) => makeCertificate(folder, name, undefined, root));
    const { key, cert } = makeCertificate(folder, "leaf", undefined, middle);
    const signed = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) =>
      response.end("{}"),
    );
    await once(signed.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void signed.close());
    const trusting = ({ cert }) =>
      callerWith({}, { server: `https://127.0.0.1:${signed.address().port}`, "certificate-authority": cert });
    expect(await trusting(middle)).toEqual({});
    await expect(trusting(other)).rejects.toThrow(/Check the kubeconfig's certificates/);
  });

  it("retries ten times when it is throttled", async () => {
    const throttled = (times) => Array(times).fill([429, {}, { "retry-after": "0.001" }]);
    answers = throttled(10);
    expect(await callerWith({})).toMatchObject({ url: "/who" });
    answers = throttled(11);
    await expect(callerWith({})).rejects.toThrow(/answered 429/);
  });

  it("asks for gzip unless the kubeconfig says not to, and notices a damaged answer", async () => {
    expect(await callerWith({})).toMatchObject({ "accept-encoding": "gzip" });
    expect(await callerWith({}, { "disable-compression": true })).not.toHaveProperty("accept-encoding");
    const packed = gzipSync('{"a":1}');
    answers = [packed, packed.subarray(0, -6)].map((body) => [200, body, { "content-encoding": "gzip" }]);
    expect(await callerWith({})).toEqual({ a: 1 });
    await expect(callerWith({})).rejects.toThrow(/Cannot reach/);
  });

  it("goes through proxy-url, and keeps the path of the server's address", async () => {
    const tunnels = [];
    const proxy = createProxy().on("connect", ({ url }, socket) => {
      tunnels.push(url);
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket
        .on("error", () => {})
        .pipe(connect(server.address().port, "127.0.0.1").on("error", () => {}))
        .pipe(socket);
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close());
    const changes = {
      server: `${cluster.server}/k8s/c-1/`,
      "proxy-url": `http://127.0.0.1:${proxy.address().port}`,
    };
    expect(
      await callerWith({ "client-certificate": "ada.crt", "client-key": "ada.key" }, changes),
    ).toMatchObject({ url: "/k8s/c-1/who", name: "ada" });
    expect(tunnels).toEqual([new URL(cluster.server).host]);
  });

  it("lists page by page, through throttling and an expired snapshot", async () => {
    answers = [
      [200, { items: [1, 2], metadata: { continue: "a" } }],
      [429, {}, { "retry-after": "0" }],
      [410, { metadata: { continue: "b" } }],
      [200, { items: [3], metadata: {} }],
    ];
    const items = [];
    for await (const item of (await clientFor({})).list("/pods", { pageSize: 2 })) items.push(item);
    expect(items).toEqual([1, 2, 3]);
    expect(asked.map((url) => url.replace("/pods?limit=2", ""))).toEqual([
      "",
      "&continue=a",
      "&continue=a",
      "&continue=b",
    ]);
  });

  it.each([
    [[401, {}], /does not accept the credentials/],
    [[200, "<html>Sign in</html>"], /does not answer as a Kubernetes API server/],
    [[302, "", { location: "/elsewhere" }], /answered 302/],
  ])("stops at %j", async (answer, cause) => {
    answers = [answer];
    await expect(callerWith({ token: "t" })).rejects.toThrow(cause);
    expect(asked).toEqual(["/who"]);
  });
});
