import type { Catalog } from "../../model/catalog.js";
import type { Cluster } from "../../model/cluster.js";
import { sigsFollowedBy } from "../../model/subscription.js";
import type { Reply } from "../../reply/reply.js";
import type { Told } from "../../store/told.js";
import { alertsReply, unlabelledAlerts } from "../alert/reply.js";
import { digestReply } from "../digest/reply.js";
import { Selector, type Served } from "./select.js";

export interface Channel {
  subscriptions: Served[];
  told: Told;
  clusters: Cluster[];
}

export interface Plan {
  replies: Reply[];
  /** The matters that these replies add to. */
  told: Told;
}

/** The messages that one channel is owed: its alerts, then one digest for all its subscriptions. */
export function composeFor(
  catalogs: readonly Catalog[],
  { subscriptions, told, clusters }: Channel,
  now: number,
): Plan {
  const alerts: Reply[] = [];
  const digests: Reply[] = [];
  const updates = new Map<string, string[]>();
  for (const catalog of catalogs) {
    const own = subscriptions.filter(({ project }) => project === catalog.project.name);
    const selector = new Selector(catalog, told, now);

    // Alerts first: the digest then gives their changes one short line.
    const alert = selector.alerts(own);
    if (alert.mentions.length + alert.cves.length > 0)
      alerts.push(alertsReply(catalog, { ...alert, clusters }));
    else if (alert.unlabelled.length > 0) alerts.push(unlabelledAlerts(catalog, alert.unlabelled));

    const digested = own.filter(({ topic }) => topic === "digest");
    const digest = selector.digest(digested);
    const sigs = sigsFollowedBy(digested);
    if (digest.mentions.length > 0) digests.push(digestReply(catalog, { ...digest, sigs }));

    for (const [matter, items] of selector.updates) updates.set(matter, items);
  }
  return { replies: digests.length > 0 ? [...alerts, combined(digests)] : alerts, told: updates };
}

function combined(replies: readonly Reply[]): Reply {
  const thread = replies.flatMap((reply) => reply.thread ?? []);
  return {
    summary: replies.map(({ summary }) => summary).join(" "),
    blocks: replies.flatMap(({ blocks }) => blocks),
    ...(thread.length > 0 && { thread }),
  };
}
