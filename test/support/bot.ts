import { cpSync, existsSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql } from "kysely";
import { inject, onTestFinished } from "vitest";
import { renderText } from "../../src/adapters/terminal/render.js";
import { Dispatcher } from "../../src/delivery/dispatcher.js";
import type { Sender } from "../../src/delivery/sender.js";
import { createChat } from "../../src/features/create-chat.js";
import { planDeliveries } from "../../src/notifications/plan.js";
import { sourcesFrom } from "../../src/projects/index.js";
import type { Reply } from "../../src/reply/reply.js";
import { sampleFolder } from "../../src/server/sample.js";
import { openStore, sqlitePath } from "../../src/store/store.js";
import { catalogCache } from "../../src/sync/catalog-cache.js";
import { createFetcher } from "../../src/sync/fetcher/index.js";
import { sync } from "../../src/sync/sync.js";
import type { SyncOptions } from "../../src/sync/sync-project.js";
import { freshDatabase } from "./database.js";

export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;
export const WORKSPACE = "T1";

/** A folder that goes when the test ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "sigwatch-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function sampleCopy(): string {
  const folder = scratchFolder();
  cpSync(sampleFolder("mirror"), folder, { recursive: true });
  return folder;
}

export interface TestBotOptions {
  /** By default the built-in sample. */
  mirror?: string;
  sources?: string;
  databaseUrl?: string;
  digestWaitMinutes?: number;
  commandsPerMinute?: number;
  timeoutMs?: number;
  /** By default one that collects replies in `posted`. */
  sender?: Sender;
  now?: string;
}

/** The real store, sync, chat and outbox in this process, on a clock that the test moves. Synced once. */
export async function testBot(options: TestBotOptions = {}) {
  const { mirror = sampleFolder("mirror"), digestWaitMinutes = 0, commandsPerMinute, timeoutMs } = options;
  const databaseUrl = options.databaseUrl ?? (await freshDatabase(scratchFolder(), onTestFinished));
  // Most tests start from the same synced sample, so a run syncs it once and copies the file.
  const isUsual = !options.mirror && !options.sources && !options.now && !options.databaseUrl;
  const file = isUsual ? sqlitePath(databaseUrl) : undefined;
  const synced = join(inject("runFolder"), "sample.db");
  const isCopy = file && existsSync(synced);
  if (isCopy) cpSync(synced, file);
  const store = await openStore(databaseUrl);
  const fetcher = createFetcher({ mirror, timeoutMs });
  onTestFinished(async () => {
    await fetcher.close();
    await store.close();
  });

  const time = { now: Date.parse(options.now ?? "2026-03-02T12:00:00Z") };
  const clock = () => time.now;
  const sources = sourcesFrom(options.sources ?? "kubernetes", {});
  const projects = sources.map(({ project }) => project);
  const catalogs = catalogCache(store.db, projects);
  const onError = (error: unknown) => {
    throw error;
  };
  const chat = createChat(
    { store, projects, catalogs, clock, digestWaitMinutes },
    { commandsPerMinute, onError },
  );

  const posted: { channel: string; reply: Reply; text: string }[] = [];
  const collector: Sender<Reply> = {
    workspace: WORKSPACE,
    paceMs: 0,
    render: (reply) => [reply],
    post: async (reply, { channel }) => String(posted.push({ channel, reply, text: renderText(reply) })),
    find: async () => undefined,
  };
  const sender: Sender = options.sender ?? collector;
  const { workspace } = sender;
  const dispatcher = new Dispatcher({ store, sender, clock });

  const bot = {
    ...{ store, databaseUrl, chat, time, dispatcher, catalogs, workspace },
    sync: async (scope: SyncOptions["scope"] = "all") =>
      (await sync(store, sources, { fetcher, clock, scope })) ?? [],
    plan: async () =>
      planDeliveries(store, {
        workspace,
        catalogs: await catalogs(),
        now: clock(),
        waitMs: digestWaitMinutes * MINUTE,
      }),
    /** What the bot answers, as the terminal shows it. */
    say: async (text: string, channel = "C1", user = "U1") =>
      renderText(await chat.respond({ text, place: { workspace, channel }, user })),
    /** Posts what is in the outbox, and gives what was posted since the last time. */
    async deliver() {
      await dispatcher.drain();
      return posted.splice(0);
    },
    /** Moves the clock, then syncs, plans and delivers. */
    async tick(afterMs = 0) {
      time.now += afterMs;
      await bot.sync();
      await bot.plan();
      return bot.deliver();
    },
  };
  if (!isCopy) await bot.sync();
  if (file && !isCopy) {
    await sql`vacuum into ${`${synced}.${process.pid}`}`.execute(store.db);
    renameSync(`${synced}.${process.pid}`, synced);
  }
  return bot;
}
