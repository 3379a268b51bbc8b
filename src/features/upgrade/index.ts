import { InputError } from "../../base/errors.js";
import type { Catalog } from "../../model/catalog.js";
import type { Cluster } from "../../model/cluster.js";
import { newestReleases } from "../../model/minors.js";
import { splitProject } from "../../question/project.js";
import { endsAsked, readUpgrade, type Upgrade } from "../../question/upgrade.js";
import { ageOf } from "../../reply/inventory.js";
import { paragraph, type Reply, say, sentence, stacked } from "../../reply/reply.js";
import { inventoryOf } from "../../store/inventories.js";
import { report } from "../commands.js";
import { catalogFor, clustersOf } from "../context.js";
import type { Answerer, Asked, Feature } from "../feature.js";
import { answerForTeam } from "../fleet-question.js";
import { upgradeSummary } from "./checklist.js";
import { runbookReply } from "./reply.js";
import { upgradeReport } from "./report.js";
import { routeOf } from "./route.js";
import { runbookOf } from "./runbook.js";
import { skipAnswer } from "./skipping.js";

function usage(catalog: Catalog, clusters: readonly Cluster[]): Reply {
  const [from = "1.28", to = "1.29"] = [...newestReleases(catalog).keys()].slice(-2);
  if (!catalog.project.runsOnClusters)
    return say(`Give two versions, as in \`upgrade ${catalog.project.name} ${from} ${to}\`.`);
  const names = clusters.map(({ name }) => `\`${name}\``).join(", ");
  const named = names
    ? `name one of this channel's clusters: ${names}`
    : `say what this channel runs with \`cluster prod ${from}\` and then ask \`upgrade prod\``;
  return say(`Give two versions, as in \`upgrade ${from} ${to}\`, or ${named}.`);
}

async function replyTo(
  catalog: Catalog,
  { from, to, sigs = [], cluster, provider = cluster?.provider, isWhole }: Upgrade,
  { now, channel }: Pick<Asked, "now" | "channel">,
): Promise<Reply> {
  const route = routeOf(catalog, from, to);
  const stored =
    cluster && channel && (await inventoryOf(channel.store.db, { ...channel.place, cluster: cluster.name }));
  const setup = { cluster, provider, inventory: stored && { ...stored, age: ageOf(stored, now) } };
  const found = upgradeReport(catalog, route, sigs, setup);
  if (!catalog.project.runsOnClusters) return upgradeSummary(catalog, found);
  const runbook = runbookOf(catalog, found, setup);
  if (isWhole) return runbookReply(catalog, runbook, { now });
  const command = ["upgrade", cluster?.name, found.from, found.to, provider, ...sigs, "all"]
    .filter(Boolean)
    .join(" ");
  const reply = runbookReply(catalog, runbook, { now, wayToAll: `\`${command}\` lists everything.` });
  return {
    ...reply,
    blocks: [...reply.blocks, { type: "actions", actions: [{ label: "List everything", command }] }],
  };
}

/** "What breaks going from 1.28 to 1.30?" */
const answerUpgrade: Answerer = async (asked) => {
  const ofTeam = await answerForTeam(asked);
  if (ofTeam) return ofTeam;
  const { question, catalog, clusters } = asked;
  const ends = endsAsked(catalog, question, clusters);
  if (!ends) {
    const answer = skipAnswer(catalog, question);
    return answer && { blocks: [answer], isComplete: true };
  }
  try {
    const reply = await replyTo(catalog, { ...ends, provider: question.provider }, asked);
    const blocks = stacked(skipAnswer(catalog, question, ends), reply.blocks);
    return { ...reply, blocks, verdict: { type: "upgrade", from: ends.from, to: ends.to }, isComplete: true };
  } catch (error) {
    if (error instanceof InputError)
      return { blocks: [paragraph(sentence(error.message))], isComplete: true };
    throw error;
  }
};

export const upgrade: Feature = {
  commands: {
    upgrade: report(async (context, request, words) => {
      const { project, rest } = splitProject(context.projects, words);
      const clusters = project.runsOnClusters ? await clustersOf(context, request) : [];
      const catalog = await catalogFor(context, project);
      const asked = readUpgrade(catalog, rest, clusters);
      if (asked === "unclear") return usage(catalog, clusters);
      const channel = { store: context.store, place: request.place };
      return asked && replyTo(catalog, asked, { now: context.clock(), channel });
    }),
  },
  answers: { upgrade: answerUpgrade },
};
