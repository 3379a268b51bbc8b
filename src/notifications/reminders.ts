import { groupBy } from "../base/collections.js";
import type { Catalog } from "../model/catalog.js";
import type { Cluster } from "../model/cluster.js";
import { daysUntil, endOfLifeOfCluster } from "../model/support.js";
import { minorOf } from "../model/versions.js";
import {
  bold,
  counted,
  footnote,
  heading,
  list,
  type Reply,
  rich,
  sentence,
  utcTime,
} from "../reply/reply.js";
import { clustersIn } from "../store/clusters.js";
import { stalenessOf } from "../store/documents.js";
import { enqueue } from "../store/outbox.js";
import { saveSent, sentIn } from "../store/sent.js";
import type { Store } from "../store/store.js";
import { subscribedChannels } from "../store/subscriptions.js";
import { forChannels } from "./channels.js";
import { outageReply } from "./job-failure.js";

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
      return unsent.length > 0 ? { channel, reply: render(unsent), sent: new Map([[key, ids]]) } : [];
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
  const notice = outageReply(
    `${project.title} release notes are stale: sigwatch could not read them since ${utcTime(staleness.since)}.`,
    "What was missed is posted once they can be read again.",
    rich(lastSync.failure ?? staleness.error, " ", sentence("`status` shows each source.")),
  );
  // Documents that failed together were last read moments apart, and may recover one by one.
  const id = new Date(staleness.since).toISOString().slice(0, 10);
  const channels = await subscribedChannels(store.db, run.workspace, project.name);
  const reminders = channels.map((channel) => ({ channel, id }));
  await sendOnce(store, run, `stale:${project.name}`, reminders, () => notice);
}

function endOfLifeReminder(ending: readonly { cluster: Cluster; date: string; daysLeft: number }[]): Reply {
  const groups = [...groupBy(ending, ({ cluster, date }) => `${date} ${minorOf(cluster.version)}`)]
    .sort()
    .map(([, group]) => group);
  const soonest = Math.min(...ending.map(({ daysLeft }) => daysLeft));
  const when = (days: number) => (days === 0 ? "today" : `in ${counted(days, "day")}`);
  const [first] = ending.map(({ cluster }) => cluster.name);
  const subject = ending.length === 1 ? `Cluster ${first} reaches` : `${ending.length} clusters reach`;
  const lines = groups.map((group) => {
    const [{ cluster, date, daysLeft }] = group;
    const names = bold(group.map(({ cluster }) => cluster.name).join(", "));
    return rich(names, ` on ${minorOf(cluster.version)}: support ends ${when(daysLeft)}, on ${date}.`);
  });
  return {
    summary: `${subject} end of life${groups.length > 1 ? ", the first" : ""} ${when(soonest)}.`,
    blocks: [
      heading("End of life is near"),
      list(lines),
      footnote(sentence(`\`upgrade ${first}\` lists what the next minor breaks.`)),
    ],
  };
}
