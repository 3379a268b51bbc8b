import { installedAddons } from "../../assessment/addons/installed.js";
import { addonTitle } from "../../assessment/addons/wording.js";
import { groupBy } from "../../base/collections.js";
import { shortList } from "../../base/text.js";
import type { Cluster } from "../../model/cluster.js";
import { ageOf, howToSendInventory, visiblePart } from "../../reply/inventory.js";
import { type Block, bold, footnote, type Rich, rich, sentence } from "../../reply/reply.js";
import { addonUsesIn } from "../../store/addons.js";
import { outlinesIn } from "../../store/inventories.js";
import type { Asked } from "../feature.js";

const MOST_CLUSTERS_NAMED = 5;

/** A release of an add-on, with the clusters that run it. It has none if the question gave its version. */
export interface Release {
  name: string;
  version?: string;
  clusters: Cluster[];
}

export interface Releases {
  releases: Release[];
  /** The clusters that were looked at and have an inventory. */
  seen: string[];
  /** What the answer rests on, and which clusters it leaves out. */
  basis: Block[];
}

export const clusterNames = (names: readonly string[]) => shortList(names, MOST_CLUSTERS_NAMED);

export const titleOf = (release: Release): Rich =>
  rich(
    bold(addonTitle(release)),
    release.clusters.length > 0 && ` on ${clusterNames(release.clusters.map(({ name }) => name))}`,
  );

/** The release that a question names, or else those that the channel's clusters run. */
export async function releasesAskedAbout(
  { question, catalog, clusters, channel, now }: Asked,
  name: string,
): Promise<Releases> {
  const version = question.addon?.version;
  if (version) return { releases: [{ name, version, clusters: [] }], seen: [], basis: [] };
  const asked = question.cluster ? [question.cluster] : clusters;
  if (!channel || asked.length === 0) return { releases: [], seen: [], basis: [] };
  const { workspace, channel: here } = channel.place;
  const usesOf = await addonUsesIn(channel.store.db, workspace, [here]);
  const outlines = (await outlinesIn(channel.store.db, workspace, [here])).filter(({ cluster }) =>
    asked.some(({ name }) => name === cluster),
  );
  const running = asked.flatMap((cluster) =>
    installedAddons(catalog, usesOf({ channel: here, name: cluster.name }))
      .filter((addon) => addon.name === name)
      .map(({ version }) => ({ version, cluster })),
  );
  const seen = outlines.map(({ cluster }) => cluster);
  const unseen = asked.filter(({ name }) => !seen.includes(name));
  const ages = outlines.map(
    (outline) => `${outline.cluster} (${ageOf(outline, now)}${outline.partial ? ", in part" : ""})`,
  );
  return {
    releases: [...groupBy(running, ({ version }) => version).values()].map((alike) => ({
      name,
      version: alike[0].version,
      clusters: alike.map(({ cluster }) => cluster),
    })),
    seen: asked.filter(({ name }) => seen.includes(name)).map(visiblePart),
    basis: [
      footnote(
        seen.length > 0 && `Looked at ${clusterNames(ages)}. `,
        unseen[0] &&
          sentence(
            `I have no inventory of ${clusterNames(unseen.map(({ name }) => name))}. ${howToSendInventory(unseen[0])}`,
          ),
      ),
    ],
  };
}
