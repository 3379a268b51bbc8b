import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Catalog } from "../../src/model/catalog.js";
import { EVERYTHING } from "../../src/model/subscription.js";
import type { Use } from "../../src/model/use.js";
import { planDeliveries } from "../../src/notifications/plan.js";
import { saveCluster } from "../../src/store/clusters.js";
import { saveInventory } from "../../src/store/inventories.js";
import { openStore } from "../../src/store/store.js";
import { addSubscription } from "../../src/store/subscriptions.js";

const RELEASE = "1.31.0";
const SUBJECTS = 100;
const AFFECTED = [
  { type: "plugin", name: "cephfs", owner: "volume" },
  { type: "flag", name: "--keep-terminated-pod-volumes", owner: "kubelet" },
] as const;
const SIGS = ["node", "storage", "network", "apps", "auth", "api-machinery", "scheduling", "cli"];

/** Two of the subjects go in the release, and the objects are the channel's own, so no two leads are alike. */
function usesOf(channel: string, count: number): Use[] {
  return Array.from({ length: count }, (_, number) => ({
    subject: AFFECTED[number % SUBJECTS] ?? { type: "metric", name: `metric_${number % SUBJECTS}` },
    object: { apiVersion: "apps/v1", kind: "Deployment", namespace: channel, name: `app-${number}` },
    evidence: "spec",
  }));
}

/** Milliseconds to plan a minor's release day for channels with a cluster, its deprecations and one SIG's digest. */
export async function releaseDayTime(history: Catalog, folder: string, channels: number, uses: number) {
  const file = join(folder, `release-day-${channels}-${uses}.db`);
  const store = await openStore(`file:${file}`);
  await store.exclusively(async (db) => {
    for (let number = 0; number < channels; number++) {
      const place = { workspace: "T1", channel: `C${number}` };
      const common = {
        ...EVERYTHING,
        ...place,
        project: "kubernetes",
        createdBy: "U1",
        sinceNews: 0,
        plannedNews: 0,
      };
      await addSubscription(db, { ...common, id: `${number} alerts`, topic: "deprecations" });
      await addSubscription(db, {
        ...common,
        id: `${number} digest`,
        topic: "digest",
        sig: SIGS[number % SIGS.length],
      });
      await saveCluster(db, "T1", { ...place, name: "prod", version: "1.30.4", createdBy: "U1" });
      if (uses === 0) continue;
      const inventory = { uses: usesOf(place.channel, uses), objects: uses, unseen: [] };
      await saveInventory(db, { ...place, cluster: "prod" }, { ...inventory, origin: "upload", takenAt: 0 });
    }
  });
  const catalog = { ...history, news: [{ id: 1, type: "release" as const, subject: RELEASE, foundAt: 0 }] };
  const started = performance.now();
  await planDeliveries(store, { workspace: "T1", catalogs: [catalog], now: 0, waitMs: 0 });
  const elapsed = performance.now() - started;
  const personal = await store.db
    .selectFrom("replies")
    .select("hash")
    .where("content", "like", "%app-0%")
    .execute();
  await store.close();
  rmSync(file);
  if (uses > 0 && personal.length !== channels)
    throw new Error(`${personal.length} personal leads for ${channels} channels`);
  return elapsed;
}
