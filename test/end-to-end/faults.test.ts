import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, onTestFinished } from "vitest";
import { scratchFolder } from "../support/bot.js";
import { onServer, postgres } from "../support/database.js";
import { eventually, freePort, prsIn, run } from "../support/process.js";
import { startProxy } from "../support/proxy.js";
import { APP_TOKEN, BOT_TOKEN, startSlack } from "../support/slack/index.js";
import { stage } from "../support/stage.js";
import { serveMirror, Upstream } from "../support/upstream.js";

const fixes = (first, count) =>
  Array.from({ length: count }, (_, n) => ({
    pr: first + n,
    text: `Fixed fault ${first + n}, ${"which took long to find, ".repeat(8)}at last.`,
    sigs: ["Node"],
  }));
const prsOf = (messages) => messages.flatMap(({ markup }) => prsIn(markup)).sort((a, b) => a - b);
const YEARLY = "0 0 1 1 *";

async function setUp(options) {
  const upstream = new Upstream(scratchFolder());
  const server = await serveMirror(upstream.folder);
  onTestFinished(server.stop);
  return { upstream, server, ...(await stage(server.url, options)) };
}

describe("a running bot", () => {
  it("completes a half-sent thread under its lead after SIGKILL", async () => {
    const { upstream, slack, start, settled, posts, expireLeases } = await setUp();
    const first = await start();
    await slack.command("subscribe node", { channel: "C1" });
    slack.fault = ({ args }) => {
      if (!args.thread_ts) return undefined;
      first.child.kill("SIGKILL");
      return { type: "hang", stored: true };
    };
    upstream.release("1.42.1", fixes(1, 80));
    await first.exit;
    await expireLeases();
    slack.fault = undefined;
    await settled(await start());
    expect(posts("C1")).toHaveLength(1);
    expect(prsOf([posts("C1")[0], ...posts("C1")[0].thread])).toEqual(fixes(1, 80).map(({ pr }) => pr));
  });

  it("loses no news when killed between a changelog and the end of its sync", async () => {
    const { upstream, server, slack, start, settled, posts, store } = await setUp();
    const first = await start();
    await slack.command("subscribe node", { channel: "C1" });
    // The sync that reads the new changelog then hangs on a side document.
    let hasReadIt = false;
    server.intercept = (path) => {
      hasReadIt ||= path === upstream.changelog("1.42") && upstream.read(path).includes("v1.42.1");
      return hasReadIt && path.endsWith("release-notes.json");
    };
    upstream.release("1.42.1", fixes(1, 2));
    await eventually(() => store.db.selectFrom("news").selectAll().executeTakeFirst());
    await first.stop();
    expect(posts("C1")).toEqual([]);
    server.intercept = undefined;
    await settled(await start());
    expect(prsOf(posts("C1"))).toEqual([1, 2]);
  });

  it("finishes the post in hand on SIGTERM, so that even without history nothing is repeated", async () => {
    const { upstream, slack, start, settled, posts } = await setUp({ history: false });
    const first = await start();
    await slack.command("subscribe node", { channel: "C1" });
    slack.fault = ({ args }) => void (args.metadata && first.child.kill("SIGTERM"));
    upstream.release("1.42.1", fixes(1, 80));
    expect(await first.exit).toBe(0);
    slack.fault = undefined;
    await settled(await start());
    expect(posts("C1")).toHaveLength(1);
    expect(prsOf([posts("C1")[0], ...posts("C1")[0].thread])).toEqual(fixes(1, 80).map(({ pr }) => pr));
  });

  it("serves other channels while one hangs, and survives a cut socket", async () => {
    const { upstream, slack, start, settled, posts } = await setUp();
    const bot = await start();
    for (const channel of ["C1", "C2"]) await slack.command("subscribe node", { channel });
    slack.fault = ({ args }) => (args.channel === "C1" && args.metadata ? { type: "hang" } : undefined);
    slack.disconnect("cut");
    for (const patch of [1, 2]) {
      upstream.release(`1.42.${patch}`, fixes(patch, 1));
      await slack.until(() => posts("C2").length === patch);
    }
    expect(posts("C1")).toEqual([]);
    slack.fault = undefined;
    slack.cutHanging();
    await settled(bot);
    expect(posts("C1").map((post) => prsOf([post]))).toEqual([[1], [2]]);
    expect((await slack.command("subscriptions", { channel: "C1" })).text).toContain("SIG Node");
  });

  it.skipIf(!postgres)("is not ready during a silent failover, and then delivers by itself", async () => {
    const { upstream, slack, env, start, posts } = await setUp({ history: false });
    const proxy = await startProxy(env.DATABASE_URL);
    onTestFinished(proxy.stop);
    const port = await freePort();
    const readiness = async () => (await fetch(`http://127.0.0.1:${port}/readyz`)).status;
    await start({ DATABASE_URL: proxy.url, PORT: String(port), SIGWATCH_SYNC_CRON: YEARLY });
    await slack.command("subscribe node", { channel: "C1" });
    expect(await readiness()).toBe(200);
    proxy.mute();
    upstream.release("1.42.1", fixes(1, 1));
    await Promise.all([eventually(async () => (await readiness()) === 503), run(["sync"], env)]);
    await eventually(async () => posts("C1").length > 0 && (await readiness()) === 200);
    expect(prsOf(posts("C1"))).toEqual([1]);
  });

  it("picks up what `sigwatch sync` stored beside it", async () => {
    const { upstream, slack, env, start, posts } = await setUp();
    await start({ SIGWATCH_SYNC_CRON: YEARLY });
    await slack.command("subscribe node", { channel: "C1" });
    upstream.release("1.42.1", fixes(7, 1));
    const syncs = await Promise.all([run(["sync"], env), run(["sync"], env)]);
    expect(syncs.map(({ code }) => code)).toEqual([0, 0]);
    await slack.until(() => posts("C1").length > 0);
    expect(prsOf(posts("C1"))).toEqual([7]);
    expect((await slack.command("#7")).text).toContain("Fixed fault 7");
  });

  it("serves health, readiness, metrics and signed events in HTTP mode, and logs no secret", async () => {
    const { slack, start } = await setUp();
    const port = await freePort();
    const get = (path) => fetch(`http://127.0.0.1:${port}${path}`);
    const bot = await start({
      ...slack.httpEnv,
      SLACK_APP_TOKEN: "",
      PORT: String(port),
      LOG_LEVEL: "debug",
    });
    slack.requestUrl = `http://127.0.0.1:${port}/slack/events`;
    await slack.command("zebra quiche on the roof tonight");
    await slack.mention("check 1.25 ```apiVersion: v1\nkind: Secret\nstringData: {key: hunter2}```");

    expect(
      await Promise.all(["/healthz", "/readyz", "/other"].map(async (path) => (await get(path)).status)),
    ).toEqual([200, 200, 404]);
    expect((await fetch(slack.requestUrl)).status).toBe(404);
    expect((await fetch(slack.requestUrl, { method: "POST", body: "{}" })).status).toBe(401);
    const metrics = await (await get("/metrics")).text();
    for (const line of [
      /^sigwatch_sync_age_seconds\{source="kubernetes"\} \d/m,
      /^sigwatch_sync_errors_total\{source="kubernetes"\} 0$/m,
      /^sigwatch_outbox_depth 0$/m,
      /^sigwatch_outbox_age_seconds 0$/m,
      /^sigwatch_answer_seconds_count 1$/m,
      /^sigwatch_unanswered_questions_total 1$/m,
    ]) {
      expect(metrics).toMatch(line);
    }
    await bot.stop("SIGTERM");
    for (const secret of [BOT_TOKEN, APP_TOKEN, "zebra", "hunter2"])
      expect(bot.stderr + bot.stdout).not.toContain(secret);
  });

  it("answers under another process's write lock, and says so when its database file is deleted", async () => {
    const path = join(scratchFolder(), "bot.db");
    const { slack, start, store } = await setUp({ databaseUrl: `file:${path}` });
    const port = await freePort();
    const get = (route) => fetch(`http://127.0.0.1:${port}${route}`);
    const bot = await start({ PORT: String(port) });

    const { replies } = await store.exclusively(async () => {
      const waiting = await slack.sendCommand("subscribe node");
      await slack.until(() => slack.calls.some(({ method }) => method === "conversations.info"));
      expect((await slack.command("#900")).text).toContain("--old-0");
      expect([(await get("/healthz")).status, (await get("/readyz")).status]).toEqual([200, 200]);
      expect(waiting.replies).toEqual([]);
      return waiting;
    });
    expect((await slack.until(() => replies[0])).text).toContain("Subscribed");

    // Between two syncs, or the one in hand could be what makes a new file.
    const synced = bot.syncs();
    while (bot.syncs() === synced) await once(bot.child.stderr, "data");
    rmSync(path);
    await eventually(() => /"job":"sync".*deleted or replaced/.test(bot.stderr));
    const ready = await get("/readyz");
    expect([ready.status, await ready.text()]).toEqual([503, expect.stringContaining("deleted or replaced")]);
    for (const text of ["subscribe storage", "status"])
      expect((await slack.command(text)).text).toContain("deleted or replaced");
    expect(existsSync(path)).toBe(false);
  });

  it.each([
    [{ SLACK_BOT_TOKEN: "xoxb-wrong" }, "SLACK_BOT_TOKEN"],
    [{ SLACK_BOT_TOKEN: "" }, "SLACK_BOT_TOKEN"],
    [{ SLACK_APP_TOKEN: "xapp-wrong" }, "SLACK_APP_TOKEN"],
    [{ SLACK_APP_TOKEN: "" }, "SLACK_APP_TOKEN"],
    [{ SIGWATCH_SYNC_CRON: "often" }, "SIGWATCH_SYNC_CRON"],
    [{ DATABASE_URL: "postgres://nobody:hunter2@127.0.0.1:9/none" }, "DATABASE_URL"],
  ])("does not start with %o", async (wrong, setting) => {
    const slack = await startSlack();
    onTestFinished(() => slack.stop());
    const { code, stderr } = await run(["start"], { ...slack.env, DATABASE_URL: "file::memory:", ...wrong });
    expect(code).toBe(2);
    expect(stderr).toContain(setting);
    expect(stderr).not.toMatch(/\n\s+at |-wrong|hunter2/);
  });
});

describe.skipIf(!postgres)("on PostgreSQL (needs SIGWATCH_TEST_POSTGRES)", () => {
  it("two replicas both answer from fresh notes, and killing the one that posts loses nothing", async () => {
    const { upstream, slack, start, settled, posts } = await setUp();
    const replicas = await Promise.all([start(), start({ SIGWATCH_SYNC_CRON: YEARLY })]);
    await slack.connected(2);
    await slack.command("subscribe node", { channel: "C1" });
    upstream.release("1.42.1", fixes(1, 1));
    await settled(replicas[0]);
    for (const connection of [0, 1])
      expect((await slack.command("#1", { connection })).text).toContain("Fixed fault 1");

    upstream.release("1.42.2", fixes(2, 80));
    await slack.until(() => posts("C1")[1]?.thread.length > 0);
    await replicas[0].stop();
    await slack.until(() => prsOf(slack.timeline("C1")).length >= 81);
    await sleep(2000);
    expect(prsOf(slack.timeline("C1"))).toEqual(fixes(1, 81).map(({ pr }) => pr));
  });

  it("goes on after the server drops its connections", async () => {
    const { upstream, slack, env, start, posts } = await setUp();
    await start();
    await slack.command("subscribe node", { channel: "C1" });
    const name = new URL(env.DATABASE_URL).pathname.slice(1);
    await onServer(
      postgres,
      `select pg_terminate_backend(pid) from pg_stat_activity where datname = '${name}'`,
    );
    upstream.release("1.42.1", fixes(1, 1));
    await slack.until(() => posts("C1").length > 0);
    expect(prsOf(posts("C1"))).toEqual([1]);
  });

  it("carries on from a copied SQLite database, with a digest still waiting", async () => {
    const { upstream, slack, env, start, settled, posts } = await setUp();
    const onSqlite = { DATABASE_URL: `file:${scratchFolder()}/old.db` };
    const old = await start({ ...onSqlite, SIGWATCH_DIGEST_WAIT_MINUTES: "60" });
    await slack.command("subscribe node", { channel: "C1" });
    upstream.release("1.42.1", fixes(1, 1));
    await old.nextSync();
    await old.stop("SIGTERM");

    const copy = () => run(["copy-database", env.DATABASE_URL], { ...env, ...onSqlite });
    expect((await copy()).stdout).toMatch(/^Copied \d+ rows/);
    expect((await copy()).stderr).toContain("already holds sigwatch data");
    expect((await run(["export"], env)).stdout).toBe((await run(["export"], { ...env, ...onSqlite })).stdout);
    await settled(await start());
    expect(prsOf(posts("C1"))).toEqual([1]);
  });
});
