import { unique } from "../../base/collections.js";
import type { Catalog, News } from "../../model/catalog.js";
import { latestReleases } from "../../model/minors.js";
import { allowsMinor, type Interest } from "../../model/subscription.js";
import { composeFor } from "../../notifications/compose.js";
import { releasesPhrase } from "../../reply/mentions.js";
import { type Block, bold, footnote, paragraph } from "../../reply/reply.js";

/** The first messages that these interests would have been sent for the last release. */
export function previewOf(catalog: Catalog, interests: readonly Interest[], now: number): Block[] {
  // What these send depends on the channel's clusters.
  if (interests.some(({ mine, topic }) => mine || topic === "regressions")) return [];
  const minors = interests.some(({ minors }) => minors.length === 0)
    ? []
    : unique(interests.flatMap(({ minors }) => minors));
  const versions = latestReleases(catalog, (version) => allowsMinor(minors, version));
  if (versions.length === 0)
    return [footnote("No release of those minors is out yet, so there is nothing to preview.")];

  const news = versions.map((subject, at): News => ({ id: at + 1, type: "release", subject, foundAt: now }));
  const subscriptions = interests.map((interest) => ({ ...interest, sinceNews: 0, plannedNews: 0 }));
  const channel = { subscriptions, sent: new Map(), clusters: [], used: [] };
  const replies = composeFor([{ ...catalog, news }], channel, now).replies();
  const release = releasesPhrase(catalog, versions);
  if (replies.length === 0) return [paragraph(bold("Preview: "), `${release} would have sent nothing.`)];
  return [
    paragraph(bold("Preview: "), `${release} would have sent this. Threads are not shown.`),
    ...replies.flatMap(({ blocks }) => blocks),
  ];
}
