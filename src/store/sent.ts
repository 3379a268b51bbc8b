import { batchesOf } from "../base/batches.js";
import type { Db } from "./schema.js";
import { upsert } from "./upsert.js";

export const POST_TYPES = ["digest", "alert", "events", "feature"] as const;
export type PostType = (typeof POST_TYPES)[number];

export const dedupKeyOf = (type: PostType, project: string, version: string) =>
  `${type}:${project}:${version}`;

/** What one channel has been sent: note keys, CVE ids or reminders, by dedup key. The table calls a key `matter`. */
export type SentItems = ReadonlyMap<string, readonly string[]>;

export async function sentIn(
  db: Db,
  workspace: string,
  channels: readonly string[],
  keys: readonly string[],
): Promise<Map<string, SentItems>> {
  const sent = new Map(channels.map((channel) => [channel, new Map<string, string[]>()]));
  for (const batch of batchesOf(keys)) {
    const rows = await db
      .selectFrom("told")
      .select(["channel", "matter", "items"])
      .where("workspace", "=", workspace)
      .where("channel", "in", channels)
      .where("matter", "in", batch)
      .execute();
    for (const { channel, matter, items } of rows) sent.get(channel)?.set(matter, JSON.parse(items));
  }
  return sent;
}

/** Replaces each key's list. */
export async function saveSent(
  db: Db,
  workspace: string,
  updates: readonly { channel: string; sent: SentItems }[],
): Promise<void> {
  const rows = updates.flatMap(({ channel, sent }) =>
    [...sent].map(([matter, items]) => ({ workspace, channel, matter, items: JSON.stringify(items) })),
  );
  await upsert(db, "told", ["workspace", "channel", "matter"], rows);
}
