import { unique } from "../base/collections.js";
import type { Plan } from "../model/plan.js";
import type { Db, Tables } from "./schema.js";
import { upsert } from "./upsert.js";

interface ChannelKey {
  workspace: string;
  channel: string;
}

const planOf = (row: Tables["plans"]): Plan => ({
  id: row.id,
  owner: row.channel,
  target: row.target,
  date: row.date ?? undefined,
  clusters: row.clusters ? JSON.parse(row.clusters) : undefined,
  createdBy: row.created_by,
  createdAt: row.created_at,
});

/** The plans that these channels have set. */
export async function plansBy(db: Db, workspace: string, owners: readonly string[]): Promise<Plan[]> {
  if (owners.length === 0) return [];
  const rows = await db
    .selectFrom("plans")
    .selectAll()
    .where("workspace", "=", workspace)
    .where("channel", "in", unique(owners))
    .orderBy("created_at")
    .execute();
  return rows.map(planOf);
}

/** Call within `exclusively`. */
export async function savePlan(db: Db, workspace: string, plan: Plan): Promise<void> {
  const values = {
    id: plan.id,
    target: plan.target,
    date: plan.date ?? null,
    clusters: plan.clusters ? JSON.stringify(plan.clusters) : null,
    created_by: plan.createdBy,
    created_at: plan.createdAt,
    due_at: 0,
    revision: 0,
  };
  await upsert(db, "plans", ["workspace", "channel"], [{ workspace, channel: plan.owner, ...values }]);
}

/** With its progress. Call within `exclusively`. */
export async function deletePlan(db: Db, { workspace, channel }: ChannelKey): Promise<void> {
  for (const table of ["plans", "plan_clusters", "plan_namespaces"] as const) {
    await db
      .deleteFrom(table)
      .where((eb) => eb.and({ workspace, channel }))
      .execute();
  }
}

/** Has the channel's plan looked at soon. Call in the transaction that changes its clusters or shares. */
export async function markPlanDue(db: Db, { workspace, channel }: ChannelKey): Promise<void> {
  await db
    .updateTable("plans")
    .set({ due_at: 0 })
    .where((eb) => eb.and({ workspace, channel }))
    .execute();
}

export interface DuePlan {
  plan: Plan;
  dueAt: number;
  revision: number;
}

/** The plans that are due, or were last looked at with an older catalog. */
export async function duePlans(db: Db, workspace: string, now: number, revision: number): Promise<DuePlan[]> {
  const rows = await db
    .selectFrom("plans")
    .selectAll()
    .where("workspace", "=", workspace)
    .where((eb) => eb.or([eb("due_at", "<=", now), eb("revision", "<", revision)]))
    .execute();
  return rows.map((row) => ({ plan: planOf(row), dueAt: row.due_at, revision: row.revision }));
}

/** Leases a plan. It is one statement, so of several replicas one alone gets it. */
export async function claimPlan(
  db: Db,
  workspace: string,
  { plan, dueAt, revision }: DuePlan,
  lease: { revision: number; until: number },
): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable("plans")
    .set({ due_at: lease.until, revision: Math.max(revision, lease.revision) })
    .where((eb) => eb.and({ workspace, id: plan.id, due_at: dueAt, revision }))
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}

/** Sets when the plan is next looked at, unless something has made it due since it was leased. */
export async function releasePlan(
  db: Db,
  workspace: string,
  { id }: Plan,
  { until, dueAt }: { until: number; dueAt: number },
): Promise<void> {
  await db
    .updateTable("plans")
    .set({ due_at: dueAt })
    .where((eb) => eb.and({ workspace, id, due_at: until }))
    .execute();
}

/** What a channel was last told of each plan, by the plan's id. It holds no names. */
export interface PlanPosts {
  postedAt: number;
  /** `unowned` counts what has ever been open with no team, so it grows with each new blocker of that kind. */
  plans: Record<string, { signature: string; open: number; fixed: number; unowned: number }>;
}

export async function planPostsIn(db: Db, { workspace, channel }: ChannelKey): Promise<PlanPosts> {
  const row = await db
    .selectFrom("plan_posts")
    .selectAll()
    .where((eb) => eb.and({ workspace, channel }))
    .executeTakeFirst();
  return { postedAt: row?.posted_at ?? 0, plans: row ? JSON.parse(row.plans) : {} };
}

export async function savePlanPosts(db: Db, { workspace, channel }: ChannelKey, posts: PlanPosts) {
  const values = { posted_at: posts.postedAt, plans: JSON.stringify(posts.plans) };
  await upsert(db, "plan_posts", ["workspace", "channel"], [{ workspace, channel, ...values }]);
}

/** Drops the records, older than `before`, of plans that have all ended. */
export async function prunePlanPosts(db: Db, before: number): Promise<void> {
  const running = new Set((await db.selectFrom("plans").select("id").execute()).map(({ id }) => id));
  const rows = await db.selectFrom("plan_posts").selectAll().where("posted_at", "<", before).execute();
  for (const { workspace, channel, plans } of rows) {
    if (Object.keys(JSON.parse(plans)).some((id) => running.has(id))) continue;
    await db
      .deleteFrom("plan_posts")
      .where((eb) => eb.and({ workspace, channel }))
      .execute();
  }
}
