import { isoDay } from "../base/time.js";
import { blockerCountOf, type Fix, fixBlocks } from "../fleet/blockers.js";
import { countsOf, isOnTarget, type PlannedFleet, totalOf } from "../fleet/fleet.js";
import { fleetBlocks, planHeadline } from "../fleet/reply.js";
import { teamsOf } from "../fleet/teams.js";
import type { FleetRun } from "../fleet/update.js";
import {
  blockersPhrase,
  countsPhrase,
  coverageCaveats,
  goalOf,
  lateDateBlocks,
  namesOf,
  planSentences,
  unknownIn,
  unknownSentence,
} from "../fleet/wording.js";
import type { Counts } from "../model/plan.js";
import { ageOf } from "../reply/inventory.js";
import { inlineList } from "../reply/lists.js";
import {
  type Block,
  bold,
  channelMention,
  footnote,
  paragraph,
  type Reply,
  rich,
  sentence,
  stacked,
  userMention,
} from "../reply/reply.js";

const TEAMS_NAMED = 10;

type Before = Pick<Counts, "open" | "fixed">;

function post(summary: string, blocks: Block[], thread: Block[] = []): Reply {
  return { summary, blocks, thread: thread.length > 0 ? thread : undefined };
}

function sinceLastPost(before: Before, now: Before): string {
  const fixed = now.fixed - before.fixed;
  const added = now.open - before.open + Math.max(0, fixed);
  const changes = [fixed > 0 && `${fixed} fixed`, added > 0 && `${added} new`].filter(Boolean);
  return changes.length > 0 ? ` Since the last post: ${changes.join(", ")}.` : "";
}

/** To the plan's own channel: who has been told at the start, and later the progress. `unowned` is listed below. */
export function ownerPost(
  fleet: PlannedFleet,
  run: FleetRun,
  before: Before | undefined,
  unowned: readonly Fix[],
): Reply {
  const { plan, clusters } = fleet;
  const headline = planHeadline(fleet, run.now);
  const rest = planSentences(fleet, run);
  const title = paragraph(bold(fleet.shares.length > 0 ? "No team has these" : "To fix"));
  if (before) {
    const { lead, thread } = fleetBlocks(fleet, run);
    const opening = paragraph(bold(headline), sinceLastPost(before, countsOf(clusters)), rest);
    const listed = fixBlocks(unowned);
    const blocks = stacked(opening, lead, listed.lead.length > 0 && title, listed.lead);
    return post(headline + rest, blocks, stacked(thread, listed.thread));
  }
  const blocked = teamsOf(fleet).filter((team) => countsOf(team.clusters).open > 0);
  const mentions = inlineList(
    blocked.map(({ channel }) => channelMention(channel)),
    TEAMS_NAMED,
  );
  const { lead, thread } = fixBlocks(unowned);
  const blocks = stacked(
    paragraph(bold(headline), rest),
    paragraph(
      userMention(plan.createdBy),
      ` started this plan for ${namesOf(clusters)}.`,
      blocked.length > 0 && rich(" Each team with blockers gets its own list: ", mentions, "."),
    ),
    lateDateBlocks(fleet, run),
    lead.length > 0 && title,
    lead,
    footnote(sentence("Progress is posted at most once a week, and `plan` shows it at any time.")),
  );
  return post(headline + rest, blocks, thread);
}

/** To a team: all that it still has to change, with the fixes. */
export function teamPost(
  fleet: PlannedFleet,
  { catalog, now }: FleetRun,
  before: Before | undefined,
  fixes: readonly Fix[],
): Reply {
  const { plan, clusters } = fleet;
  const counts = countsOf(clusters);
  const caveat = unknownSentence(unknownIn(clusters), now) + coverageCaveats(clusters, catalog);
  const upgraded = clusters.filter((state) => isOnTarget(state) && totalOf(state.namespaces).open > 0);
  const headline = !before
    ? `Your namespaces have ${blockersPhrase(blockerCountOf(fixes), counts.open)} to fix for the upgrade to ${goalOf(plan, now)}.`
    : counts.open === 0
      ? `No known blocker for ${plan.target} is left in your namespaces: ${countsPhrase(counts)}.`
      : planHeadline(fleet, now);
  const { lead, thread } = fixBlocks(fixes);
  const blocks = stacked(
    paragraph(
      bold(headline),
      before && counts.open > 0 && sinceLastPost(before, counts),
      upgraded.length > 0 &&
        ` ${namesOf(upgraded)} already ${upgraded.length === 1 ? "runs" : "run"} ${plan.target}.`,
      caveat,
    ),
    lead,
    footnote(
      "The plan was set in ",
      channelMention(plan.owner),
      ". ",
      counts.open === 0
        ? "You will hear of it again only if a new blocker appears."
        : sentence(
            `${before ? "" : "There is nothing to tick off: a blocker is fixed when the cluster's inventory no longer has it. "}\`plan\` shows this list at any time, and \`plan csv\` gives it as a file.`,
          ),
    ),
  );
  return post(headline + caveat, blocks, thread);
}

/** Without a `user`, every cluster has reached the target, and `fixes` are what is open all the same. */
export function closingPost(
  fleet: PlannedFleet,
  { now }: FleetRun,
  fixes: readonly Fix[],
  user?: string,
): Reply {
  const { plan, clusters, isOwn } = fleet;
  const counts = countsOf(clusters);
  const where = isOwn ? "" : " in your namespaces";
  const tally = `Blockers${where}: ${countsPhrase({ ...counts, risks: 0 })}.`;
  if (user) {
    const summary = `The plan to upgrade to ${plan.target} has been ended.`;
    const by = rich(
      " ",
      userMention(user),
      " ended it",
      !isOwn && rich(" in ", channelMention(plan.owner)),
      ". ",
    );
    return post(summary, [paragraph(bold(summary), by, tally)]);
  }
  const today = isoDay(now);
  const summary = `The upgrade to ${plan.target} is done: ${namesOf(clusters)} ${clusters.length === 1 ? "is" : "are"} upgraded.`;
  const { lead, thread } = fixBlocks(fixes);
  const timing = isOwn && plan.date && ` The plan ends today, ${today}; its date was ${plan.date}.`;
  const [oldest] = clusters
    .flatMap((state) => (countsOf([state]).open > 0 && state.inventory) || [])
    .sort((a, b) => a.takenAt - b.takenAt);
  const left = oldest && ` These were still there when last seen (${ageOf(oldest, now)}):`;
  return post(
    summary,
    [paragraph(bold(summary), timing || " The plan has ended.", " ", tally, left), ...lead],
    thread,
  );
}
