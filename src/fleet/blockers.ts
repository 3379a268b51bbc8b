import { setImmediate } from "node:timers/promises";
import { isBlocker } from "../assessment/finding.js";
import { placeOf } from "../assessment/wording.js";
import { cached, groupBy } from "../base/collections.js";
import type { Use } from "../model/use.js";
import { compareVersions } from "../model/versions.js";
import { firstLines, inlineList } from "../reply/lists.js";
import {
  type Block,
  counted,
  joined,
  list,
  plainText,
  type Rich,
  rich,
  section,
  stacked,
} from "../reply/reply.js";
import type { ClusterState } from "./fleet.js";
import type { OpenFinding } from "./progress.js";
import { clusterNames } from "./wording.js";

const PLACES_NAMED = 10;
const LEAD_LINES = 6;
const MOST_LINES = 100;

/** One thing to change, wherever in a fleet it is. */
export interface Fix {
  finding: OpenFinding;
  /** The first few objects, each with the clusters that have it. */
  places: Map<string, { use: Use; clusters: string[] }>;
  /** Counts an object once in each cluster. */
  count: number;
  clusters: Set<string>;
}

/** What is open or at risk in these clusters. Blockers come first, and of those the ones that break soonest. */
export async function fixesIn(clusters: readonly ClusterState[]): Promise<Fix[]> {
  const fixes = new Map<string, Fix>();
  for (const { cluster, namespaces, progress } of clusters) {
    const wanted = namespaces.filter(({ open, risks }) => open + risks > 0).map(({ namespace }) => namespace);
    if (wanted.length === 0) continue;
    await setImmediate();
    const ordered = (await progress(wanted)).toSorted((a, b) => a.namespace.localeCompare(b.namespace));
    for (const finding of ordered.flatMap(({ subjects }) => subjects.flatMap(({ findings }) => findings))) {
      const fix = cached(
        fixes,
        plainText(finding.sentence),
        (): Fix => ({ finding, places: new Map(), count: 0, clusters: new Set() }),
      );
      fix.count += finding.count;
      fix.clusters.add(cluster.name);
      for (const use of finding.places) {
        const key = `${use.object?.kind} ${use.object?.namespace} ${use.object?.name ?? use.file}`;
        if (!fix.places.has(key) && fix.places.size < PLACES_NAMED)
          fix.places.set(key, { use, clusters: [] });
        fix.places.get(key)?.clusters.push(cluster.name);
      }
    }
  }
  return [...fixes.values()].sort(
    ({ finding: a }, { finding: b }) =>
      Number(isBlocker(b)) - Number(isBlocker(a)) || compareVersions(a.since, b.since),
  );
}

export const blockerCountOf = (fixes: readonly Fix[]) =>
  fixes.filter(({ finding }) => isBlocker(finding)).length;

/** "CronJob `shop/report` on prod and edge: what breaks, and what to do." */
function fixLine({ finding, places, count, clusters }: Fix): Rich {
  const groups = [...groupBy(places.values(), (place) => place.clusters.join()).values()].map((alike) =>
    rich(
      inlineList(
        alike.map(({ use }) => placeOf(use)),
        PLACES_NAMED,
      ),
      ` on ${clusterNames(alike[0].clusters)}`,
    ),
  );
  const left = count - [...places.values()].flatMap((place) => place.clusters).length;
  const rest =
    groups.length > 0
      ? `and ${left.toLocaleString("en")} more`
      : `${counted(left, "object")} on ${clusterNames([...clusters])}`;
  return rich(joined([...groups, left > 0 && rest], "; "), ": ", finding.sentence);
}

/** The first blockers for the lead. The rest, and what is at risk beside them, go in the thread. */
export function fixBlocks(fixes: readonly Fix[]): { lead: Block[]; thread?: Block[] } {
  const linesOf = (some: readonly Fix[]) =>
    firstLines(some.slice(0, MOST_LINES).map(fixLine), MOST_LINES, "not shown.", some.length);
  const blockers = linesOf(fixes.filter(({ finding }) => isBlocker(finding)));
  const risks = linesOf(fixes.filter(({ finding }) => !isBlocker(finding)));
  const riskBlocks = section("At risk, and no blocker", risks);
  if (blockers.length + risks.length <= LEAD_LINES + 1) return { lead: stacked(list(blockers), riskBlocks) };
  const shown = blockers.slice(0, LEAD_LINES);
  const rest = [
    blockers.length > shown.length && `${blockers.length - shown.length} more`,
    risks.length > 0 && `${counted(risks.length, "thing")} at risk`,
  ];
  return {
    lead: [list([...shown, rich("In the thread: ", joined(rest, ", and "), ".")])],
    thread: stacked(list(blockers.slice(LEAD_LINES)), riskBlocks),
  };
}
