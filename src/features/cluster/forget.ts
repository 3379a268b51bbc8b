import { InputError } from "../../base/errors.js";
import type { ChannelRef } from "../../delivery/sender.js";
import { type Reply, say } from "../../reply/reply.js";
import { clustersIn, deleteClusters } from "../../store/clusters.js";
import { inventoryOf } from "../../store/inventories.js";
import { rewriteReplies } from "../../store/outbox.js";
import { scansIn } from "../../store/scans.js";
import type { Db } from "../../store/schema.js";
import type { Asker, Response } from "../chat.js";
import type { Context } from "../context.js";
import { announcementBy } from "./announcement.js";

const FORGOTTEN = "(forgotten)";

/** The runs of text that can be a cluster's name. A full stop or a colon at the end is punctuation. */
const WORD = /[\p{L}\p{N}](?:[\p{L}\p{N}_.:/@-]*[\p{L}\p{N}_/@-])?/gu;

/** The summary of a notice that is about one cluster alone. */
const NOTICE = /^(?:A scan of|The last \d+ scans of|Cluster) (\S+) /;

/** A post that still waits keeps what it says of other things, so that no alert is lost. */
async function removeFromReplies(db: Db, place: ChannelRef, names: string[]) {
  const objects = new Set<string | undefined>();
  for (const cluster of names) {
    const { uses = [], nodes = [] } = (await inventoryOf(db, { ...place, cluster })) ?? {};
    for (const { object, file, line } of uses) {
      if (object) objects.add(object.namespace ? `${object.namespace}/${object.name}` : object.name);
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

/** `cluster forget prod`. */
export async function forget(
  { store }: Context,
  { place, user }: Asker,
  { names, mayBeQuestion }: { names: string[]; mayBeQuestion: boolean },
): Promise<Response | undefined> {
  const { workspace, channel } = place;
  const known = (await clustersIn(store.db, workspace, [channel])).map(({ name }) => name);
  const wanted = names.join() === "all" ? known : names;
  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown !== undefined || wanted.length === 0) {
    if (mayBeQuestion) return undefined;
    throw new InputError(
      known.length === 0
        ? "There are no clusters here."
        : `There is no cluster \`${unknown?.slice(0, 100)}\` here, so nothing was forgotten. \`clusters\` lists them.`,
    );
  }
  await store.exclusively(async (db) => {
    await removeFromReplies(db, place, wanted);
    await deleteClusters(db, workspace, channel, wanted);
  });
  const scanned = (await scansIn(store.db, workspace, channel))
    .map(({ cluster }) => cluster)
    .filter((name) => wanted.includes(name));
  const caveat = ` The next scan brings back ${scanned.join(", ")}, unless whoever runs sigwatch changes \`SIGWATCH_CLUSTERS\`.`;
  return {
    ...say(`Forgot ${wanted.join(", ")}.${scanned.length > 0 ? caveat : ""}`),
    announcement: announcementBy(
      user,
      `made sigwatch forget ${wanted.join(", ")}, with any inventory. Alerts here no longer cover ${wanted.length > 1 ? "them" : "it"}.`,
    ),
  };
}
