import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { DAY, HOUR } from "../../../src/base/time.js";
import { openStore } from "../../../src/store/store.js";
import { scratchFolder } from "../../support/bot.js";
import { freshDatabase } from "../../support/database.js";
import { eventually, launch, run } from "../../support/process.js";
import { CVE_FEED, serveMirror, Upstream } from "../../support/upstream.js";
import { connect } from "./client.js";

const CHECK = { manifests: "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: a}", target: "1.25" };

/** A home folder, and a mirror that answers nothing between `hold` and `release`. */
async function stage() {
  const folder = scratchFolder();
  const upstream = new Upstream(join(folder, "mirror"));
  const mirror = await serveMirror(upstream.folder);
  onTestFinished(mirror.stop);
  const held = [];
  return {
    ...{ folder, upstream, mirror, held },
    env: { HOME: join(folder, "home"), SIGWATCH_MIRROR: mirror.url },
    hold() {
      mirror.intercept = (_, response) => held.push(response);
    },
    release() {
      mirror.intercept = undefined;
      // The fetcher asks again.
      for (const response of held.splice(0)) response.destroy();
    },
  };
}

async function open(...args) {
  const mcp = await connect(...args);
  onTestFinished(mcp.close);
  return mcp;
}

it("answers from the shipped facts while two servers share a first sync, and leaves the project alone", async () => {
  const { env, hold, release } = await stage();
  const cwd = scratchFolder();
  writeFileSync(join(cwd, ".env"), `DATABASE_URL=file:${join(cwd, "app.db")}\nSIGWATCH_SOURCES=nonsense\n`);
  hold();
  const [first, second] = await Promise.all([
    open({ ...env, DATABASE_URL: "file:./dev.db" }, { cwd }),
    open({ ...env, DATABASE_URL: "postgres://app@127.0.0.1:9/app" }, { cwd, mode: "auto" }),
  ]);
  const data = { origin: "shipped", syncing: true, warning: expect.stringContaining("first sync") };
  for (const [name, input, answered] of [
    ["check_manifests", CHECK, true],
    ["feature_status", { feature: "SidecarContainers", version: "1.29" }, true],
    ["support_dates", { minor: "1.30" }, true],
    ["addon_support", { addon: "cert-manager", version: "1.12", target: "1.33" }, true],
    ["search_notes", { query: "volumes detach" }, false],
    ["list_changes", { version: "1.30" }, false],
    ["plan_upgrade", { from: "1.29", to: "1.30" }, false],
    ["open_cves", { version: "1.30.1" }, false],
  ])
    for (const mcp of [first, second]) expect(await mcp.call(name, input)).toMatchObject({ answered, data });

  expect(
    await first.call("feature_status", { feature: "PodHasNetworkCondition", version: "1.30" }),
  ).toMatchObject({
    verdict: { gate: "PodReadyToStartContainersCondition", stage: "beta" },
  });

  release();
  for (const mcp of [first, second]) {
    await mcp.idle();
    expect(await mcp.call("list_changes", { version: "1.42" })).toMatchObject({ page: { total: 2 } });
  }
  expect(readdirSync(cwd)).toEqual([".env"]);
});

it("answers from old notes while it syncs, and syncs only when that is due", async () => {
  const { env, folder, upstream, mirror, hold, release } = await stage();
  const url = await freshDatabase(folder, onTestFinished);
  const args = ["--database", url];
  await run(["sync"], { ...env, DATABASE_URL: url });
  upstream.release("1.42.1", [{ pr: 1, text: "Fixed a panic." }]);
  mirror.requests.length = 0;
  const mcp = await open(env, { args });
  expect(await mcp.data()).toMatchObject({ newestRelease: "1.42.0", syncing: false });
  expect(mirror.requests).toEqual([]);

  hold();
  const store = await openStore(url);
  const then = Date.now() - 2 * DAY - HOUR / 2;
  await store.db.updateTable("documents").set({ tried_at: then, read_at: then }).execute();
  await store.close();
  expect(await mcp.call("list_changes", { version: "1.42" })).toMatchObject({
    page: { total: 2 },
    text: expect.stringContaining("stale"),
    data: { ageHours: 48, syncing: true },
  });

  // The changelogs are read, and the sync cannot end.
  const feeds = [];
  release();
  mirror.intercept = (path, response) => path === CVE_FEED && feeds.push(response);
  await eventually(
    async () => feeds.length > 0 && (await mcp.data()).warning?.includes("does not include yet"),
  );
  mirror.intercept = undefined;
  for (const response of feeds) response.destroy();
  await mcp.idle();
  const data = await mcp.data();
  expect([data.newestRelease, data.ageHours, data.warning]).toEqual(["1.42.1", 0, undefined]);
});

it("starts again when its cache is deleted", async () => {
  const { env } = await stage();
  const mcp = await open(env);
  await mcp.idle();
  rmSync(env.HOME, { recursive: true });
  await eventually(async () => (await mcp.data()).origin === "shipped");
  await eventually(async () => (await mcp.data()).origin === "synced");
  expect(existsSync(env.HOME)).toBe(true);
});

it.each([
  ["nowhere to write", { HOME: join(import.meta.filename, "home") }, "--database"],
  ["no upstream", {}, "could not be synced"],
])("serves the shipped facts with %s, and says why", async (_, settings, why) => {
  const mcp = await open({ HOME: scratchFolder(), SIGWATCH_MIRROR: scratchFolder(), ...settings });
  await mcp.idle();
  expect(await mcp.call("check_manifests", CHECK)).toMatchObject({ verdict: "removed" });
  expect(await mcp.call("search_notes", { query: "dockershim" })).toMatchObject({
    answered: false,
    text: expect.stringContaining(why),
  });
});

it.each(["the end of stdin", "SIGTERM"])(
  "prints only protocol, and ends with its sync at %s",
  async (end) => {
    const { env, held, hold } = await stage();
    hold();
    const server = launch(["mcp"], env);
    const send = (id, method, params) =>
      server.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    send(1, "initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "a", version: "0" },
    });
    server.child.stdin.write("not JSON: hunter2\n");
    const manifests = `${CHECK.manifests}\nspec: {password: hunter2}`;
    send(2, "tools/call", { name: "check_manifests", arguments: { ...CHECK, manifests } });
    await eventually(() => held.length > 0 && server.stdout.includes('"id":2'));

    if (end === "SIGTERM") server.child.kill(end);
    else server.child.stdin.end();
    expect(await server.exit).toBe(0);
    await eventually(() => held.every(({ closed }) => closed));
    const lines = server.stdout.trim().split("\n");
    expect(lines.map((line) => JSON.parse(line).id)).toEqual([1, 2]);
    expect(server.stdout + server.stderr).not.toContain("hunter2");
  },
);

it("is loaded by no other command", () => {
  const source = new URL("../../../src/", import.meta.url);
  const importers = readdirSync(source, { recursive: true })
    .filter((file) => file.endsWith(".ts") && !file.startsWith(join("adapters", "mcp")))
    .flatMap(
      (file) =>
        readFileSync(new URL(file, source), "utf8").match(/\S*"\S*(?:\/mcp\/|@modelcontext)\S*"/g) ?? [],
    );
  expect(importers).toEqual(['import("../mcp/stdio.js"']);
});
