import { batchesOf } from "../base/batches.js";
import { type Subscription, WAITING_TOPICS } from "../model/subscription.js";
import type { Db, SubscriptionRow } from "./schema.js";

/** A subscription with its position in the news. */
export interface StoredSubscription extends Subscription {
  sinceNews: number;
  plannedNews: number;
  dueAt?: number;
}

function fromRow(row: SubscriptionRow): StoredSubscription {
  return {
    id: row.id,
    workspace: row.workspace,
    channel: row.channel,
    project: row.project,
    topic: row.topic,
    ...(row.topic === "feature" ? { feature: row.sig } : { sig: row.sig || undefined }),
    ...JSON.parse(row.filter),
    schedule: row.schedule ? JSON.parse(row.schedule) : undefined,
    createdBy: row.created_by,
    sinceNews: row.since_news,
    plannedNews: row.planned_news,
    dueAt: row.due_at ?? undefined,
  };
}

export async function subscriptionsIn(
  db: Db,
  workspace: string,
  channel?: string,
): Promise<StoredSubscription[]> {
  const rows = await db
    .selectFrom("subscriptions")
    .selectAll()
    .where((eb) => eb.and({ workspace, channel }))
    .orderBy("channel")
    .orderBy("project")
    .orderBy("topic")
    .orderBy("sig")
    .execute();
  return rows.map(fromRow);
}

export async function addSubscription(db: Db, subscription: StoredSubscription): Promise<void> {
  const { id, workspace, channel, project, topic, sig, feature } = subscription;
  const { kinds, minors, prereleases, mine, schedule } = subscription;
  await db
    .insertInto("subscriptions")
    .values({
      id,
      workspace,
      channel,
      project,
      topic,
      sig: feature ?? sig ?? "",
      filter: JSON.stringify({ kinds, minors, prereleases, mine }),
      schedule: schedule ? JSON.stringify(schedule) : null,
      created_by: subscription.createdBy,
      since_news: subscription.sinceNews,
      planned_news: subscription.plannedNews,
      planned_revision: 0,
      due_at: subscription.dueAt ?? null,
    })
    .execute();
}

export async function deleteSubscriptions(db: Db, ids: readonly string[]): Promise<void> {
  for (const batch of batchesOf(ids)) await db.deleteFrom("subscriptions").where("id", "in", batch).execute();
}

/** When a project's subscriptions have something to look through. */
export interface Readiness {
  project: string;
  revision: number;
  /** A digest "as releases appear" is ready if it has not been through this news id. Undefined: all are. */
  waitsUnlessBefore?: number;
}

type Due = { workspace: string; projects: readonly Readiness[]; now: number };

function dueQuery(db: Db, { workspace, projects, now }: Due) {
  return db
    .selectFrom("subscriptions")
    .where("workspace", "=", workspace)
    .where((eb) =>
      eb.or(
        projects.map(({ project, revision, waitsUnlessBefore }) => {
          // One overdue subscription takes the channel's others along, so that they share a digest.
          const overdue = eb
            .selectFrom("subscriptions as sibling")
            .select("sibling.id")
            .whereRef("sibling.workspace", "=", "subscriptions.workspace")
            .whereRef("sibling.channel", "=", "subscriptions.channel")
            .where("sibling.project", "=", project)
            .where("sibling.topic", "in", WAITING_TOPICS)
            .where("sibling.due_at", "is", null)
            .where("sibling.planned_news", "<", waitsUnlessBefore ?? 0);
          const ready =
            waitsUnlessBefore === undefined
              ? eb.lit(true)
              : eb("topic", "not in", WAITING_TOPICS).or(eb.exists(overdue));
          const behind = eb("due_at", "is", null).and("planned_revision", "<", revision).and(ready);
          const onSchedule = eb("due_at", "<=", now).and("planned_revision", "<=", revision);
          return eb("project", "=", project).and(eb.or([behind, onSchedule]));
        }),
      ),
    )
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom("pauses")
            .select("channel")
            .whereRef("pauses.workspace", "=", "subscriptions.workspace")
            .whereRef("pauses.channel", "=", "subscriptions.channel"),
        ),
      ),
    );
}

export async function dueChannels(db: Db, due: Due): Promise<string[]> {
  const rows = await dueQuery(db, due).select("channel").distinct().execute();
  return rows.map(({ channel }) => channel);
}

export async function dueSubscriptions(db: Db, due: Due, channels: string[]): Promise<StoredSubscription[]> {
  const rows = await dueQuery(db, due).selectAll().where("channel", "in", channels).orderBy("sig").execute();
  return rows.map(fromRow);
}

export async function markPlanned(
  db: Db,
  ids: readonly string[],
  values: Pick<SubscriptionRow, "planned_news" | "planned_revision" | "due_at">,
): Promise<void> {
  for (const batch of batchesOf(ids))
    await db.updateTable("subscriptions").set(values).where("id", "in", batch).execute();
}

export async function subscribedChannels(db: Db, workspace: string, project: string): Promise<string[]> {
  const rows = await db
    .selectFrom("subscriptions")
    .select("channel")
    .distinct()
    .where((eb) => eb.and({ workspace, project }))
    .execute();
  return rows.map(({ channel }) => channel);
}
