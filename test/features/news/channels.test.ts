import { expect, it, onTestFinished, vi } from "vitest";
import { ChannelFailures, forChannels } from "../../../src/notifications/channels.js";
import { addPause, pausesIn } from "../../../src/store/pauses.js";
import { openStore } from "../../../src/store/store.js";
import { scratchFolder } from "../../support/bot.js";
import { freshDatabase } from "../../support/database.js";

const CHANNELS = Array.from({ length: 120 }, (_, number) => `C${number}`);

async function emptyStore() {
  const store = await openStore(await freshDatabase(scratchFolder(), onTestFinished));
  onTestFinished(() => store.close());
  return store;
}

it("keeps what was written for every channel but those that failed", async () => {
  const store = await emptyStore();
  const broken = ["C3", "C70"];
  const error = await forChannels(store, CHANNELS, async (db, channels) => {
    for (const channel of channels) {
      await addPause(db, { workspace: "T1", channel, reason: "", since: 0 });
      if (broken.includes(channel)) throw new Error(`${channel} is broken`);
    }
  }).catch((error) => error);

  expect(error).toBeInstanceOf(ChannelFailures);
  expect([...error.byChannel.keys()]).toEqual(broken);
  const written = (await pausesIn(store.db, "T1")).map(({ channel }) => channel);
  expect(written.sort()).toEqual(CHANNELS.filter((channel) => !broken.includes(channel)).sort());
});

it("reports once what fails for a great many", async () => {
  const full = new Error("disk is full");
  await expect(forChannels(await emptyStore(), CHANNELS, () => Promise.reject(full))).rejects.toBe(full);
});

it("tries no channel alone when the database cannot be written at all", async () => {
  const store = await emptyStore();
  const locked = new Error("locked");
  const exclusively = vi.spyOn(store, "exclusively").mockRejectedValue(locked);
  await expect(forChannels(store, CHANNELS, async () => {})).rejects.toBe(locked);
  expect(exclusively).toHaveBeenCalledTimes(2);
});
