import { type Assessment, assess, upgradeOf } from "../../assessment/assess.js";
import { coverageCaveat } from "../../assessment/coverage.js";
import { isBlocker, mayBreak } from "../../assessment/finding.js";
import {
  addonSummary,
  bySubject,
  findingBlocks,
  findingLines,
  problemSentences,
} from "../../assessment/wording.js";
import { capitalised } from "../../base/text.js";
import type { Catalog } from "../../model/catalog.js";
import { type Cluster, isStale } from "../../model/cluster.js";
import { compareMinors, nextMinor } from "../../model/minors.js";
import { isOnItsWay } from "../../model/plan.js";
import { countOf } from "../../model/use.js";
import {
  ageOf,
  howToSendInventory,
  sharedNamespaces,
  unseenBlocks,
  versionOf,
  visiblePart,
} from "../../reply/inventory.js";
import { bold, counted, footnote, paragraph, rich, section, sentence, stacked } from "../../reply/reply.js";
import { inventoryOf, type StoredInventory } from "../../store/inventories.js";
import { plansBy } from "../../store/plans.js";
import type { Answerer, Lead } from "../feature.js";
import { answerFleet, fleetRequestOf, missingClusters } from "../fleet-question.js";

const MOST_PROBLEMS = 3;

function headlineOf(cluster: Cluster, { verdict, target, findings }: Assessment, isOld: boolean): string {
  const name = visiblePart(cluster);
  const opening = cluster.share ? capitalised(name) : name;
  const risks = bySubject(findings.filter(mayBreak)).length;
  if (verdict === "clear" && isOld)
    return `Whether ${name} is ready for ${target} is not known: its inventory is old, and showed no blocker.`;
  if (verdict === "clear")
    return risks > 0
      ? `${opening} has no known blocker for ${target}, and ${counted(risks, "risk")}.`
      : `Nothing that ${name} is known to use breaks in ${target}.`;
  if (verdict === "unjudged") return `Whether ${name} is ready for ${target} is not known.`;
  const blockers = findings.filter(isBlocker);
  const places = countOf(blockers.map(({ use }) => use));
  return `${opening} is not ready for ${target}: ${counted(bySubject(blockers).length, "blocker")} in ${counted(places, "place")}.`;
}

/** The verdict on one cluster, what it rests on, and what it could not see. */
export function readinessOf(
  catalog: Catalog,
  cluster: Cluster,
  inventory: StoredInventory,
  target: string,
  now: number,
): Lead {
  if (cluster.share && inventory.objects === 0)
    return shortAnswer(
      `The inventory of ${cluster.name} has no object in your namespaces.`,
      "`shares` lists them. An object whose manifest names no namespace is not shown here.",
    );
  const result = assess(catalog, inventory, { ...upgradeOf(cluster, target), now });
  const { findings, problems, warnings } = result;
  const { lead, thread } = findingBlocks(findings.filter(mayBreak));
  const deprecated = findings.filter((finding) => !mayBreak(finding));
  const addons = addonSummary(result);
  const summary =
    headlineOf(cluster, result, isStale(inventory, now)) +
    coverageCaveat(result.coverage, target, result.usedTypes);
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
        `${cluster.name} runs ${versionOf(cluster)}; ${counted(inventory.objects, "object")}`,
        cluster.share && rich(" in ", sharedNamespaces(cluster.share)),
        `, ${ageOf(inventory, now)}. `,
        addons && `${addons} `,
        deprecated.length > 0 &&
          `It also uses ${counted(bySubject(deprecated).length, "thing")} that ${target} deprecates. `,
        sentence(
          `Changes of behaviour are not checked here: \`upgrade ${cluster.name} ${target}\` has the whole runbook.`,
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

/** "Is prod ready for 1.32?" Without a version, for the plan's target or else the next minor. */
export const answerReadiness: Answerer = async (asked) => {
  const { catalog, clusters, channel, now } = asked;
  if (!channel) return undefined;
  const missing = missingClusters(asked);
  if (missing) return missing;
  const request = fleetRequestOf(asked, "readiness");
  const [cluster, another] = request.clusters.length > 0 ? request.clusters : clusters;
  const { db } = channel.store;
  const { workspace } = channel.place;
  if (!cluster || another || request.naming.words.length > 0) {
    const lead = await answerFleet(asked, channel, request);
    if (!cluster || another || lead.names?.length !== 0) return lead;
  }

  const { name, version, share } = cluster;
  const [plan] = await plansBy(db, workspace, [share?.owner ?? channel.place.channel]);
  const target = request.target ?? (plan && isOnItsWay(plan, cluster) ? plan.target : nextMinor(version));
  if (compareMinors(target, version) < 0)
    return shortAnswer(`${name} is already past ${target}.`, `It runs ${versionOf(cluster)}.`);
  const inventory = await inventoryOf(db, { ...channel.place, cluster: name });
  if (inventory) return readinessOf(catalog, cluster, inventory, target, now);
  return shortAnswer(
    `Whether ${name} is ready for ${target} is not known: I have no inventory of it.`,
    `${howToSendInventory(cluster)} \`upgrade ${name} ${target}\` lists what can break in any cluster.`,
  );
};
