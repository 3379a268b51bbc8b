import { isBlocker } from "../../assessment/finding.js";
import { placeOf } from "../../assessment/wording.js";
import { groupBy } from "../../base/collections.js";
import { DAY, isoDay } from "../../base/time.js";
import { type ClusterState, countsOf } from "../../fleet/fleet.js";
import { clusterNames, countsPhrase } from "../../fleet/wording.js";
import type { DatedUse, Plan } from "../../model/plan.js";
import { firstLines, inlineList } from "../../reply/lists.js";
import {
  bold,
  code,
  footnote,
  paragraph,
  type Reply,
  type Rich,
  rich,
  section,
  sentence,
  stacked,
} from "../../reply/reply.js";

const RECENT_DAYS = 14;
const MOST_LINES = 10;
const PLACES_NAMED = 4;

interface Change {
  cluster: string;
  subject: string;
  use: DatedUse;
}

export interface Changes {
  fixed: Change[];
  /** Open, and not there when the cluster was first counted. */
  opened: Change[];
}

export async function changesIn(clusters: readonly ClusterState[]): Promise<Changes> {
  const changes: Changes = { fixed: [], opened: [] };
  for (const { cluster, namespaces, progress } of clusters) {
    const subjects = (await progress(namespaces.map(({ namespace }) => namespace))).flatMap(
      (it) => it.subjects,
    );
    for (const { subject, findings, fixedPlaces } of subjects) {
      const open = findings.filter(isBlocker).flatMap(({ places }) => places.filter(({ at }) => at));
      for (const use of fixedPlaces) changes.fixed.push({ cluster: cluster.name, subject, use });
      for (const use of open) changes.opened.push({ cluster: cluster.name, subject, use });
    }
  }
  return changes;
}

/** A line for each day and subject, the newest first. */
function linesOf(changes: readonly Change[]): Rich[] {
  const newestFirst = changes.toSorted((a, b) => (b.use.at ?? 0) - (a.use.at ?? 0));
  const groups = groupBy(newestFirst, ({ subject, use }) => `${isoDay(use.at ?? 0)} ${subject}`);
  const lines = [...groups.values()].map((alike) => {
    const places = [...groupBy(alike, ({ use }) => JSON.stringify(placeOf(use))).values()].map((same) =>
      rich(placeOf(same[0].use), ` on ${clusterNames(same.map(({ cluster }) => cluster))}`),
    );
    return rich(
      `${isoDay(alike[0].use.at ?? 0)}: `,
      code(alike[0].subject),
      " in ",
      inlineList(places, PLACES_NAMED),
    );
  });
  return firstLines(lines, MOST_LINES);
}

export function changesReply(
  plan: Plan,
  clusters: readonly ClusterState[],
  { fixed, opened }: Changes,
  caveats: string,
  now: number,
): Reply {
  const recent = (changes: Change[]) =>
    changes.filter(({ use }) => (use.at ?? 0) > now - RECENT_DAYS * DAY).length;
  const summary = `In the last ${RECENT_DAYS} days: ${recent(fixed)} fixed, ${recent(opened)} new and still open.`;
  return {
    summary,
    blocks: stacked(
      paragraph(
        bold(summary),
        ` The plan for ${plan.target} counts ${countsPhrase(countsOf(clusters))}.`,
        caveats,
      ),
      section("Fixed", linesOf(fixed)),
      section("New since the plan began", linesOf(opened)),
      footnote(
        sentence(
          "Each date is that of the inventory that showed the change. Nodes and unlisted objects are only counted. `plan csv` has every date.",
        ),
      ),
    ),
  };
}
