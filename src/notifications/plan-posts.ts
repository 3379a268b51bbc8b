import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { unique } from "../base/collections.js";
import { DAY, HOUR, MINUTE } from "../base/time.js";
import { fixesIn } from "../fleet/blockers.js";
import { countsOf, isOnTarget, type PlannedFleet, plannedFleets, totalOf } from "../fleet/fleet.js";
import { combined } from "../fleet/reply.js";
import { unowned } from "../fleet/teams.js";
import { type FleetRun, updateProgress } from "../fleet/update.js";
import { isOnItsWay, type Plan } from "../model/plan.js";
import { daysUntil } from "../model/support.js";
import { minorOf } from "../model/versions.js";
import type { Reply } from "../reply/reply.js";
import { ownClustersIn } from "../store/clusters.js";
import { enqueue } from "../store/outbox.js";
import { pausesIn } from "../store/pauses.js";
import {
  claimPlan,
  deletePlan,
  duePlans,
  type PlanPosts,
  planPostsIn,
  plansBy,
  releasePlan,
  savePlanPosts,
} from "../store/plans.js";
import type { Db } from "../store/schema.js";
import { sharesBy } from "../store/shares.js";
import type { Store } from "../store/store.js";
import { ChannelFailures } from "./channels.js";
import { closingPost, ownerPost, teamPost } from "./plan-wording.js";

const WEEK = 7 * DAY;
const LEASE_MS = MINUTE;
/** The date is near at each of these days before it, and once more when it has passed. */
const REMINDER_DAYS = [14, 7, -1];

type PlanSnapshot = PlanPosts["plans"][string];

/** Changes when the channel has something new to hear. A team hears only of clusters in which it has had work. */
function snapshotOf(fleet: PlannedFleet, now: number): PlanSnapshot {
  const { plan, clusters, isOwn } = fleet;
  const { open, fixed } = countsOf(clusters);
  const stage = REMINDER_DAYS.filter((days) => plan.date && daysUntil(plan.date, now) <= days).length;
  const states = clusters.flatMap((state) => {
    const { name, version } = state.cluster;
    const counts = totalOf(state.namespaces);
    if (isOwn)
      return [[name, counts.open, counts.fixed, minorOf(version), !!state.unknown && !isOnTarget(state)]];
    return counts.open + counts.fixed > 0
      ? [[name, counts.open, counts.fixed, counts.open > 0 && isOnTarget(state)]]
      : [];
  });
  const signature = createHash("sha256")
    .update(JSON.stringify([plan.date, stage, states]))
    .digest("base64url");
  const rest = countsOf(isOwn ? unowned(fleet) : []);
  return { signature, open, fixed, unowned: rest.open + rest.fixed };
}

/** The first post of a plan goes out at once. After that a channel gets one a week at most, for all its plans. */
async function dueIn(db: Db, run: FleetRun, channel: string) {
  const { workspace, now } = run;
  const last = await planPostsIn(db, { workspace, channel });
  const due: { fleet: PlannedFleet; before?: PlanSnapshot; snapshot: PlanSnapshot }[] = [];
  const plans: PlanPosts["plans"] = {};
  for (const fleet of await plannedFleets(db, run, channel)) {
    const { plan, isOwn, clusters } = fleet;
    const [before, snapshot] = [last.plans[plan.id], snapshotOf(fleet, now)];
    if (before) plans[plan.id] = before;
    const isConcerned = isOwn || snapshot.open > 0 || (before?.open ?? 0) > 0;
    const isDue = !before || (before.signature !== snapshot.signature && now - last.postedAt >= WEEK);
    if (!isConcerned || !isDue || clusters.some(({ unknown }) => unknown === "not counted yet")) continue;
    plans[plan.id] = snapshot;
    due.push({ fleet, before, snapshot });
  }
  return { due, plans };
}

/** Reading a large fleet's findings takes too long for the lock, so a post is written first and checked under it. */
async function postTo(store: Store, run: FleetRun, channel: string): Promise<number> {
  const { workspace, now } = run;
  const { due, plans } = await dueIn(store.db, run, channel);
  const replies: Reply[] = [];
  for (const { fleet, before, snapshot } of due) {
    const listsUnowned = !before || snapshot.unowned > before.unowned;
    replies.push(
      fleet.isOwn
        ? ownerPost(fleet, run, before, listsUnowned ? await fixesIn(unowned(fleet)) : [])
        : teamPost(fleet, run, before, await fixesIn(fleet.clusters)),
    );
  }
  const [first, ...others] = replies;
  if (!first) return 0;
  return store.exclusively(async (db) => {
    // Another replica has posted it, or something has changed, which has made the plan due again.
    const current = await dueIn(db, run, channel);
    if (current.due.length !== due.length || !isDeepStrictEqual(current.plans, plans)) return 0;
    await enqueue(db, workspace, [{ channel, reply: combined([first, ...others]) }], now);
    await savePlanPosts(db, { workspace, channel }, { postedAt: now, plans });
    return 1;
  });
}

/** After a post that gives a plan's new date or clusters, so that the weekly one does not follow with nothing more. */
export async function recordAsTold(db: Db, run: FleetRun, { id, owner }: Plan): Promise<void> {
  const key = { workspace: run.workspace, channel: owner };
  const last = await planPostsIn(db, key);
  const fleet = (await plannedFleets(db, run, owner)).find(({ isOwn }) => isOwn);
  const [before, snapshot] = [last.plans[id], fleet && snapshotOf(fleet, run.now)];
  if (snapshot && before?.open === snapshot.open && before.fixed === snapshot.fixed)
    await savePlanPosts(db, key, { ...last, plans: { ...last.plans, [id]: snapshot } });
}

const teamsOf = async (db: Db, workspace: string, { owner }: Plan) =>
  unique((await sharesBy(db, workspace, owner)).map(({ team }) => team));

/**
 * Ends a plan, and tells its channel and each team that was last told of open blockers or has some now.
 * Without a `user`, every cluster has reached the target. Call within `exclusively`.
 */
export async function endPlan(db: Db, run: FleetRun, plan: Plan, user?: string): Promise<number> {
  const { workspace, now } = run;
  const postings = [];
  for (const channel of [plan.owner, ...(await teamsOf(db, workspace, plan))]) {
    const fleet = (await plannedFleets(db, run, channel)).find((it) => it.plan.id === plan.id);
    if (!fleet) continue;
    const snapshot = (await planPostsIn(db, { workspace, channel })).plans[plan.id];
    const isLeftOpen = !user && countsOf(fleet.clusters).open > 0;
    if (!fleet.isOwn && !snapshot?.open && !isLeftOpen) continue;
    const fixes = isLeftOpen ? await fixesIn(fleet.clusters) : [];
    postings.push({ channel, reply: closingPost(fleet, run, fixes, user) });
  }
  await enqueue(db, workspace, postings, now);
  await deletePlan(db, { workspace, channel: plan.owner });
  return postings.length;
}

/** Undefined while the plan goes on. */
async function endIfDone(db: Db, run: FleetRun, { id, owner }: Plan): Promise<number | undefined> {
  const [plan] = await plansBy(db, run.workspace, [owner]);
  if (plan?.id !== id) return 0;
  const clusters = await ownClustersIn(db, run.workspace, [owner]);
  return clusters.some((cluster) => isOnItsWay(plan, cluster)) ? undefined : endPlan(db, run, plan);
}

async function followPlan(store: Store, run: FleetRun, plan: Plan): Promise<number> {
  await updateProgress(store, run, plan);
  const closing = await store.exclusively((db) => endIfDone(db, run, plan));
  if (closing !== undefined) return closing;
  // A channel that refuses posts gets the state of the day when it takes them again, not every week's.
  const paused = new Set((await pausesIn(store.db, run.workspace)).map(({ channel }) => channel));
  const channels = [plan.owner, ...(await teamsOf(store.db, run.workspace, plan))];
  let posts = 0;
  const failures = new Map<string, unknown>();
  for (const channel of channels.filter((channel) => !paused.has(channel))) {
    await setImmediate();
    try {
      posts += await postTo(store, run, channel);
    } catch (error) {
      // Throws if the database itself is gone, which each channel would otherwise wait to find.
      await store.exclusively(async () => {});
      failures.set(channel, error);
    }
  }
  if (failures.size > 0) throw new ChannelFailures(failures);
  return posts;
}

/**
 * Counts new inventories towards the plans that are due, fills the outbox with their posts, and counts those. What a
 * channel was told is recorded with its post, so a crash or a second replica neither loses nor repeats one.
 */
export async function planPlanPosts(store: Store, run: FleetRun): Promise<number> {
  const { workspace, catalog, now } = run;
  const failures: unknown[] = [];
  let posts = 0;
  for (const due of await duePlans(store.db, workspace, now, catalog.revision)) {
    const until = now + LEASE_MS;
    if (!(await claimPlan(store.db, workspace, due, { revision: catalog.revision, until }))) continue;
    try {
      posts += await followPlan(store, run, due.plan);
      await releasePlan(store.db, workspace, due.plan, { until, dueAt: now + HOUR });
    } catch (error) {
      // It is tried again when its lease ends, and holds up no other plan.
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
  return posts;
}
