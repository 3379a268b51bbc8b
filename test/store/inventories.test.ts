import { expect, it, onTestFinished } from "vitest";
import { deleteClusters, saveCluster } from "../../src/store/clusters.js";
import { groupsNamed, inventoryOf, outlinesIn, saveInventory } from "../../src/store/inventories.js";
import { openStore } from "../../src/store/store.js";
import { scratchFolder } from "../support/bot.js";
import { freshDatabase } from "../support/database.js";

const PROD = { workspace: "T1", channel: "C1", cluster: "prod" };
const CEPHFS = { type: "plugin", name: "cephfs", owner: "volume" };

const usedBy = (subject, name, value = undefined) => ({
  subject,
  value,
  object: { apiVersion: "apps/v1", kind: "Deployment", name },
  evidence: "its template",
});
const inventoryWith = (uses) => ({ uses, objects: uses.length, unseen: [], origin: "upload", takenAt: 7 });

async function database() {
  const store = await openStore(await freshDatabase(scratchFolder(), onTestFinished));
  onTestFinished(() => store.close());
  for (const { workspace, channel, cluster } of [
    PROD,
    { ...PROD, channel: "C2" },
    { ...PROD, workspace: "T2" },
    { ...PROD, cluster: "edge" },
  ])
    await saveCluster(store.db, workspace, { channel, name: cluster, version: "1.24", createdBy: "U1" });
  return store.db;
}

it("gives an inventory back whole, and replaces it whole", async () => {
  const db = await database();
  const first = inventoryWith([..."abcde"].map((name) => usedBy(CEPHFS, name)));
  await saveInventory(db, PROD, first);
  expect(await inventoryOf(db, PROD)).toMatchObject(JSON.parse(JSON.stringify(first)));

  await saveInventory(db, PROD, inventoryWith([]));
  expect(await inventoryOf(db, PROD)).toMatchObject({ uses: [], objects: 0 });
});

it("finds who uses a subject, in the channels asked for alone", async () => {
  const db = await database();
  const uses = [..."abcde"].map((name) => usedBy(CEPHFS, name));
  const series = usedBy({ type: "metric", name: "etcd_request_seconds_bucket" }, "rules");
  await saveInventory(db, PROD, inventoryWith([...uses, series]));
  await saveInventory(db, { ...PROD, channel: "C2" }, inventoryWith(uses));
  await saveInventory(db, { ...PROD, workspace: "T2" }, inventoryWith(uses));

  const found = await groupsNamed(db, "T1", ["C1"], [{ name: "CephFS" }, { name: "rbd" }]);
  expect(found).toMatchObject([{ channel: "C1", cluster: "prod", count: 5 }]);
  expect(found[0].uses.map(({ object }) => object.name)).toEqual([..."abcde"]);
  expect(await groupsNamed(db, "T1", ["C1"], [{ name: "etcd_request_seconds" }])).toHaveLength(1);
});

it("keeps a gate's two settings apart", async () => {
  const db = await database();
  const gate = { type: "gate", name: "SidecarContainers" };
  await saveInventory(db, PROD, inventoryWith([usedBy(gate, "a", "true"), usedBy(gate, "b", "false")]));
  expect((await groupsNamed(db, "T1", ["C1"], [gate])).map(({ uses }) => uses[0].value).sort()).toEqual([
    "false",
    "true",
  ]);
});

it("deletes what a cluster uses with the cluster", async () => {
  const db = await database();
  for (const cluster of ["prod", "edge"])
    await saveInventory(db, { ...PROD, cluster }, inventoryWith([usedBy(CEPHFS, "a")]));
  await deleteClusters(db, "T1", "C1", ["prod"]);
  expect(await outlinesIn(db, "T1", ["C1"])).toMatchObject([{ cluster: "edge" }]);
  expect(await groupsNamed(db, "T1", ["C1"], [CEPHFS])).toMatchObject([{ cluster: "edge" }]);
});
