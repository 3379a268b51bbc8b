import { groupBy } from "../base/collections.js";
import type { Catalog } from "../model/catalog.js";
import { daysUntil, endOfLifeOfCluster } from "../model/support.js";
import type { Reply } from "../reply/reply.js";
import { clustersIn } from "../store/clusters.js";
import { stalenessOf } from "../store/documents.js";
import { enqueue } from "../store/outbox.js";
import { saveSent, sentIn } from "../store/sent.js";
import type { Store } from "../store/store.js";
import { subscribedChannels } from "../store/subscriptions.js";
import { forChannels } from "./channels.js";
import { endOfLifeReminder, staleNotice } from "./notices.js";

interface ReminderRun {
  workspace: string;
  now: number;
}

/** The running bot's latest sync that has ended. */
export interface LastSync {
  startedAt: number;
  /** Why it did not run to its end. */
  failure?: string;
}

const REMINDER_DAYS = [7, 30, 90];

/** Posts one reply to each channel, about those of its reminders whose `id` it has not been sent. */
async function sendOnce<Reminder extends { channel: string; id: string }>(
  store: Store,
  { workspace, now }: ReminderRun,
  key: string,
  reminders: readonly Reminder[],
  render: (unsent: Reminder[]) => Reply,
): Promise<void> {
  const byChannel = groupBy(reminders, ({ channel }) => channel);
  await forChannels(store, [...byChannel.keys()], async (db, channels) => {
    const sent = await sentIn(db, workspace, channels, [key]);
    const updates = channels.flatMap((channel) => {
      const earlier = sent.get(channel)?.get(key) ?? [];
      const unsent = byChannel.get(channel)?.filter(({ id }) => !earlier.includes(id)) ?? [];
      const ids = [...earlier, ...unsent.map(({ id }) => id)];
      return unsent.length > 0 ? { channel, reply: render(unsent), told: new Map([[key, ids]]) } : [];
    });
    await enqueue(db, workspace, updates, now);
    await saveSent(db, workspace, updates);
  });
}

/** Reminds channels 90, 30 and 7 days before a cluster's end of life. After downtime only the nearest is sent. */
export async function planReminders(store: Store, catalog: Catalog, run: ReminderRun): Promise<void> {
  const ending = (await clustersIn(store.db, run.workspace)).flatMap((cluster) => {
    const date = endOfLifeOfCluster(catalog, cluster);
    const daysLeft = daysUntil(date ?? "", run.now);
    const stage = daysLeft >= 0 ? REMINDER_DAYS.find((days) => daysLeft <= days) : undefined;
    const id = `${cluster.name} ${date} ${stage}`;
    return date && stage ? { channel: cluster.channel, id, cluster, date, daysLeft } : [];
  });
  await sendOnce(store, run, "end-of-life", ending, endOfLifeReminder);
}

/** Silence must not read as "no deprecations", so subscribers get one notice for each outage that lasts a day. */
export async function planStaleNotices(
  store: Store,
  { project }: Pick<Catalog, "project">,
  run: ReminderRun,
  lastSync: LastSync = { startedAt: run.now },
): Promise<void> {
  // Notes that no sync has had a chance to renew, after downtime or on a slow schedule, are not an outage.
  const staleness = await stalenessOf(store.db, project.name, lastSync.startedAt);
  if (!staleness) return;
  const notice = staleNotice(project, { ...staleness, error: lastSync.failure ?? staleness.error });
  // Documents that failed together were last read moments apart, and may recover one by one.
  const id = new Date(staleness.since).toISOString().slice(0, 10);
  const channels = await subscribedChannels(store.db, run.workspace, project.name);
  const reminders = channels.map((channel) => ({ channel, id }));
  await sendOnce(store, run, `stale:${project.name}`, reminders, () => notice);
}
