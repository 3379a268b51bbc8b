import { placesOf } from "../../assessment/wording.js";
import { groupBy } from "../../base/collections.js";
import { shortList } from "../../base/text.js";
import type { Catalog } from "../../model/catalog.js";
import type { Cluster } from "../../model/cluster.js";
import { subjectKey } from "../../model/subject.js";
import { ageOf, howToSendInventory } from "../../reply/inventory.js";
import { inlineList } from "../../reply/lists.js";
import { releasesPhrase, versionsOf } from "../../reply/mentions.js";
import { type Block, bold, counted, footnote, type Rich, rich, sentence } from "../../reply/reply.js";
import type { AffectedUse, ChannelImpact } from "./impact.js";
import type { Personal } from "./layout.js";

const MOST_CLUSTERS_NAMED = 3;

/** A line for each subject, with the clusters and objects that use it. What breaks is first. */
function hitLines(hits: readonly AffectedUse[]): Rich[] {
  const ordered = hits.toSorted((a, b) => Number(b.breaks) - Number(a.breaks));
  return [
    ...groupBy(ordered, ({ uses: [{ subject, value }] }) => `${subjectKey(subject)} ${value}`).values(),
  ].map((alike) => {
    const clusters = [...groupBy(alike, ({ cluster }) => cluster).values()];
    const places = clusters.map(([{ cluster, uses, count }]) =>
      rich(bold(cluster), ": ", placesOf(uses.slice(0, 1), count)),
    );
    return rich(inlineList(places, MOST_CLUSTERS_NAMED), ": ", alike[0].sentence);
  });
}

/** Which inventories were matched, since silence about a cluster is not an all-clear. */
function basisFootnote({ hits, outlines }: ChannelImpact, clusters: readonly Cluster[], now: number): Block {
  const names = shortList(
    outlines.map(
      (outline) => `${outline.cluster} (${ageOf(outline, now)}${outline.partial ? ", in part" : ""})`,
    ),
    MOST_CLUSTERS_NAMED,
  );
  const unknown = clusters.find(({ name }) => !outlines.some(({ cluster }) => cluster === name));
  return footnote(
    hits.length > 0
      ? `Matched with ${names}.`
      : `No deprecation or removal here names what is known to be used on ${names}.`,
    unknown && sentence(` ${unknown.name} has no inventory. ${howToSendInventory(unknown)}`),
  );
}

export const noInventory = (clusters: readonly Cluster[]) =>
  `No cluster here has an inventory to match. ${clusters[0] ? "" : "Name one, as in `cluster prod 1.31.2`. "}${howToSendInventory(clusters[0] ?? { name: "prod" })}`;

export function personalPart(
  catalog: Catalog,
  impact: ChannelImpact,
  clusters: readonly Cluster[],
  now: number,
): Personal {
  const lines = hitLines(impact.hits);
  const releases = releasesPhrase(catalog, versionsOf(impact.hits));
  return {
    title: `${releases}: ${counted(lines.length, "thing")} used here ${lines.length === 1 ? "is" : "are"} affected`,
    lines,
    basis: basisFootnote(impact, clusters, now),
  };
}
