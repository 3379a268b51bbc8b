import { setImmediate } from "node:timers/promises";
import { batchesOf } from "../base/batches.js";
import { messageOf } from "../base/errors.js";
import type { Db } from "../store/schema.js";
import type { Store } from "../store/store.js";

/** Small enough that a transaction holds up neither Slack's events nor another replica. */
const CHANNELS_PER_TRANSACTION = 50;

/** Work that was done for every channel but these. */
export class ChannelFailures extends Error {
  constructor(readonly byChannel: ReadonlyMap<string, unknown>) {
    super(messageOf([...byChannel.values()][0]));
  }
}

/** Works through channels, some in each transaction. One that fails holds up no other, and is thrown at the end. */
export async function forChannels(
  store: Store,
  channels: readonly string[],
  work: (db: Db, channels: string[]) => Promise<void>,
): Promise<void> {
  const failures = new Map<string, unknown>();
  async function attempt(some: string[]): Promise<void> {
    await setImmediate();
    await store.exclusively((db) => work(db, some));
  }
  for (const batch of batchesOf(channels, CHANNELS_PER_TRANSACTION)) {
    await attempt(batch).catch(async () => {
      // Throws if the database itself is locked or gone, which each channel would otherwise wait to find.
      await store.exclusively(async () => {});
      for (const channel of batch) await attempt([channel]).catch((error) => failures.set(channel, error));
    });
  }
  if (failures.size === 0) return;
  // So many have one cause, such as a full disk, which is then reported once.
  throw failures.size >= CHANNELS_PER_TRANSACTION ? [...failures.values()][0] : new ChannelFailures(failures);
}
