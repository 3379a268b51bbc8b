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

interface Moment {
  workspace: string;
  now: number;
}

/** The running bot's latest sync that has ended. */
export interface LastSync {
  startedAt: number;
  /** Why it did not run to its end. */
  failure?: string;
}

/** What holds for a channel now, and the reply about those of the items that it has not heard. */
interface Standing {
  items: string[];
  reply(unheard: string[]): Reply;
}

const REMINDER_DAYS = [7, 30, 90];

async function tellOnce(
  store: Store,
  { workspace, now }: Moment,
  matter: string,
  standings: ReadonlyMap<string, Standing>,
): Promise<void> {
  await forChannels(store, [...standings.keys()], async (db, channels) => {
    const told = await sentIn(db, workspace, channels, [matter]);
    const updates = channels.flatMap((channel) => {
      const { items, reply } = standings.get(channel) as Standing;
      const heard = told.get(channel)?.get(matter) ?? [];
      const unheard = items.filter((item) => !heard.includes(item));
      return unheard.length > 0
        ? { channel, reply: reply(unheard), told: new Map([[matter, [...heard, ...unheard]]]) }
        : [];
    });
    await enqueue(db, workspace, updates, now);
    await saveSent(db, workspace, updates);
  });
}

/** Reminds channels 90, 30 and 7 days before a cluster's end of life. After downtime only the nearest is sent. */
export async function planReminders(store: Store, catalog: Catalog, moment: Moment): Promise<void> {
  const ending = (await clustersIn(store.db, moment.workspace)).flatMap((cluster) => {
    const date = endOfLifeOfCluster(catalog, cluster);
    const daysLeft = daysUntil(date ?? "", moment.now);
    const stage = daysLeft >= 0 ? REMINDER_DAYS.find((days) => daysLeft <= days) : undefined;
    return date && stage ? { cluster, date, daysLeft, item: `${cluster.name} ${date} ${stage}` } : [];
  });
  const standings = [...groupBy(ending, ({ cluster }) => cluster.channel)].map(
    ([channel, own]): [string, Standing] => [
      channel,
      {
        items: own.map(({ item }) => item),
        reply: (unheard) => endOfLifeReminder(own.filter(({ item }) => unheard.includes(item))),
      },
    ],
  );
  await tellOnce(store, moment, "end-of-life", new Map(standings));
}

/** Silence must not read as "no deprecations", so subscribers hear once of each outage that lasts a day. */
export async function planStaleNotices(
  store: Store,
  { project }: Pick<Catalog, "project">,
  moment: Moment,
  lastSync: LastSync = { startedAt: moment.now },
): Promise<void> {
  // Notes that no sync has had a chance to renew, after downtime or on a slow schedule, are no outage.
  const staleness = await stalenessOf(store.db, project.name, lastSync.startedAt);
  if (!staleness) return;
  const notice = staleNotice(project, { ...staleness, error: lastSync.failure ?? staleness.error });
  // Documents that failed together were last read moments apart, and may recover one by one.
  const standing = { items: [new Date(staleness.since).toISOString().slice(0, 10)], reply: () => notice };
  const channels = await subscribedChannels(store.db, moment.workspace, project.name);
  await tellOnce(
    store,
    moment,
    `stale:${project.name}`,
    new Map(channels.map((channel) => [channel, standing])),
  );
}
