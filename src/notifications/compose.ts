import type { Catalog } from "../model/catalog.js";
import type { Cluster } from "../model/cluster.js";
import { notesIn } from "../model/mentions.js";
import { type Change, isBreaking } from "../model/note.js";
import type { Topic } from "../model/subscription.js";
import { releasesPhrase } from "../reply/mentions.js";
import { type Reply, say } from "../reply/reply.js";
import type { SentItems } from "../store/sent.js";
import type { AffectedUse, ChannelImpact } from "./alert/impact.js";
import { alertsReply } from "./alert/layout.js";
import { adviceOn } from "./alert/patch-advice.js";
import { noInventory, personalPart } from "./alert/personal.js";
import { draftAlerts, unlabelledAlerts } from "./alert/reply.js";
import { selectEvents } from "./alert/select-events.js";
import { digestReply } from "./digest.js";
import { featureReply, selectFeatures } from "./feature.js";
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
  /** The alerts, opening with what one channel's clusters use, then the followed features, then one digest for all subscriptions. */
  replies(impact?: ChannelImpact): Reply[];
  /** The dedup keys that these replies add to. */
  sent: SentItems;
}

function planProject(catalog: Catalog, channel: Channel, now: number) {
  const { name, runsOnClusters } = catalog.project;
  const selector = new Selector(catalog, channel.sent, now);
  const own = channel.subscriptions.filter(({ project }) => project === name);
  const withTopic = (wanted: Topic) => own.filter(({ topic }) => topic === wanted);
  const clusters = runsOnClusters ? channel.clusters : [];
  // Alerts first: the digest then gives their changes one short line.
  const alerts = selector.alerts(own, channel.used);
  const events = selectEvents(
    selector,
    withTopic("deprecations").filter(({ mine }) => !mine),
  );
  const regressions = selector.regressions(withTopic("regressions"), runsOnClusters ? clusters : undefined);
  const features = selectFeatures(selector, withTopic("feature"));
  const digest = selector.digest(withTopic("digest"));
  const advised = own.filter(({ mine, topic }) => !mine && topic !== "feature");
  const advice = adviceOn(catalog, selector.patches(advised, clusters), clusters);
  const draft = draftAlerts(catalog, { ...alerts, events, regressions, clusters, advice });

  const digests = digest.mentions.length > 0 ? [digestReply(catalog, digest)] : [];
  // Patch advice goes with an alert, or else opens the digest. Alone, it is posted only for a new reason.
  const hasAlert = draft.title !== undefined || (digests.length === 0 && advice.some(({ isNews }) => isNews));
  if (!hasAlert && advice.length > 0 && digests.length > 0)
    digests.unshift(alertsReply({ ...draft, footer: [] }));
  const general = hasAlert ? [alertsReply(draft)] : unlabelledAlerts(catalog, alerts.unlabelled);

  const unmatched = selector
    .fresh(own.filter(({ mine }) => mine))
    .filter((version) => notesIn(catalog, [version]).some(isBreaking));
  const unmatchedNotice = say(
    `${releasesPhrase(catalog, unmatched)}: \`deprecations ${unmatched.join(" ")}\` lists what is deprecated or removed. ${noInventory(clusters)}`,
  );
  // A finding that only a table gives has no SIG and no note, so it is posted when its release is new.
  const fresh = selector.fresh(withTopic("deprecations").filter(({ sig }) => sig === undefined));
  const isUnsent = ({ version, changes }: AffectedUse) =>
    changes.length === 0
      ? fresh.includes(version)
      : alerts.mentions.some(
          ({ change, notes, seen }) =>
            !seen && changes.includes(change) && notes.some((note) => note.version === version),
        );
  const hasDeprecations = events.length > 0 || alerts.mentions.some(({ notes }) => notes.some(isBreaking));
  return {
    digests,
    features: features.length > 0 ? [featureReply(catalog, features)] : [],
    sent: selector.updates,
    alerts(impact?: ChannelImpact): Reply[] {
      if (!impact || !runsOnClusters) return unmatched.length > 0 ? [...general, unmatchedNotice] : general;
      const hits = impact.hits.filter(isUnsent);
      if (hits.length === 0 && !hasDeprecations) return general;
      return [alertsReply(draft, personalPart(catalog, { ...impact, hits }, clusters, now))];
    },
  };
}

export function composeFor(catalogs: readonly Catalog[], channel: Channel, now: number): Plan {
  const projects = catalogs.map((catalog) => planProject(catalog, channel, now));
  const sent = new Map(projects.flatMap(({ sent }) => sent));
  const digests = projects.flatMap(({ digests }) => digests);
  const features = projects.flatMap(({ features }) => features);
  const digest = digests.length > 0 ? [combined(digests)] : [];
  return {
    replies: (impact) => [...projects.flatMap(({ alerts }) => alerts(impact)), ...features, ...digest],
    sent,
  };
}

function combined(replies: readonly Reply[]): Reply {
  const thread = replies.flatMap((reply) => reply.thread ?? []);
  return {
    summary: replies.map(({ summary }) => summary).join(" "),
    blocks: replies.flatMap(({ blocks }) => blocks),
    ...(thread.length > 0 && { thread }),
    listed: replies.flatMap(({ listed = [] }) => listed),
  };
}
