import { type AddonExposure, openAddonCves } from "../assessment/addons/cves.js";
import { addonsIn } from "../assessment/addons/installed.js";
import type { AddonSupport } from "../assessment/addons/support.js";
import { shippedAddonTable } from "../assessment/addons/table.js";
import { addonTitle, cvesPhrase, fitPhrase, moveAdvice, rangeLink } from "../assessment/addons/wording.js";
import { batchesOf } from "../base/batches.js";
import { groupBy, unique } from "../base/collections.js";
import { shortList } from "../base/text.js";
import type { AddonCve } from "../model/addon.js";
import type { Catalog } from "../model/catalog.js";
import { nextMinor } from "../model/minors.js";
import { daysUntil } from "../model/support.js";
import { minorOf } from "../model/versions.js";
import { firstLines } from "../reply/lists.js";
import {
  bold,
  cited,
  counted,
  footnote,
  link,
  list,
  paragraph,
  plainText,
  type Reply,
  type Rich,
  rich,
  sentence,
} from "../reply/reply.js";
import { addonUsesIn } from "../store/addons.js";
import { clustersIn } from "../store/clusters.js";
import { enqueue } from "../store/outbox.js";
import type { Db } from "../store/schema.js";
import { saveSent, sentIn } from "../store/sent.js";
import type { Store } from "../store/store.js";
import { subscribedChannels } from "../store/subscriptions.js";
import { forChannels } from "./channels.js";

const DEDUP_KEY = "addons";
const NOTICE_DAYS = 30;
const MOST_CLUSTERS_NAMED = 3;
const MOST_LINES = 40;

/** One release of an add-on, judged for the next minor of the clusters that run it. */
type Running = AddonSupport & { clusters: string[] };

/** Something to record for a channel. Without a text it is only remembered, so that a later change can be noticed. */
interface Item {
  ids: string[];
  text?: Rich;
}

type ItemsOf = (addon: Running, sent: ReadonlySet<string>, catalog: Catalog, now: number) => Item[];

const titleOf = (addon: Running) =>
  rich(bold(addonTitle(addon)), ` on ${shortList(addon.clusters, MOST_CLUSTERS_NAMED)}`);

function isOldNews({ id }: AddonCve): boolean {
  const { addonCves, readOn } = shippedAddonTable();
  return id < `CVE-${readOn.slice(0, 4)}` || addonCves.some((shipped) => shipped.id === id);
}

/** What was long known when a channel's add-on was first seen is in its reports, and is not posted. */
const newCves: ItemsOf = (addon, sent, catalog) => {
  const seen = `seen ${addon.name}`;
  const idsOf = (some: AddonExposure[]) => some.map(({ cve }) => cve.id);
  const open = openAddonCves(catalog, addon.name, addon.version).filter(({ cve }) => !sent.has(cve.id));
  const news = open.filter(({ cve }) => sent.has(seen) || !isOldNews(cve));
  const title = news.length === 1 && news[0]?.cve.title;
  const text = rich(
    titleOf(addon),
    " has ",
    cvesPhrase(news, "new"),
    ".",
    title && ` ${title.replace(/\.?$/, ".")}`,
  );
  return [{ ids: [seen, ...idsOf(open)], text: news.length > 0 ? text : undefined }];
};

const nearEndOfLife: ItemsOf = (addon, sent, _, now) => {
  const { name, version = "", endOfLife } = addon;
  const id = `end of life ${name} ${endOfLife?.isRetired ? "" : minorOf(version)}`;
  const days = daysUntil(endOfLife?.date ?? "", now);
  if (sent.has(id) || !(days >= 0 && days <= NOTICE_DAYS)) return [];
  const when = days === 0 ? "today" : `in ${counted(days, "day")}, on ${endOfLife?.date}`;
  return [
    {
      ids: [id],
      text: rich(titleOf(addon), " reaches its ", link("end of life", endOfLife?.url), ` ${when}.`),
    },
  ];
};

const gainedSupport: ItemsOf = (addon, sent) => {
  const { name, target, fit, range, moveTo } = addon;
  const [waiting, id] = [`waiting ${name} ${target}`, `supports ${name} ${target}`];
  const fitting = fit === "supported" ? range : fit === "too-old" && moveTo;
  if (!fitting) return range && !moveTo && fit !== "too-new" ? [{ ids: [waiting] }] : [];
  if (!sent.has(waiting) || sent.has(id)) return [];
  const source = cited(rangeLink(fitting));
  const text =
    fit === "supported"
      ? rich(titleOf(addon), " now ", fitPhrase(addon), source, ".")
      : rich(titleOf(addon), ` now has a release for Kubernetes ${target}`, source, ". ", moveAdvice(addon));
  return [{ ids: [id], text }];
};

function noticeOf(lines: Rich[]): Reply {
  const footer = footnote(sentence("Each is posted once; `cluster NAME addons` lists a cluster's add-ons."));
  const [only] = lines;
  if (only && lines.length === 1) return { summary: plainText(only), blocks: [paragraph(only), footer] };
  const summary = `${lines.length} changes concern add-ons that run here.`;
  return { summary, blocks: [paragraph(bold(summary)), list(firstLines(lines, MOST_LINES)), footer] };
}

/** For each channel that has something unrecorded: its new record, and the lines to post. */
async function updatesFor(
  db: Db,
  catalog: Catalog,
  workspace: string,
  channels: readonly string[],
  now: number,
) {
  const usesOf = await addonUsesIn(db, workspace, channels);
  const records = await sentIn(db, workspace, channels, [DEDUP_KEY]);
  return [...groupBy(await clustersIn(db, workspace, channels), ({ channel }) => channel)].flatMap(
    ([channel, clusters]) => {
      const all = clusters.flatMap((cluster) =>
        addonsIn({
          catalog,
          inventory: { uses: usesOf(cluster) },
          target: nextMinor(cluster.version),
          now,
        }).map((addon) => ({ ...addon, cluster: cluster.name })),
      );
      const running = [
        ...groupBy(all, ({ name, version, target }) => `${name} ${version} ${target}`).values(),
      ].map((alike) => ({ ...alike[0], clusters: alike.map(({ cluster }) => cluster) }));
      const sent = new Set(records.get(channel)?.get(DEDUP_KEY));
      const items = [newCves, gainedSupport, nearEndOfLife].flatMap((itemsOf) =>
        running.flatMap((addon) => itemsOf(addon, sent, catalog, now)),
      );
      const ids = unique([...sent, ...items.flatMap((item) => item.ids)]);
      const lines = items.flatMap(({ text }) => (text ? [text] : []));
      return ids.length > sent.size ? { channel, sent: new Map([[DEDUP_KEY, ids]]), lines } : [];
    },
  );
}

/** Tells subscribed channels when an add-on that they run gets a CVE, gains support for their next minor or nears its end. */
export async function planAddonNotices(
  store: Store,
  catalog: Catalog,
  { workspace, now }: { workspace: string; now: number },
): Promise<void> {
  const due: string[] = [];
  // Mostly nothing is due, which is found without the lock.
  for (const channels of batchesOf(await subscribedChannels(store.db, workspace, catalog.project.name)))
    for (const { channel } of await updatesFor(store.db, catalog, workspace, channels, now))
      due.push(channel);
  await forChannels(store, due, async (db, channels) => {
    const updates = await updatesFor(db, catalog, workspace, channels, now);
    const posts = updates.flatMap(({ channel, lines }) =>
      lines.length > 0 ? { channel, reply: noticeOf(lines) } : [],
    );
    await enqueue(db, workspace, posts, now);
    await saveSent(db, workspace, updates);
  });
}
