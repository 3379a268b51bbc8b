import type { Catalog } from "../../model/catalog.js";
import type { Cluster } from "../../model/cluster.js";
import { compareMinors, nextMinor } from "../../model/minors.js";
import { countOf } from "../../model/use.js";
import { minorOf } from "../../model/versions.js";
import {
  type Block,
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
import { type CheckResult, judge } from "../check/check.js";
import { isBlocking, mayBreak } from "../check/findings.js";
import type { Answerer, Lead } from "../feature.js";
import { ageOf, bySubject, doubtsOf, findingBlocks, findingLines, howToTell, versionOf } from "./wording.js";

const MOST_CLUSTERS_JUDGED = 20;
const MOST_DOUBTS = 3;

/** "3 blockers for 1.31". A subject is one blocker, however many objects use it. */
export function blockersOf({ findings, target, verdict }: CheckResult): string {
  if (verdict === "unjudged") return `no blocker found for ${target}, but not all could be judged`;
  const count = bySubject(findings.filter(isBlocking)).length;
  return count > 0 ? `${counted(count, "blocker")} for ${target}` : `no known blocker for ${target}`;
}

export const unseenBlocks = ({ unseen }: Pick<StoredInventory, "unseen">): Block[] =>
  unseen.length > 0 ? [footnote(sentence(`Not seen: ${unseen.join(" ")}`))] : [];

function headlineOf(name: string, { verdict, target, findings }: CheckResult): string {
  if (verdict === "clear") return `Nothing that ${name} is known to use breaks in ${target}.`;
  if (verdict === "unjudged") return `Whether ${name} is ready for ${target} is not known.`;
  const blocking = findings.filter(isBlocking);
  const places = countOf(blocking.map(({ use }) => use));
  return `${name} is not ready for ${target}: ${counted(bySubject(blocking).length, "blocker")} in ${counted(places, "place")}.`;
}

/** The verdict on one cluster, what it rests on, and what it could not see. */
export function readinessOf(
  catalog: Catalog,
  cluster: Cluster,
  inventory: StoredInventory,
  target: string,
  now: number,
): Lead {
  const result = judge(catalog, inventory, target);
  const { findings, problems, warnings } = result;
  const { lead, thread } = findingBlocks(findings.filter(mayBreak));
  const deprecated = findings.filter((finding) => !mayBreak(finding));
  const summary = headlineOf(cluster.name, result);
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
      paragraph(bold(summary), ...doubtsOf(problems, MOST_DOUBTS).map((doubt) => rich(" ", doubt))),
      ...lead,
      footnote(
        `${cluster.name} runs ${versionOf(cluster)}; ${counted(inventory.objects, "object")}, ${ageOf(inventory, now)}. `,
        deprecated.length > 0 &&
          `It also uses ${counted(bySubject(deprecated).length, "thing")} that ${target} deprecates. `,
        sentence(
          `Changes of behaviour are not judged here: \`upgrade ${cluster.name} ${target}\` has the whole plan.`,
        ),
        ...warnings.map((warning) => rich(" ", sentence(warning))),
      ),
      ...(isBlocked ? [] : unseenBlocks(inventory)),
    ],
    thread: rest.length > 0 ? rest : undefined,
    isComplete: true,
  };
}

const said = (headline: string, remedy: string): Lead => ({
  summary: headline,
  blocks: [paragraph(bold(headline), " ", sentence(remedy))],
  isComplete: true,
});

/** "Is prod ready for 1.32?" Without a version, for its next minor; without a name, each of the channel's. */
export const answerReadiness: Answerer = async ({ question, catalog, clusters, channel, now }) => {
  const [asked] = question.versions;
  if (!channel) return undefined;
  if (clusters.length === 0) {
    return said(
      "That is not known: this channel has no clusters.",
      `Name one, as in \`cluster prod 1.29.4\`. ${howToTell("prod")}`,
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
      return said(`${name} is already past ${target}.`, `It runs ${versionOf(cluster)}.`);
    const inventory = await inventoryFor(cluster);
    if (inventory) return readinessOf(catalog, cluster, inventory, target, now);
    return said(
      `Whether ${name} is ready for ${target} is not known: I have no inventory of it.`,
      `${howToTell(name)} \`upgrade ${name} ${target}\` lists what can break in any cluster.`,
    );
  }

  const lines = [];
  for (const each of clusters.slice(0, MOST_CLUSTERS_JUDGED)) {
    const target = targetOf(each);
    const inventory = await inventoryFor(each);
    const state =
      compareMinors(target, each.version) < 0
        ? `already past ${target}`
        : inventory
          ? `${blockersOf(judge(catalog, inventory, target))}; ${ageOf(inventory, now)}`
          : "not known, for want of an inventory";
    lines.push(rich(bold(each.name), ` (${versionOf(each)}): ${state}`));
  }
  const more = clusters.length > lines.length ? `${clusters.length - lines.length} more are left out. ` : "";
  return {
    summary: `Readiness of ${counted(clusters.length, "cluster")}`,
    blocks: [
      list(lines),
      footnote(
        more,
        sentence(
          `Ask about one for its blockers: \`is ${clusters[0]?.name} ready for ${targetOf(clusters[0] as Cluster)}?\``,
        ),
      ),
    ],
    isComplete: true,
  };
};
