import { union } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { forgetIfUnwanted } from "../../delivery/pause.js";
import type { ChannelRef } from "../../delivery/sender.js";
import { refuseUnknownClusters } from "../../fleet/names.js";
import { ALL_CLUSTERS, coversCluster, type Share } from "../../model/share.js";
import { clustersIn, ownClustersIn } from "../../store/clusters.js";
import { enqueue } from "../../store/outbox.js";
import type { Db } from "../../store/schema.js";
import { replaceShares, sharesBy } from "../../store/shares.js";
import type { Channel, Request } from "../chat.js";
import type { ShareRequest } from "./read.js";
import { type ShareChange, shareNotices } from "./reply.js";

/* Each of these runs within `Store.exclusively`. */

const MOST_NAMESPACES = 100;
const MOST_TEAMS = 200;

const namesOf = async (db: Db, { workspace, channel }: ChannelRef) =>
  (await ownClustersIn(db, workspace, [channel])).map(({ name }) => name);

const sharesBetween = async (db: Db, workspace: string, owner: string, team: string) =>
  (await sharesBy(db, workspace, owner)).filter((share) => share.team === team);

/** Tells both channels through the outbox. A direct message needs no post beside the reply. */
async function announce(db: Db, { place, conversation }: Request, change: ShareChange, now: number) {
  const postings = shareNotices(change).filter(({ channel }) => channel !== conversation);
  await enqueue(db, place.workspace, postings, now);
}

/** Adds to what is shared already. Undefined if all of it was. */
export async function share(
  db: Db,
  request: Request,
  { clusters, namespaces }: ShareRequest,
  team: Channel,
  now: number,
): Promise<ShareChange | undefined> {
  const { place, user } = request;
  const { workspace, channel: owner } = place;
  const known = await namesOf(db, place);
  refuseUnknownClusters(clusters[0] === ALL_CLUSTERS && known.length > 0 ? [] : clusters, known);
  const all = await sharesBy(db, workspace, owner);
  if (new Set([...all.map((share) => share.team), team.id]).size > MOST_TEAMS)
    throw new InputError(`A channel can share with ${MOST_TEAMS} others. Nothing was changed.`);
  const before = all.filter((share) => share.team === team.id);
  const isShared = (cluster: string, namespace: string) =>
    before.some((share) => coversCluster(share, cluster) && share.namespaces.includes(namespace));
  if (clusters.every((cluster) => namespaces.every((namespace) => isShared(cluster, namespace))))
    return undefined;

  const changed = clusters.map((cluster): Share => {
    const last = before.find((share) => share.cluster === cluster);
    const first = { owner, team: team.id, cluster, createdBy: user, createdAt: now };
    return { ...first, ...last, namespaces: union(last?.namespaces ?? [], namespaces) };
  });
  if (changed.some((share) => share.namespaces.length > MOST_NAMESPACES))
    throw new InputError(
      `A share can have ${MOST_NAMESPACES} names. Use a pattern such as \`payments-*\` for more. Nothing was changed.`,
    );
  const after = [...before.filter(({ cluster }) => !clusters.includes(cluster)), ...changed];
  await replaceShares(
    db,
    workspace,
    { owner, team: team.id },
    after.map((share) => ({ ...share, teamName: team.name })),
  );
  const renamed = (await clustersIn(db, workspace, [team.id])).flatMap(({ name, share }) =>
    share?.owner === owner && share.cluster !== name && changed.some((it) => coversCluster(it, share.cluster))
      ? name
      : [],
  );
  const change = { type: "started", owner, team: team.id, user, clusters, namespaces, renamed } as const;
  await announce(db, request, change, now);
  return change;
}

/** A share of all clusters becomes one for each, where only some are to lose it. */
function oneForEach(shares: readonly Share[], clusters: readonly string[]): Share[] {
  return clusters.flatMap((cluster) => {
    const [first, ...others] = shares.filter((share) => coversCluster(share, cluster));
    return first
      ? { ...first, cluster, namespaces: union(first.namespaces, ...others.map((it) => it.namespaces)) }
      : [];
  });
}

/** Ends the sharing of these clusters, or only of the namespaces that are named. Undefined if none of it was shared. */
export async function unshare(
  db: Db,
  request: Request,
  { owner, team }: Pick<Share, "owner" | "team">,
  { clusters, namespaces }: ShareRequest,
  now: number,
): Promise<ShareChange | undefined> {
  const { workspace } = request.place;
  const before = await sharesBetween(db, workspace, owner, team);
  const isNamed = (namespace: string) => namespaces.length === 0 || namespaces.includes(namespace);
  const isAll = clusters[0] === ALL_CLUSTERS;
  const isAffected = (share: Share) => isAll || clusters.some((cluster) => coversCluster(share, cluster));
  const affected = before.filter((share) => isAffected(share) && share.namespaces.some(isNamed));
  if (affected.length === 0) return undefined;

  const isSplit = !isAll && affected.some(({ cluster }) => cluster === ALL_CLUSTERS);
  const after = (isSplit ? oneForEach(before, await namesOf(db, { workspace, channel: owner })) : before)
    .map((share) =>
      isAffected(share) ? { ...share, namespaces: share.namespaces.filter((it) => !isNamed(it)) } : share,
    )
    .filter((share) => share.namespaces.length > 0);
  await replaceShares(db, workspace, { owner, team }, after);
  const change = {
    type: "ended",
    owner,
    team,
    user: request.user,
    clusters: (isAll ? affected.map(({ cluster }) => cluster) : clusters).filter((cluster) =>
      affected.some((share) => coversCluster(share, cluster)),
    ),
    namespaces: union(...affected.map((share) => share.namespaces)).filter(isNamed),
    isSplit: isSplit && after.length > 0,
  } as const;
  await announce(db, request, change, now);
  await forgetIfUnwanted(db, { workspace, channel: team });
  return change;
}
