import { createHash } from "node:crypto";
import { assess, upgradeOf } from "../../assessment/assess.js";
import { type Finding, isBlocker } from "../../assessment/finding.js";
import { bySubject, findingBlocks } from "../../assessment/wording.js";
import { keepUnread } from "../../inventory/merge.js";
import type { Catalog } from "../../model/catalog.js";
import type { InventoryExport } from "../../model/cluster.js";
import { isOnItsWay } from "../../model/plan.js";
import { subjectKey } from "../../model/subject.js";
import { lastingName } from "../../model/use.js";
import { ageOf } from "../../reply/inventory.js";
import { bold, counted, footnote, paragraph, type Reply, sentence } from "../../reply/reply.js";
import type { Store } from "../../store/backend.js";
import { blockersDedupKey, ownClustersIn } from "../../store/clusters.js";
import { inventoryOf, type StoredInventory, saveInventory } from "../../store/inventories.js";
import { enqueue } from "../../store/outbox.js";
import { plansBy } from "../../store/plans.js";
import { type ScanClaim, updateClaimedScan } from "../../store/scans.js";
import type { ClusterKey, Db } from "../../store/schema.js";
import { saveSent, sentIn } from "../../store/sent.js";
import { clusterAt, rememberClusters } from "./remember.js";

export type ScanOutcome = { inventory: InventoryExport } | { error: string };

/** One or two failures are a restart or a passing fault. */
const FAILURES_BEFORE_NOTICE = 3;
const MOST_REMEMBERED = 20_000;

/** Stores a scan's outcome with all that the channel is to hear of it, or nothing if its claim has been lost. */
export function recordScan(
  store: Store,
  claim: ScanClaim,
  outcome: ScanOutcome,
  { catalog, now, nextAt }: { catalog?: Catalog; now: number; nextAt: number },
): Promise<void> {
  const { workspace, channel, cluster } = claim;
  const key = { workspace, channel, cluster };
  return store.exclusively(async (db) => {
    const scan = await updateClaimedScan(db, claim, { due_at: nextAt });
    if (!scan) return;
    // Before its first scan, the name may stand for a cluster that another channel shares with this one.
    const isOwn = (await ownClustersIn(db, workspace, [channel])).some(({ name }) => name === cluster);
    const last = isOwn ? await inventoryOf(db, key) : undefined;
    const inventory = "inventory" in outcome ? keepUnread(last, outcome.inventory) : undefined;
    const error =
      "error" in outcome ? outcome.error : inventory?.partial && `It could not see ${inventory.unseen[0]}`;
    const failures = error ? scan.failures + 1 : 0;
    await updateClaimedScan(db, claim, { claim: null, failures, error: error || null });
    const replies: Reply[] = [];
    if (inventory?.version) {
      await rememberClusters(db, key, [clusterAt(cluster, inventory.version)]);
      await saveInventory(db, key, { ...inventory, origin: "scan", takenAt: now });
      // A plan's weekly post has the new blockers. What is still open when the plan ends is posted then.
      const [plan] = await plansBy(db, workspace, [channel]);
      const isPlanned = plan && isOnItsWay(plan, clusterAt(cluster, inventory.version));
      if (catalog && !isPlanned)
        replies.push(...(await newBlockers(db, key, catalog, inventory, inventory.version)));
    }
    if (error && failures === FAILURES_BEFORE_NOTICE)
      replies.push(failureNotice(cluster, error, inventory ? await inventoryOf(db, key) : last, now));
    await enqueue(
      db,
      workspace,
      replies.map((reply) => ({ channel, reply })),
      now,
    );
  });
}

/** Nodes are replaced all the time, so what they run is identified without them. */
function identityOf({ use: { subject, object, file }, type }: Finding): string {
  const name = object && lastingName(object);
  const place =
    type === "skew" || object?.kind === "Node" ? [] : [file, object?.kind, object?.namespace, name];
  return createHash("sha256")
    .update(JSON.stringify([subjectKey(subject), place]))
    .digest("base64url")
    .slice(0, 12);
}

async function newBlockers(
  db: Db,
  key: ClusterKey,
  catalog: Catalog,
  inventory: InventoryExport,
  version: string,
): Promise<Reply[]> {
  const { workspace, channel, cluster } = key;
  const dedupKey = blockersDedupKey(cluster);
  const sent = new Set((await sentIn(db, workspace, [channel], [dedupKey])).get(channel)?.get(dedupKey));
  const upgrade = upgradeOf(clusterAt(cluster, version));
  const blockers = assess(catalog, inventory, upgrade).findings.filter(isBlocker);
  const unsent = blockers.filter((finding) => !sent.has(identityOf(finding)));
  if (unsent.length === 0) return [];
  // Open blockers go last, so that only those fixed long ago are forgotten.
  const open = new Set(blockers.map(identityOf));
  const fixed = [...sent].filter((item) => !open.has(item)).slice(-MOST_REMEMBERED);
  await saveSent(db, workspace, [{ channel, sent: new Map([[dedupKey, [...fixed, ...open]]]) }]);

  const summary = `A scan of ${cluster} found ${counted(bySubject(unsent).length, sent.size > 0 ? "new blocker" : "blocker")} for ${upgrade.to}, its next minor.`;
  const { lead, thread } = findingBlocks(unsent);
  const footer = footnote(
    sentence(`Each is posted once; \`is ${cluster} ready for ${upgrade.to}?\` lists all that remain.`),
  );
  return [{ summary, blocks: [paragraph(bold(summary)), ...lead, footer], thread }];
}

function failureNotice(
  cluster: string,
  error: string,
  last: StoredInventory | undefined,
  now: number,
): Reply {
  const summary = `The last ${FAILURES_BEFORE_NOTICE} scans of ${cluster} have failed.`;
  const kept = last
    ? `Until one succeeds, alerts and answers go by what was seen of it before${last.partial ? "" : ` (${ageOf(last, now)})`}.`
    : "Until one succeeds, nothing is known of what it uses.";
  return {
    summary,
    blocks: [
      paragraph(bold(summary), " ", sentence(error)),
      footnote(kept, sentence(" This is posted once; `status` shows the current state.")),
    ],
  };
}
