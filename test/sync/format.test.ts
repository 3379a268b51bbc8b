import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { fingerprint, recordedFingerprints, rulesIn } from "../../scripts/format.js";
import { FORMAT } from "../../src/sync/format.js";
import { DAY, scratchFolder, testBot } from "../support/bot.js";
import { serveMirror, Upstream } from "../support/upstream.js";

it("derives from the sample what is recorded for its format", async () => {
  expect(
    await fingerprint(),
    "The rules or their output have changed: raise FORMAT in src/sync/format.ts and run `npm run record-format`",
  ).toBe(recordedFingerprints()[FORMAT]);
});

it("notices an edit to a rule that the sample never meets, and none to a comment", () => {
  const folder = scratchFolder();
  cpSync("src/derive", join(folder, "derive"), { recursive: true });
  const file = join(folder, "derive/english/announcements.ts");
  const [before, code] = [rulesIn(folder), readFileSync(file, "utf8")];
  writeFileSync(file, `// Why.\n${code.replace("/** ", "/** Reworded. ")}`);
  expect(rulesIn(folder)).toEqual(before);
  writeFileSync(file, code.replace("|discontinued", ""));
  expect(rulesIn(folder)).not.toEqual(before);
});

const fix = (pr) => ({ pr, text: `Fixed fault number ${pr} in the kubelet.`, sigs: ["Node"] });
const REMOVAL = {
  pr: 2,
  text: "Removed the `--old` flag of the kubelet, for CVE-2031-1000.",
  sigs: ["Node"],
};
const summaries = (posts) =>
  posts.map(({ channel, reply }) => `${channel}: ${reply.summary.replace("SIG Node: ", "")}`);

/** 1.42.1 has been posted in C1 and waits for C2's daily digest, as read by a build that missed a note and a SIG. */
async function writtenIn(format) {
  const upstream = new Upstream(scratchFolder());
  const server = await serveMirror(upstream.folder);
  onTestFinished(server.stop);
  const bot = await testBot({ mirror: server.url });
  const { db } = bot.store;
  await bot.say("subscribe node, deprecations, security");
  await bot.say("subscribe node daily 09:00", "C2");
  upstream.release("1.42.1", [fix(1), { ...fix(3), sigs: [] }]);
  expect(summaries(await bot.tick())).toEqual(["C1: 1 change in Kubernetes 1.42.1."]);

  const rowsOf = (table) => db.selectFrom(table).selectAll().execute();
  const earlier = await rowsOf("releases");
  const [catalog] = await rowsOf("catalogs");
  upstream.release("1.42.1", [fix(1), fix(3), REMOVAL]);
  await bot.sync();
  for (const { version, hash } of await rowsOf("releases")) {
    const { notes } = earlier.find((release) => release.version === version);
    const values = { notes, hash: hash.replace(/^\d+/, format) };
    await db.updateTable("releases").set(values).where("version", "=", version).execute();
  }
  await db.deleteFrom("news").where("type", "=", "cve").execute();
  await db.deleteFrom("cves").where("id", "=", "CVE-2031-1000").execute();
  await db.updateTable("projects").set({ revision: catalog.revision }).execute();
  await db.updateTable("documents").set({ reader: format }).where("reader", "is not", null).execute();
  await db
    .updateTable("catalogs")
    .set({ ...catalog, build: format })
    .execute();
  server.requests.length = 0;
  return { upstream, server, bot, rowsOf };
}

describe("what an older format derived", () => {
  // No format with stored bodies is older than 2.
  const OLDER = "0";

  it("is derived again with upstream out of reach", async () => {
    const { server, bot, rowsOf } = await writtenIn(OLDER);
    server.stop();
    await bot.sync();
    expect((await rowsOf("releases")).find(({ version }) => version === "1.42.1").notes).toContain("--old");
    expect((await rowsOf("catalogs"))[0].build).toBe(String(FORMAT));
  });

  it("is not fetched again, is no news, and still reaches a digest that waits", async () => {
    const { server, bot } = await writtenIn(OLDER);
    expect(await bot.tick()).toEqual([]);
    expect(server.requests.filter(({ status }) => status === 200)).toEqual([]);
    expect(summaries(await bot.tick(DAY))).toEqual([expect.stringMatching(/^C2: 3 changes/)]);
  });
});

describe("what a newer format derived", () => {
  const NEWER = String(FORMAT + 1);

  it("is left alone, not fetched again, and answered and posted from", async () => {
    const { server, bot, rowsOf } = await writtenIn(NEWER);
    const derived = () => Promise.all(["catalogs", "releases", "projects"].map(rowsOf));
    const before = await derived();
    const second = await testBot({ mirror: server.url, databaseUrl: bot.databaseUrl });
    expect(await second.say("#1")).toContain("fault number 1");
    expect(summaries(await second.tick(DAY))).toEqual(["C2: 1 change in Kubernetes 1.42.1."]);
    expect(await derived()).toEqual(before);
    expect(server.requests.filter(({ status }) => status === 200)).toEqual([]);
  });

  it("does not keep a build that was rolled back from hearing of a release", async () => {
    const { upstream, bot, rowsOf } = await writtenIn(NEWER);
    upstream.release("1.42.2", [fix(4)]);
    expect(summaries(await bot.tick())).toEqual(["C1: 1 change in Kubernetes 1.42.2."]);
    const older = (await rowsOf("releases")).filter(({ hash }) => !hash.startsWith(`${NEWER}:`));
    expect(older.map(({ version }) => version)).toEqual(["1.42.2"]);
  });
});
