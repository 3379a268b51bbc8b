import { groupBy, unique } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import type { ChannelRef } from "../../delivery/sender.js";
import { channelMention, paragraph, type Reply, say, sentence, userMention } from "../../reply/reply.js";
import { deleteQuestions } from "../../store/chat-memory.js";
import { clustersIn, deleteClusters, ownClustersIn } from "../../store/clusters.js";
import { inventoryOf } from "../../store/inventories.js";
import { enqueue, rewriteReplies } from "../../store/outbox.js";
import { deletePlan, plansBy, savePlan } from "../../store/plans.js";
import { scansIn } from "../../store/scans.js";
import type { Db } from "../../store/schema.js";
import { sharesBy } from "../../store/shares.js";
import type { Asker, Response } from "../chat.js";
import type { Context } from "../context.js";
import { announcementBy } from "./announcement.js";
import { refuseShared } from "./remember.js";

const FORGOTTEN = "(forgotten)";

/** The runs of text that can be a cluster's name. A full stop or a colon at the end is punctuation. */
const WORD = /[\p{L}\p{N}](?:[\p{L}\p{N}_.:/@-]*[\p{L}\p{N}_/@-])?/gu;

/** The summary of a notice that is about one cluster alone. */
const NOTICE = /^(?:A scan of|The last \d+ scans of|Cluster) (\S+) /;

/** A post that still waits keeps what it says of other things, so that no alert is lost. */
async function removeFromReplies(db: Db, place: ChannelRef, names: string[], patterns: string[]) {
  const objects = new Set<string | undefined>(patterns);
  for (const cluster of names) {
    const { uses = [], nodes = [] } = (await inventoryOf(db, { ...place, cluster })) ?? {};
    for (const { object, file, line } of uses) {
      if (object) objects.add(object.namespace ? `${object.namespace}/${object.name}` : object.name);
      objects.add(object?.namespace);
      objects.add(line ? `${file}:${line}` : file).add(` (${file})`);
    }
    for (const { name } of nodes) objects.add(name);
  }
  const redact = (key: string, value: unknown) => {
    if (key !== "text" || typeof value !== "string") return value;
    return objects.has(value)
      ? FORGOTTEN
      : value.replace(WORD, (word) => (names.includes(word) ? FORGOTTEN : word));
  };
  await rewriteReplies(db, place, (content) => {
    const { summary, ...body }: Reply = JSON.parse(content);
    if (names.includes(NOTICE.exec(summary)?.[1] ?? "")) return undefined;
    if (!content.match(WORD)?.some((word) => names.includes(word))) return JSON.parse(content);
    return { ...JSON.parse(JSON.stringify(body), redact), summary: redact("text", summary) };
  });
}

const teamNotice = (owner: string, user: string, count: number): Reply => ({
  summary: `${count === 1 ? "A cluster is" : `${count} clusters are`} no longer shared with this channel.`,
  blocks: [
    paragraph(
      userMention(user),
      ` removed ${count === 1 ? "a cluster that" : `${count} clusters that`} `,
      channelMention(owner),
      sentence(" shared with this channel. `clusters` lists what is left."),
    ),
  ],
});

/** Tells each team that saw one of the clusters, without keeping their names. */
async function removeFromTeams(db: Db, { place, user }: Asker, names: string[], now: number) {
  const { workspace, channel: owner } = place;
  const teams = unique((await sharesBy(db, workspace, owner)).map(({ team }) => team));
  const seen = (await clustersIn(db, workspace, teams)).filter(
    ({ share }) => share?.owner === owner && names.includes(share.cluster),
  );
  for (const [channel, clusters] of groupBy(seen, (cluster) => cluster.channel)) {
    const patterns = clusters.flatMap(({ share }) => share?.namespaces ?? []);
    await removeFromReplies(
      db,
      { workspace, channel },
      clusters.map(({ name }) => name),
      patterns,
    );
    await deleteQuestions(db, workspace, channel);
    await enqueue(db, workspace, [{ channel, reply: teamNotice(owner, user, clusters.length) }], now);
  }
}

/** True if the plan has no cluster left, and so has ended. */
async function removeFromPlan(db: Db, place: ChannelRef, names: string[]): Promise<boolean> {
  const [plan] = await plansBy(db, place.workspace, [place.channel]);
  if (!plan) return false;
  const clusters = plan.clusters?.filter((name) => !names.includes(name));
  const isEmpty = (clusters ?? (await ownClustersIn(db, place.workspace, [place.channel]))).length === 0;
  await (isEmpty ? deletePlan(db, place) : savePlan(db, place.workspace, { ...plan, clusters }));
  return isEmpty;
}

/** `cluster forget prod`. */
export async function forget(
  { store, clock }: Context,
  asker: Asker,
  { names, mayBeQuestion }: { names: string[]; mayBeQuestion: boolean },
): Promise<Response | undefined> {
  const { place, user } = asker;
  const { workspace, channel } = place;
  await refuseShared(store.db, place, names);
  const known = (await ownClustersIn(store.db, workspace, [channel])).map(({ name }) => name);
  const wanted = names.join() === "all" ? known : names;
  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown !== undefined || wanted.length === 0) {
    if (mayBeQuestion) return undefined;
    throw new InputError(
      known.length === 0
        ? "This channel has no clusters of its own."
        : `There is no cluster \`${unknown?.slice(0, 100)}\` here, so nothing was forgotten. \`clusters\` lists them.`,
    );
  }
  const hasEndedPlan = await store.exclusively(async (db) => {
    await removeFromTeams(db, asker, wanted, clock());
    const patterns = (await sharesBy(db, workspace, channel)).flatMap(({ namespaces }) => namespaces);
    await removeFromReplies(db, place, wanted, patterns);
    await deleteQuestions(db, workspace, channel);
    await deleteClusters(db, workspace, channel, wanted);
    return removeFromPlan(db, place, wanted);
  });
  const ending = hasEndedPlan ? " The plan had no other cluster, and has ended." : "";
  const scanned = (await scansIn(store.db, workspace, channel))
    .map(({ cluster }) => cluster)
    .filter((name) => wanted.includes(name));
  const caveat = ` The next scan brings back ${scanned.join(", ")}, unless whoever runs sigwatch changes \`SIGWATCH_CLUSTERS\`.`;
  return {
    ...say(`Forgot ${wanted.join(", ")}.${ending}${scanned.length > 0 ? caveat : ""}`),
    announcement: announcementBy(
      user,
      `made sigwatch forget ${wanted.join(", ")}, with any inventory. Alerts here no longer cover ${wanted.length > 1 ? "them" : "it"}.${ending}`,
    ),
  };
}
