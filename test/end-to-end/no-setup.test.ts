import { execFile, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { sql } from "kysely";
import { expect, it, onTestFinished } from "vitest";
import { openSqlite } from "../../src/store/sqlite.js";
import { startStandIn } from "../support/cluster/stand-in.js";
import { MAIN } from "../support/process.js";

const CONFIG = "apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\n";

function emptyFolder() {
  const cwd = mkdtempSync(join(tmpdir(), "sigwatch-no-setup-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const run = (args, env = {}) =>
    spawnSync(process.execPath, [MAIN, ...args], { cwd, env, input: CONFIG, encoding: "utf8" });
  return { cwd, run };
}

it("answers with no database, says how old the facts are, and creates no file", () => {
  const { cwd, run } = emptyFolder();
  const { status, stdout, stderr } = run(["check", "-", "--target", "1.37"]);
  expect([status, stderr]).toEqual([1, ""]);
  expect(stdout).toMatch(/kubeadm.k8s.io\/v1beta3.* removed in 1.37/);
  expect(stdout).toMatch(
    /shipped facts: Kubernetes up to 1\.\d+, as of \d{4}-\d\d-\d\d \([\d,]+ days? ago\)/,
  );
  expect(run(["inventory", "-"]).status).toBe(0);
  expect(readdirSync(cwd)).toEqual([]);
});

it("adds no table to another program's database that the repository's .env names", async () => {
  const { cwd, run } = emptyFolder();
  const { db, close } = await openSqlite(join(cwd, "shop.db"));
  onTestFinished(close);
  await sql`create table orders (id integer)`.execute(db);
  writeFileSync(join(cwd, ".env"), "DATABASE_URL=file:shop.db");
  expect(run(["check", "-", "--target", "1.30"]).status).toBe(0);
  expect(
    (await db.introspection.getTables({ withInternalKyselyTables: true })).map(({ name }) => name),
  ).toEqual(["orders"]);
});

it("warns of a database that cannot be read, and still answers", () => {
  const { cwd, run } = emptyFolder();
  writeFileSync(join(cwd, "broken.db"), "This is not a database, though it is long enough to have a header.");
  const { status, stderr } = run(["check", "-", "--target", "1.37"], { DATABASE_URL: "file:broken.db" });
  expect(status).toBe(1);
  expect(stderr).toMatch(/^Using the shipped facts, because the database in DATABASE_URL cannot be read/);
});

it.each([
  [".", "old/"],
  ["./", "./old"],
  ["old/..", "*.old.yaml"],
  ["old map.yaml", "old"],
])("checks %s from a repository's root with --exclude %s", (paths, glob) => {
  const { cwd, run } = emptyFolder();
  mkdirSync(join(cwd, "old"));
  writeFileSync(join(cwd, "old", "kubeadm.old.yaml"), CONFIG);
  writeFileSync(join(cwd, "map.yaml"), "apiVersion: v1\nkind: ConfigMap\n");
  const { status, stdout } = run(["check", ...paths.split(" "), "--target", "1.37", "--exclude", glob]);
  expect(status).toBe(0);
  expect(stdout).toContain("1 excluded or ignored path");
});

it("scans a cluster with no database", async () => {
  const { cwd } = emptyFolder();
  const cluster = await startStandIn(join(cwd, "kubeconfig"), 2, (n) => ({ metadata: { name: `web-${n}` } }));
  onTestFinished(cluster.stop);
  const args = [MAIN, "scan", "--kubeconfig", "kubeconfig", "--from", "1.30", "--target", "1.31"];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd, env: {} });
  expect(stdout).toMatch(/2 objects checked[\s\S]*Used the shipped facts/);
  expect(readdirSync(cwd)).toEqual(["kubeconfig"]);
});
