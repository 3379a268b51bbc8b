import { openAddonCves } from "../../assessment/addons/cves.js";
import { installedAddons } from "../../assessment/addons/installed.js";
import { addonTitle, cvesPhrase } from "../../assessment/addons/wording.js";
import { groupBy } from "../../base/collections.js";
import { shortList } from "../../base/text.js";
import { type Block, bold, paragraph } from "../../reply/reply.js";
import { addonUsesIn } from "../../store/addons.js";
import type { Asked } from "../feature.js";

const MOST_CLUSTERS_NAMED = 5;

/** A line for each release of an add-on that has open CVEs, in the clusters that the question is about. */
export async function addonCveBlocks({ question, catalog, clusters, channel }: Asked): Promise<Block[]> {
  if (!channel || question.versions.length > 0) return [];
  const { workspace, channel: here } = channel.place;
  const usesOf = await addonUsesIn(channel.store.db, workspace, [here]);
  const running = (question.cluster ? [question.cluster] : clusters).flatMap(({ name: cluster }) =>
    installedAddons(catalog, usesOf({ channel: here, name: cluster })).map((addon) => ({
      ...addon,
      cluster,
    })),
  );
  return [...groupBy(running, addonTitle)].flatMap(([title, alike]) => {
    const open = openAddonCves(catalog, alike[0].name, alike[0].version);
    const where = shortList(
      alike.map(({ cluster }) => cluster),
      MOST_CLUSTERS_NAMED,
    );
    return open.length > 0 ? paragraph(bold(title), ` on ${where} has `, cvesPhrase(open), ".") : [];
  });
}
