import { unique } from "../base/collections.js";
import { fixesIn } from "../fleet/blockers.js";
import { blockersReply, unknownNameReply } from "../fleet/blockers-reply.js";
import { type Fleet, fleetFor } from "../fleet/fleet.js";
import { planReply, readinessReply } from "../fleet/reply.js";
import { narrowed } from "../fleet/teams.js";
import { namesATeam, type Whose, whoseIn } from "../fleet/whose.js";
import type { Cluster } from "../model/cluster.js";
import type { Naming } from "../model/share.js";
import { minorOf } from "../model/versions.js";
import { namingIn, unknownClusterIn } from "../question/fleet.js";
import { howToSendInventory } from "../reply/inventory.js";
import { sharesBy } from "../store/shares.js";
import type { Asked, Channel, Lead } from "./feature.js";
import { saying } from "./leads.js";

export interface FleetRequest {
  /** Of the whole: each blocker, the plan's progress, or which clusters are ready. A team's part is always listed. */
  wants: "blockers" | "progress" | "readiness";
  target?: string;
  /** By default the plan's, or else all. */
  clusters: readonly Cluster[];
  naming: Naming;
}

type Answered = Lead & { summary: string };

/** From the plan if it covers what is asked, and otherwise assessed now. A name that is not known gives the reply. */
export async function partAsked(
  { catalog, now }: Pick<Asked, "catalog" | "now">,
  { store, place }: Channel,
  { target, clusters, naming }: FleetRequest,
): Promise<{ fleet: Fleet; whose: Whose } | Answered> {
  const fleet = await fleetFor(
    store,
    { workspace: place.workspace, catalog, now },
    place.channel,
    clusters,
    target,
  );
  const names = {
    clusters: fleet.clusters.map(({ cluster }) => cluster),
    shares: fleet.shares,
    namespaces: unique(
      fleet.clusters.flatMap(({ namespaces }) => namespaces.map(({ namespace }) => namespace)),
    ),
  };
  const whose = await whoseIn(store.db, place, names, naming);
  if ("unknown" in whose)
    return { ...unknownNameReply(names.clusters, whose.unknown), isComplete: true, isSmallTalk: true };
  return { fleet: { ...fleet, clusters: narrowed(fleet.clusters, whose.covers) }, whose };
}

export async function answerFleet(
  asked: Pick<Asked, "catalog" | "now">,
  channel: Channel,
  request: FleetRequest,
): Promise<Answered> {
  const part = await partAsked(asked, channel, request);
  if (!("fleet" in part)) return part;
  const { fleet, whose } = part;
  const { wants } = request;
  const { plan, clusters } = fleet;
  const run = { workspace: channel.place.workspace, catalog: asked.catalog, now: asked.now };
  const isOwn = plan?.owner === channel.place.channel;
  const reply =
    whose.type !== "all" || wants === "blockers"
      ? blockersReply(fleet, whose, await fixesIn(clusters), run)
      : wants === "progress" && plan
        ? planReply({ ...fleet, plan, isOwn }, run, isOwn ? [] : await fixesIn(clusters))
        : readinessReply(fleet, run, request.clusters.length > 0 ? await fixesIn(clusters) : []);
  return { ...reply, names: whose.names, isComplete: true };
}

/** Undefined unless the question is about clusters that the channel does not have. */
export function missingClusters({ question, clusters }: Asked): Lead | undefined {
  if (clusters.length === 0)
    return saying(
      `That is not known: this channel has no clusters, and none is shared with it. Name one, as in \`cluster prod 1.29.4\`. ${howToSendInventory({ name: "prod" })}`,
    );
  const unknown = unknownClusterIn(question);
  return unknown
    ? saying(`That is not known: there is no cluster \`${unknown}\` here. \`clusters\` lists them.`)
    : undefined;
}

export function fleetRequestOf({ question, catalog }: Asked, wants: FleetRequest["wants"]): FleetRequest {
  // In "what is blocking us from 1.34?" the only version is the target.
  const version = (question.versions.findLast(({ role }) => role !== "from") ?? question.versions[0])
    ?.version;
  return {
    wants,
    target: version && minorOf(version),
    clusters: question.clusters,
    naming: namingIn(catalog, question),
  };
}

/** For a question that reads like one about any cluster, but names a team: "what breaks for payments in 1.34?" */
export async function answerForTeam(asked: Asked): Promise<Lead | undefined> {
  const { channel, clusters } = asked;
  if (!channel || clusters.length === 0) return undefined;
  const request = fleetRequestOf(asked, "blockers");
  const shares = await sharesBy(channel.store.db, channel.place.workspace, channel.place.channel);
  const words = request.naming.words.filter((word) => namesATeam(word, shares));
  return words.length > 0
    ? answerFleet(asked, channel, { ...request, naming: { words, sure: words } })
    : undefined;
}
