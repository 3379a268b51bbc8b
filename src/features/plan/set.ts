import { randomUUID } from "node:crypto";
import { coverageOf, uncoveredTarget } from "../../assessment/coverage.js";
import { unique } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { refuseUnknownClusters } from "../../fleet/names.js";
import type { FleetRun } from "../../fleet/update.js";
import { clusterNames } from "../../fleet/wording.js";
import { compareMinors } from "../../model/minors.js";
import { isInPlan, type Plan } from "../../model/plan.js";
import { daysUntil } from "../../model/support.js";
import { endPlan, recordAsTold } from "../../notifications/plan-posts.js";
import { paragraph, userMention } from "../../reply/reply.js";
import { clustersIn } from "../../store/clusters.js";
import { enqueue } from "../../store/outbox.js";
import { deletePlan, plansBy, savePlan } from "../../store/plans.js";
import { deleteProgress } from "../../store/progress.js";
import type { Db } from "../../store/schema.js";
import type { Asker } from "../chat.js";
import type { PlanSettings } from "./read.js";

function refuseImpossible({ catalog, now }: FleetRun, { target, date }: PlanSettings): void {
  const [uncovered] = uncoveredTarget(coverageOf(catalog), target);
  if (uncovered) throw new InputError(`${uncovered.message} Nothing was changed.`);
  if (date && daysUntil(date, now) < 0)
    throw new InputError(`${date} has passed. Choose a later date. Nothing was changed.`);
}

/** Starts a plan, or changes the date or the clusters of one with the same target. Call within `exclusively`. */
export async function setPlan(
  db: Db,
  run: FleetRun,
  { place, user }: Asker,
  settings: PlanSettings,
): Promise<void> {
  const { workspace, channel } = place;
  const { target } = settings;
  const visible = await clustersIn(db, workspace, [channel]);
  const own = visible.filter(({ share }) => !share);
  if (own.length === 0)
    throw new InputError(
      visible.length > 0
        ? `The clusters here are shared read-only, so only their own channel can set a plan. Ask \`what do we need to change for ${target}?\` instead.`
        : "A plan is for this channel's clusters, and it has none. Name them first, as in `cluster prod 1.31.2`.",
    );
  refuseUnknownClusters(
    settings.clusters ?? [],
    own.map(({ name }) => name),
  );
  refuseImpossible(run, settings);

  const [last] = await plansBy(db, workspace, [channel]);
  const kept = last?.target === target ? last : undefined;
  const { date = kept?.date, clusters = kept?.clusters } = settings;
  const plan: Plan = {
    ...(kept ?? { id: randomUUID(), owner: channel, target, createdBy: user, createdAt: run.now }),
    date: date ?? undefined,
    clusters: clusters ? unique(clusters).sort() : undefined,
  };
  const included = own.filter(({ name }) => isInPlan(plan, name));
  const names = clusterNames(included.map(({ name }) => name));
  if (included.every(({ version }) => compareMinors(version, target) >= 0))
    throw new InputError(
      `There is nothing to plan: ${names} ${included.length === 1 ? "is" : "are"} already on ${target} or later.`,
    );

  // A later target keeps each team's blockers, so its new list says all that the team needs to know.
  const isExtended = last && compareMinors(target, last.target) > 0 && !plan.clusters;
  if (last && !kept)
    await (isExtended ? deletePlan(db, { workspace, channel }) : endPlan(db, run, last, user));
  for (const { name } of own.filter(({ name }) => !isInPlan(plan, name)))
    await deleteProgress(db, { workspace, channel, cluster: name });
  await savePlan(db, workspace, plan);
  if (!kept || (kept.date === plan.date && String(kept.clusters) === String(plan.clusters))) return;
  const goal = `${target}${plan.date ? ` by ${plan.date}` : ", with no date,"} for ${names}`;
  const reply = {
    summary: `The plan is now ${goal}.`,
    blocks: [paragraph(userMention(user), ` changed the plan to ${goal}. Its progress is kept.`)],
  };
  await enqueue(db, workspace, [{ channel, reply }], run.now);
  await recordAsTold(db, run, plan);
}
