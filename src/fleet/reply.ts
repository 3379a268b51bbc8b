import { firstLines } from "../reply/lists.js";
import {
  type Block,
  bold,
  channelMention,
  code,
  counted,
  footnote,
  list,
  paragraph,
  type Reply,
  type Rich,
  section,
  sentence,
  stacked,
} from "../reply/reply.js";
import { type Fix, fixBlocks } from "./blockers.js";
import { countsOf, type Fleet, isOnTarget, type PlannedFleet } from "./fleet.js";
import type { FleetRun } from "./update.js";
import {
  areUnknown,
  clusterLines,
  countsPhrase,
  coverageCaveats,
  goalOf,
  lateDateBlocks,
  planSentences,
  tallyOf,
  targetOf,
  teamLines,
} from "./wording.js";

const LINES_ON_SCREEN = 14;

export const HOW_COUNTED =
  "Open and fixed count places, so a blocker in three objects is 3 open. One is fixed when a complete scan or a newer inventory no longer has it.";

/** The first lines for the lead, and the rest for the thread. */
function overflowing(lines: Rich[]): [Rich[], Rich[]] {
  if (lines.length <= LINES_ON_SCREEN + 1) return [lines, []];
  return [firstLines(lines, LINES_ON_SCREEN, "in the thread."), lines.slice(LINES_ON_SCREEN)];
}

/** Each cluster, then each team. */
export function fleetBlocks(fleet: Fleet, run: FleetRun): { lead: Block[]; thread: Block[] } {
  const [clusters, moreClusters] = overflowing(clusterLines(fleet, run));
  const [teams, moreTeams] = overflowing(fleet.shares.length > 0 ? teamLines(fleet) : []);
  return {
    lead: stacked(list(clusters), lateDateBlocks(fleet, run), section("By team", teams)),
    thread: [...section("More clusters", moreClusters), ...section("More teams", moreTeams)],
  };
}

export const planHeadline = ({ plan, clusters, isOwn }: PlannedFleet, now: number) =>
  `Upgrade to ${goalOf(plan, now)}: ${areUnknown(clusters) ? "blockers not known" : countsPhrase(countsOf(clusters))}${isOwn ? "" : " in your namespaces"}.`;

/** A plan on one screen. `fixes` are those that this channel has to make, where they are to be listed. */
export function planReply(fleet: PlannedFleet, run: FleetRun, fixes: readonly Fix[] = []): Reply {
  const { plan, isOwn } = fleet;
  const headline = planHeadline(fleet, run.now);
  const rest = planSentences(fleet, run);
  const screen = fleetBlocks(fleet, run);
  const listed = fixBlocks(fixes);
  const thread = stacked(screen.thread, listed.thread);
  return {
    summary: headline + rest,
    blocks: stacked(
      paragraph(bold(headline), rest),
      listed.lead,
      listed.lead.length > 0 && paragraph(bold("By cluster")),
      screen.lead,
      footnote(
        ...(isOwn ? [] : ["The plan was set in ", channelMention(plan.owner), ". "]),
        HOW_COUNTED,
        isOwn &&
          fleet.shares.length === 0 &&
          sentence(" To give a team its own list: `share all NAMESPACE with #channel`."),
      ),
    ),
    thread: thread.length > 0 ? thread : undefined,
  };
}

/** Which of several clusters are ready. */
export function readinessReply(fleet: Fleet, run: FleetRun, fixes: readonly Fix[]): Reply {
  const { clusters } = fleet;
  const waiting = clusters.filter((state) => !isOnTarget(state));
  const blocked = waiting.filter((state) => countsOf([state]).open > 0);
  const clear = waiting.filter((state) => !state.unknown && !blocked.includes(state));
  const where = clusters.every(({ cluster }) => cluster.share) ? " in your namespaces" : "";
  const tally = [
    blocked.length > 0 && `${blocked.length} not ready, with ${tallyOf(blocked, !!fleet.plan)}${where}`,
    clear.length > 0 && `${clear.length} with no known blocker${where}`,
    waiting.length > blocked.length + clear.length &&
      `${waiting.length - blocked.length - clear.length} not known`,
    waiting.length < clusters.length && `${clusters.length - waiting.length} already there`,
  ];
  const headline = `${counted(clusters.length, "cluster")}, for ${targetOf(clusters)}: ${tally.filter(Boolean).join("; ")}.`;
  const caveats = coverageCaveats(clusters, run.catalog);
  const screen = fleetBlocks(fleet, run);
  const listed = fixBlocks(fixes);
  const thread = stacked(screen.thread, listed.thread);
  const isOneTarget = clusters.every(({ target }) => target === clusters[0]?.target);
  const command = `plan blockers${isOneTarget ? ` ${targetOf(clusters)}` : ""}`;
  return {
    summary: headline + caveats,
    blocks: stacked(
      paragraph(bold(headline), caveats),
      screen.lead,
      listed.lead.length > 0 && paragraph(bold("To fix")),
      listed.lead,
      blocked.length > 0 &&
        fixes.length === 0 &&
        footnote(code(command), " lists the blockers with their fixes."),
    ),
    thread: thread.length > 0 ? thread : undefined,
  };
}

/** Several plans that one channel sees, as one message. */
export function combined([first, ...others]: readonly [Reply, ...Reply[]]): Reply {
  const thread = stacked(first.thread, ...others.map((reply) => reply.thread));
  const blocks = [first, ...others].flatMap((reply) => reply.blocks);
  return { summary: first.summary, blocks, thread: thread.length > 0 ? thread : undefined };
}
