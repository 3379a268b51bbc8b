import { setImmediate } from "node:timers/promises";
import { groupBy, unique } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import type { ChannelRef } from "../../delivery/sender.js";
import { refuseUnknownClusters } from "../../fleet/names.js";
import { ALL_CLUSTERS, coversCluster, namespaceMatcher, type Share } from "../../model/share.js";
import { say } from "../../reply/reply.js";
import { clustersIn, ownClustersIn } from "../../store/clusters.js";
import { inventoryOf } from "../../store/inventories.js";
import type { Db } from "../../store/schema.js";
import { sharesBy, sharesWith } from "../../store/shares.js";
import type { Channel, Request } from "../chat.js";
import { bare } from "../commands.js";
import { clustersOf } from "../context.js";
import type { Command, Feature } from "../feature.js";
import { asCommand } from "../leads.js";
import { offerShare } from "./question.js";
import { readShare, type ShareRequest } from "./read.js";
import { endedReply, SHARE_USAGE, type ShareChange, sharesReply, startedReply } from "./reply.js";
import { share, unshare } from "./share.js";

async function teamNamed({ findChannel, place }: Request, typed: string): Promise<Channel> {
  const team = findChannel ? await findChannel(typed) : { id: typed, name: typed };
  if (!team)
    throw new InputError(
      `sigwatch is in no channel \`#${typed.slice(0, 80)}\`. Run \`/invite @sigwatch\` there, and pick the channel from the list that opens when you type \`#\`. Nothing was changed.`,
    );
  if (team.id === place.channel)
    throw new InputError("That is this channel, which sees all of its clusters. Name the team's channel.");
  if (team.obstacle)
    throw new InputError(`sigwatch cannot post in that channel, so nothing was shared. ${team.obstacle}`);
  return team;
}

/** So that a slip in a name, or a pattern that takes in too much, is seen at once. */
async function matchesOf(db: Db, place: ChannelRef, { clusters, namespaces }: ShareChange) {
  let found: Set<string | undefined> | undefined;
  for (const { name } of await ownClustersIn(db, place.workspace, [place.channel])) {
    if (!clusters.some((cluster) => coversCluster({ cluster }, name))) continue;
    await setImmediate();
    const inventory = await inventoryOf(db, { ...place, cluster: name });
    if (!inventory) continue;
    found ??= new Set();
    for (const { object } of inventory.uses) found.add(object?.namespace);
  }
  const known = [...(found ?? [])].filter((namespace) => namespace !== undefined);
  return found && new Map(namespaces.map((pattern) => [pattern, known.filter(namespaceMatcher([pattern]))]));
}

const shareCommand: Command = async (context, request, words) => {
  if (!words.trim()) return say(SHARE_USAGE);
  const { store, clock } = context;
  const asked = readShare(
    words,
    (await clustersOf(context, request)).map(({ name }) => name),
  );
  if (!asked) return undefined;
  if (!asked.channel || asked.namespaces.length === 0)
    throw new InputError(`Name the cluster, its namespaces and the channel. ${SHARE_USAGE}`);
  const team = await teamNamed(request, asked.channel);
  const change = await store.exclusively((db) => share(db, request, asked, team, clock()));
  if (!change) return say("That is shared already. `shares` lists what is.");
  return startedReply(change, await matchesOf(store.db, request.place, change));
};

/** Whose shares a request means, with the clusters under their owners' names. */
async function sidesOf(db: Db, { workspace, channel }: ChannelRef, asked: ShareRequest, other?: string) {
  const given = await sharesBy(db, workspace, channel);
  const visible = await clustersIn(db, workspace, [channel]);
  const isAll = asked.clusters[0] === ALL_CLUSTERS;
  const team = given.find(
    (share) => share.team === other || share.teamName === asked.channel?.toLowerCase(),
  )?.team;
  if (asked.channel && team) {
    if (!isAll)
      refuseUnknownClusters(
        asked.clusters,
        visible.flatMap(({ name, share }) => (share ? [] : name)),
      );
    return [{ owner: channel, team, asked }];
  }
  const received = visible.flatMap(({ name, share }) =>
    share && (isAll || asked.clusters.includes(name)) && (!other || [share.owner, channel].includes(other))
      ? share
      : [],
  );
  if (received.length === 0 && !asked.channel && given.length > 0)
    throw new InputError("Name the channel too, as in `unshare prod with #payments`. `shares` lists them.");
  return [...groupBy(received, ({ owner }) => owner)].map(([owner, shares]) => ({
    owner,
    team: channel,
    asked: isAll ? asked : { ...asked, clusters: unique(shares.map(({ cluster }) => cluster)) },
  }));
}

const unshareCommand: Command = async (context, request, words) => {
  const { store, clock } = context;
  const asked = readShare(
    words,
    (await clustersOf(context, request)).map(({ name }) => name),
  );
  // `unshare` is also a Linux command, which an error message may start with.
  if (!asked && /\s/.test(words.trim())) return undefined;
  // A channel that has since been deleted is no longer found, and is still named by its id or its old name.
  const other = asked?.channel && ((await request.findChannel?.(asked.channel))?.id ?? asked.channel);
  const changes = await store.exclusively(async (db) => {
    const ended: ShareChange[] = [];
    for (const side of asked?.clusters.length ? await sidesOf(db, request.place, asked, other) : []) {
      const change = await unshare(db, request, side, side.asked, clock());
      if (change) ended.push(change);
    }
    return ended;
  });
  if (changes.length === 0)
    throw new InputError(
      "No such share was found, so nothing was changed. `shares` lists them, and how to end one.",
    );
  return endedReply(changes);
};

export const sharing: Feature = {
  commands: {
    share: shareCommand,
    unshare: unshareCommand,
    shares: bare(async ({ store: { db } }, { place: { workspace, channel } }) => {
      const received: Share[] = await sharesWith(db, workspace, [channel]);
      return sharesReply({ given: await sharesBy(db, workspace, channel), received });
    }),
  },
  answers: { shares: asCommand("shares"), share: offerShare },
};
