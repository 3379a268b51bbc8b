import { expect, it } from "vitest";
import { deriveContent, joinReleases } from "../../src/derive/catalog.js";
import { scratchFolder, testBot } from "../support/bot.js";
import { catalogOf } from "../support/catalog.js";
import { Upstream } from "../support/upstream.js";

const DETACH = "Fixed a slow detach of iSCSI volumes after a node restarts.";
const release = (version, ...written) => ({
  version,
  hash: JSON.stringify(written),
  notes: catalogOf(written.map(([pr, text]) => ({ version, text, prs: pr ? [pr] : [] }))).notes,
});
const HISTORY = [
  release("1.30.0", [100, "Removed the `--old` flag of the kubelet."]),
  release("1.42.0", [50_001, DETACH], [50_002, "Promoted `QuietDrain` to beta."]),
  release("1.43.0-rc.0", [51_000, "Probes time out sooner."]),
];
const derived = (releases, cache) => {
  const joined = joinReleases(releases, {}, cache);
  return { ...joined, ...deriveContent(joined, {}, joined.known) };
};

it.each([
  ["a backport", [release("1.41.3", [50_050, DETACH])], 4],
  [
    "a reworded backport",
    [release("1.41.3", [50_050, `Kubelet: ${DETACH.replace("slow", "very slow")}`])],
    4,
  ],
  ["a final release", [release("1.43.0", [51_000, "Probes now time out after a second."])], 4],
  ["a revert", [release("1.43.0", [51_100, "Reverted #50002."])], 5],
  ["a note without a PR", [release("1.41.3", [0, DETACH])], 4],
  ["an edited release", [release("1.42.0", [50_002, "Promoted `QuietDrain` to GA."])], 3],
  ["no new note", [], 4],
])("derives from the cache what it would without, after %s", (_, later, changes) => {
  const releases = [...new Map([...HISTORY, ...later].map((it) => [it.version, it])).values()];
  const earlier = derived(HISTORY);
  const { groups, events } = derived(releases, earlier);
  expect(groups).toHaveLength(changes);
  const anew = derived(releases);
  expect([new Set(groups), new Set(events)]).toEqual([new Set(anew.groups), new Set(anew.events)]);
  expect(groups.at(-1).reading).toBe(earlier.groups.at(-1).reading);
});

it("a sync keeps the cached groups, and joins a backport to one", async () => {
  const upstream = new Upstream(scratchFolder());
  upstream.release("1.42.1", [{ pr: 1, text: DETACH }]);
  const bot = await testBot({ mirror: upstream.folder });
  const { db } = bot.store;
  const cache = JSON.parse((await db.selectFrom("catalogs").select("cache").executeTakeFirst()).cache);
  cache.groups.at(-1).reading = { gist: "From the cache." };
  await db
    .updateTable("catalogs")
    .set({ cache: JSON.stringify(cache) })
    .execute();
  upstream.release("1.41.1", [{ pr: 2, text: DETACH }]);
  await bot.sync();
  const [{ changes }] = await bot.catalogs();
  expect(changes.find(({ text }) => text === DETACH).versions).toEqual(["1.41.1", "1.42.1"]);
  expect(changes.at(-1).reading.gist).toBe("From the cache.");
});
