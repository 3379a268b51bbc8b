import { cached, groupBy, unique } from "../base/collections.js";
import type { Catalog } from "../model/catalog.js";
import { clusterCatalog } from "../model/cluster.js";
import { clustersIn } from "../store/clusters.js";
import { enqueue } from "../store/outbox.js";
import type { Db } from "../store/schema.js";
import { saveSent, sentIn } from "../store/sent.js";
import type { Store } from "../store/store.js";
import {
  dueChannels,
  dueSubscriptions,
  markPlanned,
  type Readiness,
  type StoredSubscription,
} from "../store/subscriptions.js";
import { type ChannelImpact, ReleaseImpact } from "./alert/impact.js";
import { forChannels } from "./channels.js";
import { type Channel, composeFor, type Plan } from "./compose.js";
import { planPlanPosts } from "./plan-posts.js";
import { nextDue } from "./schedule.js";
import { type Cursor, dedupKeysFor, openReleases } from "./select.js";

export interface Planning {
  workspace: string;
  catalogs: readonly Catalog[];
  now: number;
  /** How long upstream must have been quiet before a digest goes out. */
  waitMs: number;
}

/** Shared by the batches of one run. */
interface PlanCache {
  plans: Map<string, Plan>;
  releaseImpact: Map<string, ReleaseImpact>;
}

const LONGEST_WAIT_FACTOR = 3;

/**
 * Fills the outbox with every alert and digest that is due, and counts them. What a channel has been sent is
 * recorded in the same transaction, so a crash or a second replica neither loses nor repeats anything.
 */
export async function planDeliveries(store: Store, planning: Planning): Promise<number> {
  const { workspace, catalogs, now } = planning;
  if (catalogs.length === 0) return 0;
  const due = { workspace, now, projects: catalogs.map((catalog) => readinessOf(catalog, planning)) };
  const shared: PlanCache = { plans: new Map(), releaseImpact: new Map() };
  let planned = 0;
  await forChannels(store, await dueChannels(store.db, due), async (db, channels) => {
    const subscriptions = await dueSubscriptions(db, due, channels);
    planned += await planBatch(db, planning, subscriptions, shared);
  });
  const catalog = clusterCatalog(catalogs);
  if (catalog) planned += await planPlanPosts(store, { workspace, catalog, now });
  return planned;
}

/** One patch day's branches come hours apart, so a digest waits for quiet, but not for ever. */
function readinessOf({ project, revision, news }: Catalog, { now, waitMs }: Planning): Readiness {
  const releases = news.filter(({ type }) => type === "release");
  const isQuiet = waitMs === 0 || releases.every(({ foundAt }) => foundAt <= now - waitMs);
  const overdue = releases.findLast(({ foundAt }) => foundAt <= now - LONGEST_WAIT_FACTOR * waitMs);
  return { project: project.name, revision, waitsUnlessBefore: isQuiet ? undefined : (overdue?.id ?? 0) };
}

async function planBatch(
  db: Db,
  planning: Planning,
  due: StoredSubscription[],
  { plans, releaseImpact }: PlanCache,
): Promise<number> {
  if (due.length === 0) return 0;
  const { workspace, catalogs, now } = planning;
  const byChannel = groupBy(due, ({ channel }) => channel);
  const channels = [...byChannel.keys()];
  const furthestBehind = {
    sinceNews: Math.min(...due.map(({ sinceNews }) => sinceNews)),
    plannedNews: Math.min(...due.map(({ plannedNews }) => plannedNews)),
  };
  const keys = catalogs.flatMap((catalog) => dedupKeysFor(catalog, furthestBehind, now));
  const sent = await sentIn(db, workspace, channels, keys);
  const clusters = groupBy(await clustersIn(db, workspace, channels), ({ channel }) => channel);

  const impact = await impactsIn(db, planning, due, furthestBehind, releaseImpact);

  const outcomes = [...byChannel].map(([channel, subscriptions]) => {
    const state = {
      subscriptions,
      sent: sent.get(channel) ?? new Map(),
      clusters: clusters.get(channel) ?? [],
      used: subscriptions.some(({ mine }) => mine)
        ? unique((impact.get(channel)?.hits ?? []).flatMap(({ changes }) => changes))
        : [],
    };
    const plan = cached(plans, signatureOf(subscriptions, state), () => composeFor(catalogs, state, now));
    return { channel, sent: plan.sent, replies: plan.replies(impact.get(channel)) };
  });

  const postings = outcomes.flatMap(({ channel, replies }) => replies.map((reply) => ({ channel, reply })));
  await enqueue(db, workspace, postings, now);
  await saveSent(db, workspace, outcomes);
  await advance(db, planning, due);
  return postings.length;
}

/** What the clusters of the channels that follow deprecations use of the releases that are open to them. */
async function impactsIn(
  db: Db,
  { workspace, catalogs, now }: Planning,
  due: readonly StoredSubscription[],
  cursor: Cursor,
  known: PlanCache["releaseImpact"],
): Promise<Map<string, ChannelImpact>> {
  const watching = unique(due.filter(({ topic }) => topic === "deprecations").map(({ channel }) => channel));
  const catalog = clusterCatalog(catalogs);
  if (!catalog || watching.length === 0) return new Map();
  const versions = openReleases(catalog, cursor, now);
  const releaseImpact = cached(known, versions.join(), () => new ReleaseImpact(catalog, versions));
  return releaseImpact.affectedClusters(db, workspace, watching);
}

/** Channels with the same signature get the same messages, which are then composed once. */
function signatureOf(subscriptions: StoredSubscription[], { sent, clusters, used }: Channel): string {
  return JSON.stringify([
    subscriptions.map(({ id, channel, createdBy, dueAt, schedule, ...selection }) => selection),
    [...sent],
    clusters.map(({ name, version, provider, endOfLife }) => [name, version, provider, endOfLife]),
    used.map(({ id }) => id),
  ]);
}

async function advance(db: Db, { catalogs, now }: Planning, due: StoredSubscription[]): Promise<void> {
  for (const { project, revision, news } of catalogs) {
    const own = due.filter((subscription) => subscription.project === project.name);
    const plannedNews = (subscription: StoredSubscription) =>
      Math.max(subscription.plannedNews, news.at(-1)?.id ?? 0);
    for (const alike of groupBy(own, (it) => JSON.stringify([it.schedule, plannedNews(it)])).values()) {
      const [first] = alike;
      const ids = alike.map(({ id }) => id);
      const due_at = first.schedule ? nextDue(first.schedule, now) : null;
      await markPlanned(db, ids, { planned_revision: revision, planned_news: plannedNews(first), due_at });
    }
  }
}
