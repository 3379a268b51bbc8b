import { assess, upgradeOf } from "../../assessment/assess.js";
import { typeOf } from "../../assessment/finding.js";
import { findingLines } from "../../assessment/wording.js";
import { groupBy } from "../../base/collections.js";
import type { Cluster } from "../../model/cluster.js";
import { newestMinor } from "../../model/minors.js";
import { countOf, isSoftware } from "../../model/use.js";
import { minorOf } from "../../model/versions.js";
import { ageOf } from "../../reply/inventory.js";
import {
  type Block,
  bold,
  counted,
  footnote,
  list,
  paragraph,
  sentence,
  stacked,
} from "../../reply/reply.js";
import { inventoryOf } from "../../store/inventories.js";
import type { Answerer, Asked, Channel } from "../feature.js";

const MOST_CLUSTERS = 5;

async function nodeBlocks(
  { question, catalog, now }: Asked,
  channel: Channel,
  cluster: Cluster,
): Promise<Block[]> {
  const inventory = await inventoryOf(channel.store.db, { ...channel.place, cluster: cluster.name });
  const software =
    inventory?.uses.filter(({ subject, object }) => isSoftware(subject) && object?.kind === "Node") ?? [];
  const typed = question.versions.at(-1)?.version;
  const upgrade = { ...upgradeOf(cluster, typed ? minorOf(typed) : newestMinor(catalog)), now };
  const findings = inventory
    ? assess(catalog, inventory, upgrade).findings.filter((finding) => typeOf(finding) === "node")
    : [];
  if (!inventory || software.length + findings.length === 0) return [];
  const running = [...groupBy(software, ({ subject, value = "" }) => `${subject.name} ${value}`.trim())].map(
    ([name, uses]) => `${name} (${counted(countOf(uses), "node")})`,
  );
  return stacked(
    running.length > 0 &&
      paragraph(bold(`The nodes of ${cluster.name} run `), `${running.sort().join(", ")}.`),
    findings.length > 0
      ? list(findingLines(findings))
      : paragraph(`I know of nothing in their OS, kernel or runtime that stops an upgrade to ${upgrade.to}.`),
    footnote(`Looked at ${cluster.name} (${ageOf(inventory, now)}), for upgrades up to ${upgrade.to}.`),
  );
}

/** "What do our nodes run?", "would a budget block the drain?" */
export const answerNodes: Answerer = async (asked) => {
  const { question, clusters, channel } = asked;
  if (!channel) return undefined;
  const wanted = question.cluster ? [question.cluster] : clusters;
  const blocks = (
    await Promise.all(wanted.slice(0, MOST_CLUSTERS).map((cluster) => nodeBlocks(asked, channel, cluster)))
  ).flat();
  if (blocks.length === 0) {
    const remedy = wanted[0]?.share
      ? "Only the channel that shares a cluster sees its nodes."
      : "I have seen no nodes here. Send the output of `sigwatch inventory` or `kubectl get nodes -o yaml` after `cluster NAME add`.";
    return { blocks: [paragraph(bold("That is not known. "), sentence(remedy))] };
  }
  const partly =
    wanted.length > MOST_CLUSTERS &&
    footnote(`These are the first ${MOST_CLUSTERS} clusters of ${wanted.length}. Name one to see it.`);
  return { blocks: stacked(blocks, partly), isComplete: true };
};
