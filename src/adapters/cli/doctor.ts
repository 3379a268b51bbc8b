import { messageOf } from "../../base/errors.js";
import type { Source } from "../../projects/source.js";
import { printable } from "../../reply/printable.js";
import { counted, utcTime } from "../../reply/reply.js";
import { configuredSources, withRuntime } from "../../server/runtime.js";
import type { ScannedCluster } from "../../server/scan-settings.js";
import { scanInChild } from "../../server/scans.js";
import { DEFAULT_SOURCES, readBotSettings, readSettings, type Settings } from "../../server/settings.js";
import { stalenessOf } from "../../store/documents.js";
import { releaseHashes } from "../../store/releases.js";
import { crawl } from "../../sync/crawl.js";
import { createFetcher } from "../../sync/fetcher/index.js";
import { reconcile } from "../../sync/reconcile.js";
import { understood } from "./understood.js";

function print(verdict: "ok" | "warn" | "FAIL", subject: string, detail: string): void {
  console.log(printable(`${verdict.padEnd(4)}  ${subject}: ${detail}`));
  if (verdict === "FAIL") process.exitCode = 1;
}

/** A failed check is printed, and the others still run. */
async function attempt<T>(subject: string, check: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await check();
  } catch (error) {
    print("FAIL", subject, messageOf(error));
    return undefined;
  }
}

export async function runDoctor(env: Record<string, string | undefined>): Promise<void> {
  const bot = await attempt("Settings", () => readBotSettings(env));
  if (bot)
    print(
      "ok",
      "Settings",
      `sync at "${bot.syncCron}", digests after ${counted(bot.digestWaitMinutes, "quiet minute")}`,
    );
  if (bot?.slack) {
    const { diagnoseSlack } = await import("../slack/diagnose.js");
    for (const { subject, ok, detail } of await diagnoseSlack(bot.slack))
      print(ok ? "ok" : "FAIL", subject, detail);
  } else if (bot) {
    print(
      "warn",
      "Slack",
      "not set up, so `sigwatch start` opens in the terminal. Set SLACK_BOT_TOKEN and SLACK_APP_TOKEN.",
    );
  }

  const settings = bot ?? (await attempt("Sources", () => readSettings(env)));
  if (!settings) return;
  const sources = await attempt("Sources", () => configuredSources(settings));
  await attempt("Database", () =>
    checkDatabase(sources ? settings : { ...settings, sources: DEFAULT_SOURCES }),
  );
  for (const source of sources ?? []) await checkSource(settings, source);
  if (bot) for (const cluster of bot.scans.clusters) await checkScan(cluster, bot.scans.helm);
}

async function checkScan(cluster: ScannedCluster, helm: boolean): Promise<void> {
  const subject = `Cluster ${cluster.channel}/${cluster.name}`;
  const outcome = await scanInChild(cluster, helm);
  if ("error" in outcome) return print("FAIL", subject, outcome.error);
  const { version, objects, partial, unseen } = outcome.inventory;
  if (partial) print("FAIL", subject, `could not see ${unseen[0]}`);
  else print("ok", subject, `${version}, ${counted(objects, "object")} read`);
}

function checkDatabase(settings: Settings): Promise<void> {
  return withRuntime(settings, async ({ store, projects }) => {
    let releases = 0;
    await store.exclusively(async (db) => {
      for (const { name } of projects) releases += (await releaseHashes(db, name)).size;
    });
    print(
      "ok",
      "Database",
      releases > 0 ? `${counted(releases, "release")} stored` : "empty until the first sync",
    );
    for (const { name } of projects) {
      const stale = await stalenessOf(store.db, name, Date.now());
      const cause = stale?.error ?? "Start the bot or run `sigwatch sync`. If the bot runs, read its log.";
      if (stale) print("warn", name, `the notes are stale since ${utcTime(stale.since)}. ${cause}`);
    }
  });
}

/** Old minors and each release's labels are left out, to stay well within GitHub's limits. */
async function checkSource({ mirror }: Settings, source: Source): Promise<void> {
  const fetcher = createFetcher({ mirror });
  const { bodies, releases, problems } = await crawl(source, fetcher, {
    only: ({ refresh }) => refresh !== "once" && refresh !== "weekly",
  });
  await fetcher.close();
  const { name } = source.project;
  if (bodies.size > 0) print("ok", name, `${counted(bodies.size, "document")} read`);
  if (source.isFreeForm && releases.length > 0) {
    const read = releases.map(({ version, notes }) => ({
      version,
      notes: reconcile(name, version, notes(), []),
    }));
    print("ok", name, understood(read));
  }
  for (const { role, title, message } of problems)
    print(role === "notes" ? "FAIL" : "warn", `${name}, ${title}`, message);
}
