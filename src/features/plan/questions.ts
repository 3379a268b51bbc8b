import { currentFleets } from "../../fleet/fleet.js";
import { unknownSentence } from "../../fleet/wording.js";
import { isInPlan } from "../../model/plan.js";
import { dayIn } from "../../question/dates.js";
import { isTechnical } from "../../question/subjects.js";
import { plansBy } from "../../store/plans.js";
import type { Answerer } from "../feature.js";
import { answerFleet, fleetRequestOf, missingClusters, partAsked } from "../fleet-question.js";
import { offer, saying } from "../leads.js";
import { changesIn, changesReply } from "./changes.js";

const NO_PLAN =
  "This channel has no plan. `plan VERSION` starts one, and `plan VERSION by YYYY-MM-DD` gives it a date.";

/** "What does the payments team need to change?" and "how many blockers are left?" */
export const answering =
  (wants: "blockers" | "progress"): Answerer =>
  async (asked) => {
    const { channel, question, catalog } = asked;
    if (!channel) return undefined;
    if (question.tokens.some(({ word }) => /^(?:csv|spreadsheet|excel|export)$/.test(word)))
      return offer("Upload the plan's findings as a file?", ["plan csv"]);
    const request = fleetRequestOf(asked, wants);
    const { noun, sure } = request.naming;
    const lead = missingClusters(asked) ?? (await answerFleet(asked, channel, request));
    // "What does ipvs need to change?" is no question about a team, unless one has that name.
    const isOfNotes = !lead.names && !noun && sure.some((word) => isTechnical(catalog, word));
    return isOfNotes ? undefined : lead;
  };

/** "What was fixed this week?" */
export const answerChanges: Answerer = async (asked) => {
  const { channel, now } = asked;
  const missing = channel && missingClusters(asked);
  if (!channel || missing) return missing;
  const part = await partAsked(asked, channel, fleetRequestOf(asked, "progress"));
  if (!("fleet" in part)) return part;
  const { plan, clusters } = part.fleet;
  if (!plan) return saying(`That is not known: only a plan keeps track of what is fixed. ${NO_PLAN}`);
  const caveats = unknownSentence(
    clusters.filter(({ unknown }) => unknown),
    now,
  );
  const reply = changesReply(plan, clusters, await changesIn(clusters), caveats, now);
  return { ...reply, names: part.whose.names, isComplete: true };
};

/** "Let's move everything to 1.34 by June 30", or only a new date. */
export const offerPlan: Answerer = async (asked) => {
  const { channel, question, now } = asked;
  const missing = channel && missingClusters(asked);
  if (!channel || missing) return missing;
  const { workspace, channel: here } = channel.place;
  const [plan] = await plansBy(channel.store.db, workspace, [here]);
  const { target = plan?.target, clusters } = fleetRequestOf(asked, "progress");
  const date = dayIn(
    question.tokens.map(({ word }) => word),
    now,
  );
  if (!target) return saying(NO_PLAN);
  const isSame = target === plan?.target;
  if (isSame && !date && clusters.every(({ name }) => isInPlan(plan, name)))
    return saying(
      `The plan's target is ${target}. To change its date, name one day, as in \`plan ${target} by YYYY-MM-DD\`.`,
    );
  const names = clusters.map(({ name }) => name).join(", ");
  const command = `plan ${target}${date ? ` by ${date}` : ""}${names && ` for ${names}`}`;
  const start = `${plan ? `Replace the plan for ${plan.target} with one` : "Start a plan"} for ${target}? Each team with blockers will get its list.`;
  return offer(isSame ? "Change the plan? Its progress is kept." : start, [command]);
};

export const offerEnd: Answerer = async ({ channel, catalog, now }) => {
  if (!channel) return undefined;
  const { workspace, channel: here } = channel.place;
  const [fleet] = await currentFleets(channel.store, { workspace, catalog, now }, here);
  if (!fleet) return saying(NO_PLAN);
  return offer(
    `End the plan for ${fleet.plan.target}? Its progress is deleted, and the clusters and shares stay.`,
    ["plan end"],
  );
};
