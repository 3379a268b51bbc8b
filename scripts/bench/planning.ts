import { join } from "node:path";
import type { Catalog } from "../../src/model/catalog.js";
import { EVERYTHING } from "../../src/model/subscription.js";
import { planDeliveries } from "../../src/notifications/plan.js";
import { openStore } from "../../src/store/store.js";
import { addSubscription } from "../../src/store/subscriptions.js";

const SIGS = ["node", "storage", "network", "apps", "auth", "api-machinery", "scheduling", "cli"];

/** Milliseconds to fill the outbox with one full minor's digests, for channels that follow one or two SIGs. */
export async function planningTime(history: Catalog, folder: string, channels: number): Promise<number> {
  const store = await openStore(`file:${join(folder, `planning-${channels}-${Date.now()}.db`)}`);
  await store.exclusively(async (db) => {
    for (let number = 0; number < channels; number++) {
      for (const sig of new Set([
        SIGS[number % SIGS.length],
        SIGS[Math.floor(number / SIGS.length) % SIGS.length],
      ])) {
        const place = { workspace: "T1", channel: `C${number}` };
        await addSubscription(db, {
          ...EVERYTHING,
          ...place,
          id: `${number} ${sig}`,
          project: "kubernetes",
          topic: "digest",
          sig,
          createdBy: "U1",
          sinceNews: 0,
          plannedNews: 0,
        });
      }
    }
  });
  const catalog = { ...history, news: [{ id: 1, type: "release" as const, subject: "1.30.0", foundAt: 0 }] };
  const started = performance.now();
  const planned = await planDeliveries(store, { workspace: "T1", catalogs: [catalog], now: 0, waitMs: 0 });
  const elapsed = performance.now() - started;
  await store.close();
  if (planned !== channels) throw new Error(`Planned ${planned} digests for ${channels} channels`);
  return elapsed;
}
