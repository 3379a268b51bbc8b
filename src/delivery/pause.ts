import { unique } from "../base/collections.js";
import { clustersIn } from "../store/clusters.js";
import { dropPending, enqueue, reschedule } from "../store/outbox.js";
import { addPause, liftPauses } from "../store/pauses.js";
import type { Db } from "../store/schema.js";
import { subscriptionsIn } from "../store/subscriptions.js";
import { pausedNotice } from "./notices.js";
import type { ChannelRef } from "./sender.js";

/* Each of these runs within `Store.exclusively`. */

async function ownersOf(db: Db, { workspace, channel }: ChannelRef): Promise<string[]> {
  const owned = [
    ...(await subscriptionsIn(db, workspace, channel)),
    ...(await clustersIn(db, workspace, [channel])),
  ];
  return unique(owned.map(({ createdBy }) => createdBy));
}

/** Stops planning for a channel that refuses posts, and tells the people who subscribed it, once. */
export async function pause(db: Db, target: ChannelRef, reason: string, now: number): Promise<void> {
  if (!(await addPause(db, { ...target, reason, since: now }))) return;
  const reply = pausedNotice(target.channel, reason);
  const owners = (await ownersOf(db, target)).filter((user) => user !== target.channel);
  await enqueue(
    db,
    target.workspace,
    owners.map((channel) => ({ channel, reply })),
    now,
  );
  await forgetIfUnwanted(db, target);
}

/** Tries a paused channel again at once. */
export async function resume(db: Db, { workspace, channel }: ChannelRef, now: number): Promise<void> {
  if (await liftPauses(db, workspace, [channel])) await reschedule(db, workspace, channel, now);
}

/** What waits for a paused channel is dropped only when nobody wants anything posted there any more. */
export async function forgetIfUnwanted(db: Db, target: ChannelRef): Promise<void> {
  if ((await ownersOf(db, target)).length > 0) return;
  if (await liftPauses(db, target.workspace, [target.channel]))
    await dropPending(db, target.workspace, target.channel);
}
