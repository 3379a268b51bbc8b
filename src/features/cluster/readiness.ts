import { type Assessment, assess, upgradeOf } from "../../assessment/assess.js";
import { coverageCaveat } from "../../assessment/coverage.js";
import { isBlocker, mayBreak } from "../../assessment/finding.js";
import {
  addonSummary,
  blockerSummary,
  bySubject,
  findingBlocks,
  findingLines,
  problemSentences,
} from "../../assessment/wording.js";
import type { Catalog } from "../../model/catalog.js";
import type { Cluster } from "../../model/cluster.js";
import { compareMinors, nextMinor } from "../../model/minors.js";
import { countOf } from "../../model/use.js";
import { minorOf } from "../../model/versions.js";
import { ageOf, howToSendInventory, unseenBlocks, versionOf } from "../../reply/inventory.js";
import {
  bold,
  counted,
  footnote,
  list,
  paragraph,
  rich,
  section,
  sentence,
  stacked,
} from "../../reply/reply.js";
import { inventoryOf, type StoredInventory } from "../../store/inventories.js";
import type { Answerer, Lead } from "../feature.js";

const MOST_CLUSTERS = 20;
const MOST_PROBLEMS = 3;

function headlineOf(name: string, { verdict, target, findings }: Assessment): string {
  const risks = bySubject(findings.filter(mayBreak)).length;
  if (verdict === "clear")
    return risks > 0
      ? `${name} has no known blocker for ${target}, and ${counted(risks, "risk")}.`
      : `Nothing that ${name} is known to use breaks in ${target}.`;
  if (verdict === "unjudged") return `Whether ${name} is ready for ${target} is not known.`;
  const blockers = findings.filter(isBlocker);
  const places = countOf(blockers.map(({ use }) => use));
  return `${name} is not ready for ${target}: ${counted(bySubject(blockers).length, "blocker")} in ${counted(places, "place")}.`;
}

/** The verdict on one cluster, what it rests on, and what it could not see. */
export function readinessOf(
  catalog: Catalog,
  cluster: Cluster,
  inventory: StoredInventory,
  target: string,
  now: number,
): Lead {
  const result = assess(catalog, inventory, upgradeOf(cluster, target));
  const { findings, problems, warnings } = result;
  const { lead, thread } = findingBlocks(findings.filter(mayBreak));
  const deprecated = findings.filter((finding) => !mayBreak(finding));
  const addons = addonSummary(result);
  const summary = headlineOf(cluster.name, result) + coverageCaveat(result.coverage, target);
  // What was not seen qualifies an all-clear, and is a footnote to a list of blockers.
  const isBlocked = result.verdict === "removed";
  const rest = stacked(
    thread,
    isBlocked && unseenBlocks(inventory),
    section(`Deprecated, and still working in ${target}`, findingLines(deprecated)),
  );
  return {
    summary,
    blocks: [
      paragraph(
        bold(summary),
        ...problemSentences(problems, MOST_PROBLEMS).map((problem) => rich(" ", problem)),
      ),
      ...lead,
      footnote(
        `${cluster.name} runs ${versionOf(cluster)}; ${counted(inventory.objects, "object")}, ${ageOf(inventory, now)}. `,
        addons && `${addons} `,
        deprecated.length > 0 &&
          `It also uses ${counted(bySubject(deprecated).length, "thing")} that ${target} deprecates. `,
        sentence(
          `Changes of behaviour are not checked here: \`upgrade ${cluster.name} ${target}\` has the whole plan.`,
        ),
        ...warnings.map((warning) => rich(" ", sentence(warning))),
      ),
      ...(isBlocked ? [] : unseenBlocks(inventory)),
    ],
    thread: rest.length > 0 ? rest : undefined,
    isComplete: true,
  };
}

const shortAnswer = (headline: string, remedy: string): Lead => ({
  summary: headline,
  blocks: [paragraph(bold(headline), " ", sentence(remedy))],
  isComplete: true,
});

/** "Is prod ready for 1.32?" Without a version, for its next minor; without a name, each of the channel's. */
export const answerReadiness: Answerer = async ({ question, catalog, clusters, channel, now }) => {
  const [asked] = question.versions;
  if (!channel) return undefined;
  if (clusters.length === 0) {
    return shortAnswer(
      "That is not known: this channel has no clusters.",
      `Name one, as in \`cluster prod 1.29.4\`. ${howToSendInventory("prod")}`,
    );
  }
  const targetOf = ({ version }: Cluster) => (asked ? minorOf(asked.version) : nextMinor(version));
  const inventoryFor = ({ name }: Cluster) =>
    inventoryOf(channel.store.db, { ...channel.place, cluster: name });

  const cluster = question.cluster ?? (clusters.length === 1 ? clusters[0] : undefined);
  if (cluster) {
    const { name, version } = cluster;
    const target = targetOf(cluster);
    if (compareMinors(target, version) < 0)
      return shortAnswer(`${name} is already past ${target}.`, `It runs ${versionOf(cluster)}.`);
    const inventory = await inventoryFor(cluster);
    if (inventory) return readinessOf(catalog, cluster, inventory, target, now);
    return shortAnswer(
      `Whether ${name} is ready for ${target} is not known: I have no inventory of it.`,
      `${howToSendInventory(name)} \`upgrade ${name} ${target}\` lists what can break in any cluster.`,
    );
  }

  const lines = [];
  for (const each of clusters.slice(0, MOST_CLUSTERS)) {
    const target = targetOf(each);
    const inventory = await inventoryFor(each);
    const state =
      compareMinors(target, each.version) < 0
        ? `already past ${target}`
        : inventory
          ? `${blockerSummary(assess(catalog, inventory, upgradeOf(each, target)))}; ${ageOf(inventory, now)}`
          : "not known, because it has no inventory";
    lines.push(rich(bold(each.name), ` (${versionOf(each)}): ${state}`));
  }
  return {
    summary: `Readiness of ${counted(clusters.length, "cluster")}`,
    blocks: [
      list(lines),
      footnote(
        lines.length < clusters.length && `These are the first ${lines.length} of ${clusters.length}. `,
        sentence(
          `Ask about one for its blockers: \`is ${clusters[0]?.name} ready for ${targetOf(clusters[0] as Cluster)}?\``,
        ),
      ),
    ],
    isComplete: true,
  };
};
