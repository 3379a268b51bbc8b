import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { backlogOf } from "../../src/store/outbox.js";
import { openStore } from "../../src/store/store.js";
import { scratchFolder } from "./bot.js";
import { freshDatabase } from "./database.js";
import { type Env, eventually, launch } from "./process.js";
import { startSlack, TEAM } from "./slack/index.js";

/** A loopback Slack, a database, and a way to start real bots on them that tick every second. */
export async function stage(mirror: string, { history = true, databaseUrl = "" } = {}) {
  const slack = await startSlack({ history });
  onTestFinished(() => slack.stop());
  const env = {
    ...slack.env,
    DATABASE_URL: databaseUrl || (await freshDatabase(scratchFolder(), onTestFinished)),
    SIGWATCH_MIRROR: mirror,
    SIGWATCH_SYNC_CRON: "* * * * * *",
    SIGWATCH_DIGEST_WAIT_MINUTES: "0",
  };
  const store = await openStore(env.DATABASE_URL);
  onTestFinished(() => store.close());

  return {
    slack,
    env,
    store,
    /** Resolves once the bot has synced. */
    async start(overrides: Env = {}) {
      const bot = launch(["start"], { ...env, ...overrides });
      onTestFinished(async () => void (await bot.stop()));
      await eventually(
        () => bot.syncs() > 0,
        () => bot.stderr,
      );
      return bot;
    },
    /** Waits until the bot has read upstream as it is now, and has posted all that follows from it. */
    async settled(bot: ReturnType<typeof launch>) {
      await bot.nextSync();
      await sleep(1500);
      await eventually(
        async () => (await backlogOf(store.db, TEAM)).pending === 0,
        () => bot.stderr,
      );
    },
    /** Once every bot is dead: as if the 15 s had passed after which its work is taken up. */
    expireLeases: () =>
      store.db.updateTable("outbox").set({ due_at: 0 }).where("claim", "is not", null).execute(),
    /** The outbox's leads in a channel, without answers and announcements. */
    posts: (channel: string) => slack.messages(channel).filter(({ metadata }) => metadata),
  };
}
