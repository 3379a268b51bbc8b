import { groupBy } from "../../base/collections.js";
import { clusterNames } from "../../fleet/wording.js";
import { type Cluster, isStale, STALE_AFTER_DAYS } from "../../model/cluster.js";
import { ageOf, howToSendInventory } from "../../reply/inventory.js";
import { firstLines } from "../../reply/lists.js";
import { bold, footnote, list, paragraph, rich, sentence, stacked } from "../../reply/reply.js";
import { type Outline, outlinesIn } from "../../store/inventories.js";
import type { Answerer } from "../feature.js";
import { missingClusters } from "../fleet-question.js";

const MOST_LINES = 20;

function stateOf({ share }: Cluster, outline: Outline | undefined, now: number): string {
  if (!outline) return "no inventory, so it is not known";
  const age = ageOf(outline, now);
  if (outline.partial)
    return `${age}, but incomplete, so it closes nothing.${share ? "" : ` Not seen: ${outline.unseen[0] ?? "part of it."}`}`;
  return isStale(outline, now)
    ? `${age}, which is more than ${STALE_AFTER_DAYS} days, so it is not known`
    : age;
}

/** "When was prod last scanned?", "why is it not known?" and "we fixed that, why is it still listed?" */
export const answerInventories: Answerer = async (asked) => {
  const { question, channel, now } = asked;
  const missing = channel && missingClusters(asked);
  if (!channel || missing) return missing;
  const clusters = question.clusters.length > 0 ? question.clusters : asked.clusters;
  const all = await outlinesIn(channel.store.db, channel.place.workspace, [channel.place.channel]);
  const outlines = new Map(all.map((outline) => [outline.cluster, outline]));
  const lines = [...groupBy(clusters, (cluster) => stateOf(cluster, outlines.get(cluster.name), now))].map(
    ([state, alike]) => rich(bold(clusterNames(alike.map(({ name }) => name))), ": ", sentence(state)),
  );
  const isScanned = ({ name }: Cluster) => outlines.get(name)?.origin === "scan";
  const uploaded =
    clusters.find(({ name }) => !outlines.has(name)) ?? clusters.find((cluster) => !isScanned(cluster));
  const isOfBlocker = question.tokens.some(({ word }) =>
    /^(?:blockers?|still|mark|tick|close|fix(?:ed)?)$/.test(word),
  );
  const summary = isOfBlocker
    ? "A blocker is fixed when a complete scan or a newer inventory no longer has it, and cannot be closed by hand."
    : `The last inventory of ${clusters.length === 1 ? clusters[0]?.name : "each cluster"}:`;
  return {
    summary,
    blocks: stacked(
      paragraph(bold(summary)),
      list(firstLines(lines, MOST_LINES)),
      footnote(
        clusters.some(isScanned) && "Scans run by themselves, and see a change once it is deployed. ",
        uploaded &&
          sentence(`${uploaded.name} changes only with a new inventory. ${howToSendInventory(uploaded)}`),
      ),
    ),
    isComplete: true,
  };
};
