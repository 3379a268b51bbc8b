import { InputError } from "../../base/errors.js";
import { isoDay } from "../../base/time.js";
import { fixesIn } from "../../fleet/blockers.js";
import { countsOf, currentFleets, type PlannedFleet } from "../../fleet/fleet.js";
import { namesIn } from "../../fleet/names.js";
import { combined, planReply } from "../../fleet/reply.js";
import type { FleetRun } from "../../fleet/update.js";
import { countsPhrase } from "../../fleet/wording.js";
import { clusterProject } from "../../model/cluster.js";
import { UNOWNED } from "../../model/share.js";
import { minorOf, readVersion } from "../../model/versions.js";
import { endPlan } from "../../notifications/plan-posts.js";
import { bold, paragraph, type Reply, say, sentence } from "../../reply/reply.js";
import { plansBy } from "../../store/plans.js";
import type { Request, Response } from "../chat.js";
import { type Context, catalogFor, clustersOf } from "../context.js";
import type { Command, Feature } from "../feature.js";
import { answerFleet } from "../fleet-question.js";
import { staleWarnings } from "../stale.js";
import { findingsCsv } from "./csv.js";
import { answerChanges, answering, offerEnd, offerPlan } from "./questions.js";
import { readPlan } from "./read.js";
import { setPlan } from "./set.js";

type Fleets = [PlannedFleet, ...PlannedFleet[]];

const LINKING_WORDS = new Set("all for in namespace namespaces of on team the".split(" "));

async function noPlan(context: Context, request: Request): Promise<Reply> {
  const clusters = await clustersOf(context, request);
  if (clusters.length > 0 && clusters.every(({ share }) => share))
    return say(
      "No upgrade is planned for the clusters that are shared with this channel. `what do we need to change?` looks ahead to the next minor.",
    );
  const first =
    clusters.length === 0 ? "Name the clusters, as in `cluster prod 1.31.2`, and then start" : "Start";
  return say(
    `This channel has no plan. ${first} one with \`plan VERSION\`, and optionally \`by YYYY-MM-DD\` and \`for CLUSTER, CLUSTER\`.`,
  );
}

async function show(fleets: Fleets, run: FleetRun): Promise<Response> {
  const replies = [];
  for (const fleet of fleets)
    replies.push(planReply(fleet, run, fleet.isOwn ? [] : await fixesIn(fleet.clusters)));
  const reply = combined(replies as [Reply]);
  const hasList = fleets.some(
    ({ isOwn, clusters }) => isOwn && countsOf(clusters).open + countsOf(clusters).risks > 0,
  );
  const actions = [
    ...(hasList ? [{ label: "List the blockers", command: "plan blockers" }] : []),
    { label: "Upload as CSV", command: "plan csv" },
  ];
  return { ...reply, blocks: [...reply.blocks, { type: "actions", actions }], shareCommand: "plan" };
}

async function csv(fleets: Fleets, { now }: FleetRun): Promise<Response> {
  const [{ plan }] = fleets;
  const name = `upgrade-${plan.target}-${isoDay(now)}.csv`;
  const counts = countsPhrase(countsOf(fleets.flatMap(({ clusters }) => clusters)));
  return {
    ...say(`The findings are in \`${name}\`: ${counts}.`),
    file: { name, content: await findingsCsv(fleets, now) },
  };
}

async function end({ store }: Context, run: FleetRun, { place, user }: Request): Promise<Reply> {
  const ended = await store.exclusively(async (db) => {
    const [plan] = await plansBy(db, place.workspace, [place.channel]);
    if (plan) await endPlan(db, run, plan, user);
    return plan;
  });
  if (!ended)
    throw new InputError(
      "Only the channel that set a plan can end it. To stop hearing of it here, use `unshare`.",
    );
  return say(`Ended the plan for ${ended.target}. Its progress is deleted, and what is shared stays shared.`);
}

/** `plan blockers`, with any of a version, clusters, teams and namespaces. */
async function blockers(context: Context, run: FleetRun, request: Request, typed: string): Promise<Response> {
  const all = await clustersOf(context, request);
  if (all.length === 0) return noPlan(context, request);
  const words = namesIn(typed.replace(/\b(?:no owner|unowned)\b/i, UNOWNED)).filter(
    (word) => !LINKING_WORDS.has(word),
  );
  const clusters = all.filter(({ name }) => words.includes(name));
  const version = words.map(readVersion).find(Boolean);
  const names = words.filter((word) => !readVersion(word) && !clusters.some(({ name }) => name === word));
  const naming = { words: names, sure: names };
  const asked = { wants: "blockers", target: version && minorOf(version), clusters, naming } as const;
  const { summary, blocks, thread } = await answerFleet(
    run,
    { store: context.store, place: request.place },
    asked,
  );
  return { summary, blocks, thread, shareCommand: `plan blockers ${typed}`.trim() };
}

const planCommand: Command = async (context, request, words) => {
  const project = clusterProject(context.projects);
  const asked = project && readPlan(words, context.clock());
  if (!project || !asked) return undefined;
  const { store, clock } = context;
  const run = {
    workspace: request.place.workspace,
    catalog: await catalogFor(context, project),
    now: clock(),
  };
  if (asked.action === "blockers") return blockers(context, run, request, asked.whose);
  if (asked.action === "set") await store.exclusively((db) => setPlan(db, run, request, asked));
  const [first, ...others] = await currentFleets(store, run, request.place.channel);
  if (!first) return noPlan(context, request);
  if (asked.action === "end") return end(context, run, request);
  if (asked.action === "csv") return csv([first, ...others], run);
  const reply = await show([first, ...others], run);
  const obstacle = asked.action === "set" && (await request.obstacle?.());
  if (obstacle)
    reply.blocks.splice(1, 0, paragraph(bold("Progress cannot be posted here yet. "), sentence(obstacle)));
  return { ...reply, blocks: [...(await staleWarnings(context, [project])), ...reply.blocks] };
};

export const plan: Feature = {
  commands: { plan: planCommand, plans: planCommand },
  answers: {
    blockers: answering("blockers"),
    progress: answering("progress"),
    "plan-changes": answerChanges,
    "set-plan": offerPlan,
    "end-plan": offerEnd,
  },
};
