import { groupBy } from "../../base/collections.js";
import { ageOf, howToTell, placesOf } from "../../features/cluster/wording.js";
import type { Catalog } from "../../model/catalog.js";
import type { Cluster } from "../../model/cluster.js";
import { subjectKey } from "../../model/subject.js";
import { releasesPhrase, versionsOf } from "../../reply/mentions.js";
import { type Block, bold, counted, footnote, joined, type Rich, rich, sentence } from "../../reply/reply.js";
import type { Personal } from "./layout.js";
import type { Hit, Touched } from "./stakes.js";

const MOST_CLUSTERS_NAMED = 3;

/** A line for each subject, with the clusters and objects that use it. What breaks is first. */
function hitLines(hits: readonly Hit[]): Rich[] {
  const ordered = hits.toSorted((a, b) => Number(b.breaks) - Number(a.breaks));
  return [
    ...groupBy(ordered, ({ uses: [{ subject, value }] }) => `${subjectKey(subject)} ${value}`).values(),
  ].map((alike) => {
    const clusters = [...groupBy(alike, ({ cluster }) => cluster).values()];
    const places = clusters
      .slice(0, MOST_CLUSTERS_NAMED)
      .map(([{ cluster, uses, count }]) => rich(bold(cluster), ": ", placesOf(uses.slice(0, 1), count)));
    const more = clusters.length - places.length;
    return rich(joined([...places, more > 0 && `${more} more clusters`], "; "), ": ", alike[0].sentence);
  });
}

/** What the match rests on, since silence about a cluster is no all-clear. */
function matchedAside({ hits, outlines }: Touched, clusters: readonly Cluster[], now: number): Block {
  const known = outlines
    .slice(0, MOST_CLUSTERS_NAMED)
    .map((outline) => `${outline.cluster} (${ageOf(outline, now)}${outline.partial ? ", in part" : ""})`);
  const others = outlines.length - known.length;
  const names = `${known.join(", ")}${others > 0 ? ` and ${others} more` : ""}`;
  const unknown = clusters.find(({ name }) => !outlines.some(({ cluster }) => cluster === name));
  return footnote(
    hits.length > 0
      ? `Matched with ${names}.`
      : `No deprecation or removal here names what is known to be used on ${names}.`,
    unknown && sentence(` ${unknown.name} has no inventory. ${howToTell(unknown.name)}`),
  );
}

export const noInventory = (clusters: readonly Cluster[]) =>
  `No cluster here has an inventory to match. ${clusters[0] ? "" : "Name one, as in `cluster prod 1.31.2`. "}${howToTell(clusters[0]?.name ?? "prod")}`;

export function personalPart(
  catalog: Catalog,
  touched: Touched,
  clusters: readonly Cluster[],
  now: number,
): Personal {
  const lines = hitLines(touched.hits);
  const releases = releasesPhrase(catalog, versionsOf(touched.hits));
  return {
    title: `${releases}: ${counted(lines.length, "thing")} used here ${lines.length === 1 ? "is" : "are"} affected`,
    lines,
    basis: matchedAside(touched, clusters, now),
  };
}
