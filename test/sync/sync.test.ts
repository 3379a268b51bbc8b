import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { openStore } from "../../src/store/store.js";
import { DAY, MINUTE, scratchFolder, testBot } from "../support/bot.js";
import { CVE_FEED, serveMirror, Upstream } from "../support/upstream.js";

const fix = (pr) => ({ pr, text: `Fixed fault number ${pr} in the kubelet.`, sigs: ["Node"] });
const HISTORY = ["1.36.0", "1.37.0", "1.38.0", "1.39.0", "1.40.0", "1.41.0", "1.42.0", "1.42.1"];

async function setUp(prepare = () => {}) {
  const upstream = new Upstream(scratchFolder(), HISTORY);
  const server = await serveMirror(upstream.folder);
  onTestFinished(server.stop);
  prepare(upstream, server);
  const bot = await testBot({ mirror: server.url, timeoutMs: 1500 });
  await bot.say("subscribe all, deprecations, security");
  return { upstream, server, bot, notes: async () => (await bot.catalogs())[0].notes };
}

describe("a sync", () => {
  it("asks conditionally, and on schedule only for the list and the newest five minors", async () => {
    const { server, bot } = await setUp();
    async function requestsAfter(ms) {
      server.requests.length = 0;
      bot.time.now += ms;
      await bot.sync("due");
      expect(server.requests.filter(({ status }) => status === 200)).toEqual([]);
      return server.requests.map(({ path }) => path.split("/").at(-1)).sort();
    }
    const everyTick = ["38", "39", "40", "41", "42"]
      .map((minor) => `CHANGELOG-1.${minor}.md`)
      .concat("README.md");
    expect(await requestsAfter(15 * MINUTE)).toEqual(everyTick);
    expect(await requestsAfter(45 * MINUTE)).toEqual([...everyTick, "index.json"]);
    expect(await requestsAfter(DAY)).toContain("sigs.yaml");
    const weekly = await requestsAfter(7 * DAY);
    expect(weekly).toContain("CHANGELOG-1.36.md");
    expect(weekly).not.toContain("release-notes.json");
  });

  it("finds a new minor, which is news", async () => {
    const { upstream, bot } = await setUp();
    upstream.release("1.43.0", [fix(1)]);
    upstream.release("1.44.0", [fix(2)]);
    expect((await bot.tick()).map(({ reply }) => reply.summary)).toEqual([
      "2 changes in Kubernetes 1.44.0, 1.43.0.",
    ]);
  });

  it.each(["1.42", "1.37"])(
    "takes %s as history when it could only be read at a later try",
    async (minor) => {
      const { server, bot, notes } = await setUp((upstream, server) => {
        server.intercept = (path, response) =>
          [upstream.changelog(minor), CVE_FEED].includes(path) && response.writeHead(404).end();
      });
      server.intercept = undefined;
      expect(await bot.tick()).toEqual([]);
      expect(await notes()).toHaveLength(2 * HISTORY.length);
    },
  );

  it("takes the rest of a file that was first read cut short as history", async () => {
    const { server, bot, notes } = await setUp((upstream, server) => {
      const path = upstream.changelog("1.42");
      server.intercept = (asked, response) =>
        asked === path && response.end(upstream.read(path).slice(0, 260));
    });
    server.intercept = undefined;
    expect(await bot.tick()).toEqual([]);
    expect(await notes()).toHaveLength(2 * HISTORY.length);
  });

  const endless = (response) => {
    const more = () => response.write(Buffer.alloc(1 << 20, "a"), (error) => error || more());
    return more() || true;
  };
  it.each([
    ["a 404", (response) => response.writeHead(404).end(), /HTTP 404/],
    ["a 429", (response) => response.writeHead(429, { "retry-after": "5" }).end(), /rate limit/],
    ["a 503", (response) => response.writeHead(503).end(), /HTTP 503/],
    ["silence", () => true, /timed out/],
    ["a stalled body", (response, body) => response.write(body.slice(0, 100)) || true, /timed out/],
    ["an endless body", endless, /30 MB/],
    [
      "a dropped connection",
      (response, body) => response.write(body.slice(0, 100), () => response.destroy()) || true,
      /Cannot reach/,
    ],
    ["an empty file", (response) => response.end(), /empty/],
    [
      "an error page",
      (response) => response.end("<!DOCTYPE html>\n<html><h1>v1.42.9 is down</h1></html>"),
      /HTML|web page/,
    ],
    ["a file cut in its first release", (response, body) => response.end(body.slice(0, 120)), /cut short/],
    [
      "a file cut between releases",
      (response, body) => response.end(body.slice(0, body.indexOf("# v1.42.0"))),
      /cut short/,
    ],
    ["a file cut in its last note", (response, body) => response.end(body.slice(0, -130)), /cut short/],
    [
      "a redirect to another host",
      (response) => response.writeHead(302, { location: "http://127.0.0.1:1234/" }).end(),
      /redirects/,
    ],
  ])("keeps the notes through %s, and reposts nothing", async (_, answer, cause) => {
    const { upstream, server, bot, notes } = await setUp();
    const before = await notes();
    const path = upstream.changelog("1.42");
    server.intercept = (asked, response) => asked === path && answer(response, upstream.read(path));
    const [{ problems }] = await bot.sync();
    expect(problems[0]).toEqual({
      title: "CHANGELOG-1.42.md",
      role: "notes",
      message: expect.stringMatching(cause),
    });
    expect(await notes()).toEqual(before);
    expect(await bot.say("status")).toMatch(cause);

    server.intercept = undefined;
    expect(await bot.tick(MINUTE)).toEqual([]);
    expect(await bot.say("status")).not.toContain("failed");
  });

  it("does not call a file cut short because upstream deleted its last note", async () => {
    const { upstream, bot } = await setUp();
    const path = upstream.changelog("1.41");
    upstream.write(path, upstream.read(path).replace(/- Volumes of.*/, ""));
    expect((await bot.sync())[0].problems).toEqual([]);
  });

  it("keeps the tables when their files are malformed, and still posts a release", async () => {
    const { upstream, server, bot } = await setUp();
    const [{ facts }] = await bot.catalogs();
    server.intercept = (path, response) => /\.(json|yaml)$/.test(path) && response.end('{"items": [{"a": \0');
    upstream.release("1.42.2", [fix(1)]);
    expect(await bot.tick()).toHaveLength(1);
    expect((await bot.catalogs())[0].facts).toEqual(facts);
    expect((await bot.sync())[0].problems.every(({ role }) => role === "side")).toBe(true);
  });

  it("leaves a host alone for as long as it asks, then resumes", async () => {
    const { upstream, server, bot } = await setUp();
    server.intercept = (path, response) =>
      path.startsWith("raw.") && response.writeHead(429, { "retry-after": "1800" }).end();
    await bot.sync("due");
    server.intercept = undefined;
    server.requests.length = 0;
    upstream.release("1.42.2", [fix(1)]);
    expect(await bot.tick(29 * MINUTE)).toEqual([]);
    expect(server.requests.filter(({ path }) => path.startsWith("raw."))).toEqual([]);
    expect(await bot.tick(MINUTE)).toHaveLength(1);
  });

  it("retries a passing fault and follows a redirect within the mirror", async () => {
    const { upstream, server, bot } = await setUp();
    upstream.release("1.42.2", [fix(1)]);
    const path = upstream.changelog("1.42");
    upstream.write("moved.md", upstream.read(path));
    rmSync(join(upstream.folder, path));
    let tries = 0;
    server.intercept = (asked, response) =>
      asked === path && response.writeHead(++tries === 1 ? 502 : 301, { location: "/moved.md" }).end();
    expect(await bot.tick()).toHaveLength(1);
  });

  it("lets one process sync at a time", async () => {
    const { bot } = await setUp();
    const other = await openStore(bot.databaseUrl);
    const attempts = [];
    await bot.store.withSyncLock(async () => void attempts.push(await other.withSyncLock(async () => {})));
    attempts.push(await other.withSyncLock(async () => {}));
    await other.close();
    expect(attempts).toEqual([false, true]);
  });
});
