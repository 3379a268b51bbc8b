import { Info } from "luxon";
import type { Catalog } from "../../model/catalog.js";
import type { Cluster } from "../../model/cluster.js";
import { kindNoun } from "../../model/kinds.js";
import { sigTitle } from "../../model/sigs.js";
import { type Interest, type Schedule, WAITING_TOPICS } from "../../model/subscription.js";
import { noInventory } from "../../notifications/alert/personal.js";
import {
  bold,
  counted,
  footnote,
  list,
  paragraph,
  type Reply,
  rich,
  type Span,
  say,
  sentence,
  stacked,
} from "../../reply/reply.js";
import type { Response } from "../chat.js";
import { coverageOf } from "./features.js";

const ALERTS = {
  deprecations: "deprecations and removals",
  security: "security alerts",
  regressions: "regression fixes",
};

function when({ period, time, zone, weekday }: Schedule): string {
  const day = period === "weekly" ? ` on ${Info.weekdays("long", { locale: "en" })[weekday - 1]}s` : "";
  return `${period}${day} at ${time} ${zone}`;
}

/** `SIG Node digests`, `Kubernetes security alerts`. */
export function interestName(
  catalog: Catalog,
  { topic, sig, feature }: Pick<Interest, "topic" | "sig" | "feature">,
): string {
  if (topic === "feature") return `notes on ${feature}`;
  const { title, groupNoun, groupPrefix } = catalog.project;
  const subject = sig === undefined ? title : `${groupPrefix ? "" : `${title} `}${sigTitle(catalog, sig)}`;
  if (topic === "digest")
    return sig === undefined ? `${title} digests for all ${groupNoun}s` : `${subject} digests`;
  return `${subject} ${ALERTS[topic]}`;
}

/** `SIG Node digests, daily at 09:00 Europe/Berlin; only 1.33+`. */
export function describeInterest(catalog: Catalog, interest: Interest): string {
  const { topic, schedule, kinds, minors, prereleases, mine } = interest;
  const timing = schedule
    ? when(schedule)
    : WAITING_TOPICS.includes(topic)
      ? "as releases appear"
      : "as soon as found";
  return [
    `${topic === "feature" ? `Notes on ${interest.feature} and its changes of stage` : interestName(catalog, interest)}, ${timing}`,
    kinds.length > 0 && `only ${kinds.map((kind) => kindNoun([kind]).many).join(", ")}`,
    minors.length > 0 && `only ${minors.join(", ")}`,
    mine && "only what this channel's clusters use",
    topic === "regressions" &&
      minors.length === 0 &&
      catalog.project.runsOnClusters &&
      "for the minors that this channel runs",
    prereleases && "with pre-releases",
  ]
    .filter(Boolean)
    .join("; ");
}

function announcementOf(user: string, action: string, what: readonly string[]): Reply | undefined {
  if (what.length === 0) return undefined;
  const person: Span = { text: user, mention: { type: "user", id: user } };
  return {
    summary: `Someone ${action} ${what.join(" · ")}.`,
    blocks:
      what.length === 1
        ? [paragraph(person, ` ${action} ${what[0]}.`)]
        : [paragraph(person, ` ${action}:`), list(what.map((text) => rich(text)))],
  };
}

export interface Subscribed {
  user: string;
  interests: readonly Interest[];
  /** The interests that were not stored already. */
  changed: readonly Interest[];
  clusters: readonly Cluster[];
  hasInventory: boolean;
  digestWaitMinutes: number;
}

export function subscribedReply(catalog: Catalog, subscribed: Subscribed): Response {
  const { user, interests, changed, clusters, hasInventory, digestWaitMinutes } = subscribed;
  const opening = changed.length > 0 ? "Subscribed to" : "Already subscribed to";
  const describe = (interest: Interest) => describeInterest(catalog, interest);
  const digests = interests.filter(({ topic }) => topic === "digest");
  const needsCluster =
    catalog.project.runsOnClusters &&
    interests.some(({ topic, minors }) => topic === "regressions" && minors.length === 0);
  const noCluster =
    "This channel has no cluster yet, so no regression is sent. Name one, as in `cluster prod 1.31.2`.";
  const wait = `A digest waits until upstream has been quiet for ${counted(digestWaitMinutes, "minute")}, because the releases of one patch day come hours apart. `;
  return {
    summary: `${opening} ${interests.map((interest) => interestName(catalog, interest)).join(", ")}.`,
    blocks: stacked(
      paragraph(bold(`${opening}:`)),
      list(interests.map((interest) => rich(describe(interest)))),
      interests.flatMap(({ feature }) => (feature ? paragraph(coverageOf(catalog, feature)) : [])),
      !hasInventory && interests.some(({ mine }) => mine) && paragraph(sentence(noInventory(clusters))),
      needsCluster && clusters.length === 0 && paragraph(sentence(noCluster)),
      footnote(
        digestWaitMinutes > 0 &&
          interests.some(({ topic, schedule }) => WAITING_TOPICS.includes(topic) && !schedule) &&
          wait,
        "Earlier releases are not posted.",
        digests.length > 0 && sentence(" `digest` shows the latest one now."),
      ),
    ),
    announcement: announcementOf(user, "subscribed this channel to", changed.map(describe)),
  };
}

export const unsubscribedReply = (user: string, names: readonly string[]): Response => ({
  ...say(`Unsubscribed from ${names.join(", ")}.`),
  announcement: announcementOf(user, "unsubscribed this channel from", names),
});
