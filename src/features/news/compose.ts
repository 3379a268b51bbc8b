import type { Catalog } from "../../model/catalog.js";
import type { Cluster } from "../../model/cluster.js";
import { notesIn } from "../../model/mentions.js";
import { isKubernetes } from "../../model/minors.js";
import { type Change, isBreaking } from "../../model/note.js";
import { sigsFollowedBy } from "../../model/subscription.js";
import { releasesPhrase, versionsOf } from "../../reply/mentions.js";
import { type Reply, say } from "../../reply/reply.js";
import type { Told } from "../../store/told.js";
import { alertsReply } from "../alert/layout.js";
import { adviceOn } from "../alert/patch-advice.js";
import { noInventory, personalPart } from "../alert/personal.js";
import { draftAlerts, unlabelledAlerts } from "../alert/reply.js";
import type { Hit, Touched } from "../alert/stakes.js";
import { digestReply } from "../digest/reply.js";
import { Selector, type Served } from "./select.js";

export interface Channel {
  subscriptions: Served[];
  told: Told;
  clusters: Cluster[];
  /** The changes that touch its clusters, where a subscription wants only those. */
  used: Change[];
}

/** What all channels in one state are owed. */
export interface Plan {
  /** The alerts, opening with what one channel's clusters use, then one digest for all subscriptions. */
  replies(touched?: Touched): Reply[];
  /** The matters that these replies add to. */
  told: Told;
}

interface ProjectPlan {
  alerts(touched?: Touched): Reply[];
  digest?: Reply;
}

function planProject(catalog: Catalog, channel: Channel, selector: Selector, now: number): ProjectPlan {
  const own = channel.subscriptions.filter(({ project }) => project === catalog.project.name);
  const withTopic = (wanted: Served["topic"]) => own.filter(({ topic }) => topic === wanted);
  const hasClusters = isKubernetes(catalog);
  const clusters = hasClusters ? channel.clusters : [];

  // Alerts first: the digest then gives their changes one short line.
  const alert = selector.alerts(own, channel.used);
  const regressions = selector.regressions(withTopic("regressions"), hasClusters ? clusters : undefined);
  const selected = selector.digest(withTopic("digest"));
  const digest =
    selected.mentions.length > 0
      ? digestReply(catalog, { ...selected, sigs: sigsFollowedBy(withTopic("digest")) })
      : undefined;

  const advice = adviceOn(
    catalog,
    selector.patches(
      own.filter(({ mine }) => !mine),
      clusters,
    ),
    clusters,
  );
  const draft = draftAlerts(catalog, { ...alert, regressions, advice, clusters });
  const isAdviceAlone = draft.title === undefined && advice.length > 0;
  const general =
    draft.title !== undefined || (!digest && advice.some(({ isNews }) => isNews))
      ? [alertsReply(draft)]
      : alert.unlabelled.length > 0
        ? [unlabelledAlerts(catalog, alert.unlabelled)]
        : [];

  // What only a table says has no SIG, and no note to be counted as told: it is said when its release is new.
  const tabled = selector.fresh(withTopic("deprecations").filter(({ sig }) => sig === undefined));
  const mentioned = new Map(
    alert.mentions.filter(({ seen }) => !seen).map(({ change, notes }) => [change, versionsOf(notes)]),
  );
  const isNews = ({ version, changes }: Hit) =>
    changes.length === 0
      ? tabled.includes(version)
      : changes.some((change) => mentioned.get(change)?.includes(version));
  const unmatched = selector
    .fresh(own.filter(({ mine }) => mine))
    .filter((version) => notesIn(catalog, [version]).some(isBreaking));
  const withoutInventory =
    unmatched.length > 0 ? [...general, unmatchedNotice(catalog, unmatched, clusters)] : general;

  return {
    digest: digest && isAdviceAlone ? combined([alertsReply({ ...draft, footer: [] }), digest]) : digest,
    alerts(touched) {
      if (!touched || !hasClusters) return withoutInventory;
      const hits = touched.hits.filter(isNews);
      const hasDeprecations = alert.mentions.some(({ notes }) => notes.some(isBreaking));
      if (hits.length === 0 && !hasDeprecations) return general;
      return [alertsReply(draft, personalPart(catalog, { ...touched, hits }, clusters, now))];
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
    const plan = planProject(catalog, channel, selector, now);
    for (const [matter, items] of selector.updates) told.set(matter, items);
    return plan;
  });
  const digests = projects.flatMap(({ digest }) => digest ?? []);
  const digest = digests.length > 0 ? [combined(digests)] : [];
  return { replies: (touched) => [...projects.flatMap(({ alerts }) => alerts(touched)), ...digest], told };
}

function combined(replies: readonly Reply[]): Reply {
  const thread = replies.flatMap((reply) => reply.thread ?? []);
  return {
    summary: replies.map(({ summary }) => summary).join(" "),
    blocks: replies.flatMap(({ blocks }) => blocks),
    ...(thread.length > 0 && { thread }),
  };
}
