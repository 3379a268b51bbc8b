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
import { type Advice, adviceOn } from "./alert/patch-advice.js";
import { noInventory, personalPart } from "./alert/personal.js";
import { type Alerts, type Draft, draftAlerts, unlabelledAlerts } from "./alert/reply.js";
import { type Digest, digestReply } from "./digest.js";
import { Selector, type Served } from "./select.js";

export interface Channel {
  subscriptions: Served[];
  told: SentItems;
  clusters: Cluster[];
  /** The changes that touch its clusters, where a subscription wants only those. */
  used: Change[];
}

/** What all channels in one state are owed. */
export interface Plan {
  /** The alerts, opening with what one channel's clusters use, then one digest for all subscriptions. */
  replies(impact?: ChannelImpact): Reply[];
  /** The matters that these replies add to. */
  told: SentItems;
}

/** What a channel has yet to hear of one project. */
interface Owed {
  clusters: readonly Cluster[];
  alerts: Alerts;
  digest: Digest;
  advice: Advice[];
  /** The new releases of which it hears also what only a table says. */
  tabled: string[];
  /** The new releases with deprecations, where it wants only those that it uses. */
  unmatched: string[];
}

function owedTo(channel: Channel, catalog: Catalog, selector: Selector): Owed {
  const { name, runsOnClusters } = catalog.project;
  const own = channel.subscriptions.filter(({ project }) => project === name);
  const withTopic = (wanted: Served["topic"]) => own.filter(({ topic }) => topic === wanted);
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
    // What only a table says has no SIG, and no note to be counted as told: it is said when its release is new.
    tabled: selector.fresh(withTopic("deprecations").filter(({ sig }) => sig === undefined)),
    unmatched: selector
      .fresh(own.filter(({ mine }) => mine))
      .filter((version) => notesIn(catalog, [version]).some(isBreaking)),
  };
}

/** Patch advice that has no alert to go with opens the digest. */
function digestOf(catalog: Catalog, { digest, advice }: Owed, draft: Draft): Reply[] {
  if (digest.mentions.length === 0) return [];
  const reply = digestReply(catalog, digest);
  const hasAdviceAlone = draft.title === undefined && advice.length > 0;
  return [hasAdviceAlone ? combined([alertsReply({ ...draft, footer: [] }), reply]) : reply];
}

/** The alerts that need no inventory. */
function generalAlerts(catalog: Catalog, { alerts, digest, advice }: Owed, draft: Draft): Reply[] {
  const isAdviceDue = digest.mentions.length === 0 && advice.some(({ isNews }) => isNews);
  if (draft.title !== undefined || isAdviceDue) return [alertsReply(draft)];
  return alerts.unlabelled.length > 0 ? [unlabelledAlerts(catalog, alerts.unlabelled)] : [];
}

function isUnheard({ version, changes }: AffectedUse, { alerts, tabled }: Owed): boolean {
  if (changes.length === 0) return tabled.includes(version);
  return alerts.mentions.some(
    ({ change, notes, seen }) =>
      !seen && changes.includes(change) && notes.some((note) => note.version === version),
  );
}

function planProject(catalog: Catalog, owed: Owed, now: number) {
  const { clusters, alerts, advice, unmatched } = owed;
  const draft = draftAlerts(catalog, { ...alerts, advice });
  const general = generalAlerts(catalog, owed, draft);
  const withoutInventory =
    unmatched.length > 0 ? [...general, unmatchedNotice(catalog, unmatched, clusters)] : general;
  const hasDeprecations = alerts.mentions.some(({ notes }) => notes.some(isBreaking));
  return {
    digests: digestOf(catalog, owed, draft),
    alerts(impact?: ChannelImpact): Reply[] {
      if (!impact || !catalog.project.runsOnClusters) return withoutInventory;
      const hits = impact.hits.filter((hit) => isUnheard(hit, owed));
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
  const told = new Map<string, string[]>();
  const projects = catalogs.map((catalog) => {
    const selector = new Selector(catalog, channel.told, now);
    const plan = planProject(catalog, owedTo(channel, catalog, selector), now);
    for (const [matter, items] of selector.updates) told.set(matter, items);
    return plan;
  });
  const digests = projects.flatMap(({ digests }) => digests);
  const digest = digests.length > 0 ? [combined(digests)] : [];
  return { replies: (impact) => [...projects.flatMap(({ alerts }) => alerts(impact)), ...digest], told };
}

function combined(replies: readonly Reply[]): Reply {
  const thread = replies.flatMap((reply) => reply.thread ?? []);
  return {
    summary: replies.map(({ summary }) => summary).join(" "),
    blocks: replies.flatMap(({ blocks }) => blocks),
    ...(thread.length > 0 && { thread }),
  };
}
