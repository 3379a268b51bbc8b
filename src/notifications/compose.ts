import type { Catalog } from "../model/catalog.js";
import type { Cluster } from "../model/cluster.js";
import { notesIn } from "../model/mentions.js";
import { type Change, isBreaking } from "../model/note.js";
import { sigsFollowedBy } from "../model/subscription.js";
import { releasesPhrase } from "../reply/mentions.js";
import { type Reply, say } from "../reply/reply.js";
import type { SentItems } from "../store/sent.js";
import type { AffectedUse, ChannelImpact } from "./alert/impact.js";
import { alertsReply } from "./alert/layout.js";
import { adviceOn, type PatchAdvice } from "./alert/patch-advice.js";
import { noInventory, personalPart } from "./alert/personal.js";
import { type Alerts, type Draft, draftAlerts, unlabelledAlerts } from "./alert/reply.js";
import { type Digest, digestReply } from "./digest.js";
import { type ActiveInterest, Selector } from "./select.js";

export interface Channel {
  subscriptions: ActiveInterest[];
  sent: SentItems;
  clusters: Cluster[];
  /** The changes that affect its clusters, where a subscription wants only those. */
  used: Change[];
}

/** The posts for all channels that are in the same state. */
export interface Plan {
  /** The alerts, opening with what one channel's clusters use, then one digest for all subscriptions. */
  replies(impact?: ChannelImpact): Reply[];
  /** The dedup keys that these replies add to. */
  sent: SentItems;
}

/** What a channel has not been sent of one project. */
interface Pending {
  clusters: readonly Cluster[];
  alerts: Alerts;
  digest: Digest;
  advice: PatchAdvice[];
  /** The new releases for which it also gets events that have no note. */
  tabled: string[];
  /** The new releases with deprecations, where it wants only those that it uses. */
  unmatched: string[];
}

function pendingFor(channel: Channel, catalog: Catalog, selector: Selector): Pending {
  const { name, runsOnClusters } = catalog.project;
  const own = channel.subscriptions.filter(({ project }) => project === name);
  const withTopic = (wanted: ActiveInterest["topic"]) => own.filter(({ topic }) => topic === wanted);
  const clusters = runsOnClusters ? channel.clusters : [];
  // Alerts first: the digest then gives their changes one short line.
  const alerts = selector.alerts(own, channel.used);
  const regressions = selector.regressions(withTopic("regressions"), runsOnClusters ? clusters : undefined);
  const digest = selector.digest(withTopic("digest"));
  const advised = own.filter(({ mine }) => !mine);
  return {
    clusters,
    alerts: { ...alerts, regressions, clusters },
    digest: { ...digest, sigs: sigsFollowedBy(withTopic("digest")) },
    advice: adviceOn(catalog, selector.patches(advised, clusters), clusters),
    // What only a table says has no SIG, and no note to record as sent, so it is posted when its release is new.
    tabled: selector.fresh(withTopic("deprecations").filter(({ sig }) => sig === undefined)),
    unmatched: selector
      .fresh(own.filter(({ mine }) => mine))
      .filter((version) => notesIn(catalog, [version]).some(isBreaking)),
  };
}

/** Patch advice that has no alert to go with opens the digest. */
function digestOf(catalog: Catalog, { digest, advice }: Pending, draft: Draft): Reply[] {
  if (digest.mentions.length === 0) return [];
  const reply = digestReply(catalog, digest);
  const hasAdviceAlone = draft.title === undefined && advice.length > 0;
  return [hasAdviceAlone ? combined([alertsReply({ ...draft, footer: [] }), reply]) : reply];
}

/** The alerts that need no inventory. */
function generalAlerts(catalog: Catalog, { alerts, digest, advice }: Pending, draft: Draft): Reply[] {
  const isAdviceDue = digest.mentions.length === 0 && advice.some(({ isNews }) => isNews);
  if (draft.title !== undefined || isAdviceDue) return [alertsReply(draft)];
  return alerts.unlabelled.length > 0 ? [unlabelledAlerts(catalog, alerts.unlabelled)] : [];
}

function isUnsent({ version, changes }: AffectedUse, { alerts, tabled }: Pending): boolean {
  if (changes.length === 0) return tabled.includes(version);
  return alerts.mentions.some(
    ({ change, notes, seen }) =>
      !seen && changes.includes(change) && notes.some((note) => note.version === version),
  );
}

function planProject(catalog: Catalog, pending: Pending, now: number) {
  const { clusters, alerts, advice, unmatched } = pending;
  const draft = draftAlerts(catalog, { ...alerts, advice });
  const general = generalAlerts(catalog, pending, draft);
  const withoutInventory =
    unmatched.length > 0 ? [...general, unmatchedNotice(catalog, unmatched, clusters)] : general;
  const hasDeprecations = alerts.mentions.some(({ notes }) => notes.some(isBreaking));
  return {
    digests: digestOf(catalog, pending, draft),
    alerts(impact?: ChannelImpact): Reply[] {
      if (!impact || !catalog.project.runsOnClusters) return withoutInventory;
      const hits = impact.hits.filter((hit) => isUnsent(hit, pending));
      if (hits.length === 0 && !hasDeprecations) return general;
      return [alertsReply(draft, personalPart(catalog, { ...impact, hits }, clusters, now))];
    },
  };
}

function unmatchedNotice(catalog: Catalog, versions: string[], clusters: readonly Cluster[]): Reply {
  return say(
    `${releasesPhrase(catalog, versions)}: \`deprecations ${versions.join(" ")}\` lists what is deprecated or removed. ${noInventory(clusters)}`,
  );
}

export function composeFor(catalogs: readonly Catalog[], channel: Channel, now: number): Plan {
  const sent = new Map<string, string[]>();
  const projects = catalogs.map((catalog) => {
    const selector = new Selector(catalog, channel.sent, now);
    const plan = planProject(catalog, pendingFor(channel, catalog, selector), now);
    for (const [key, items] of selector.updates) sent.set(key, items);
    return plan;
  });
  const digests = projects.flatMap(({ digests }) => digests);
  const digest = digests.length > 0 ? [combined(digests)] : [];
  return { replies: (impact) => [...projects.flatMap(({ alerts }) => alerts(impact)), ...digest], sent };
}

function combined(replies: readonly Reply[]): Reply {
  const thread = replies.flatMap((reply) => reply.thread ?? []);
  return {
    summary: replies.map(({ summary }) => summary).join(" "),
    blocks: replies.flatMap(({ blocks }) => blocks),
    ...(thread.length > 0 && { thread }),
  };
}
