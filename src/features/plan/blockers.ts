import type { ChannelRef } from "../../delivery/sender.js";
import { fixesIn } from "../../fleet/blockers.js";
import { assessedFleet, currentFleets, type Fleet } from "../../fleet/fleet.js";
import type { FleetRun } from "../../fleet/update.js";
import type { Reply } from "../../reply/reply.js";
import { clustersIn } from "../../store/clusters.js";
import type { Store } from "../../store/store.js";
import { blockersReply, unknownNameReply } from "./blockers-reply.js";
import type { Whose } from "./whose.js";

/** The plan, if one covers what is asked. Otherwise the clusters are assessed for this question alone. */
export async function fleetFor(
  store: Store,
  run: FleetRun,
  { channel }: ChannelRef,
  { target, names = [] }: { target?: string; names?: readonly string[] } = {},
): Promise<Fleet> {
  const isAsked = ({ name }: { name: string }) => names.length === 0 || names.includes(name);
  const planned = (await currentFleets(store, run, channel)).filter(
    ({ plan }) => plan.target === (target ?? plan.target),
  );
  const clusters = planned.flatMap((fleet) => fleet.clusters).filter(({ cluster }) => isAsked(cluster));
  const [first] = planned;
  if (first && clusters.length >= names.length)
    return { plan: first.plan, clusters, shares: planned.flatMap(({ shares }) => shares) };
  const visible = await clustersIn(store.db, run.workspace, [channel]);
  return assessedFleet(store.db, run, channel, visible.filter(isAsked), target);
}

export async function listBlockers(fleet: Fleet, whose: Whose, run: FleetRun): Promise<Reply> {
  if (whose.type === "unknown") return unknownNameReply(fleet, whose.name);
  return blockersReply(fleet, whose, await fixesIn(whose.clusters), run);
}
