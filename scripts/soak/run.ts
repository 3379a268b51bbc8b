import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { backlogOf } from "../../src/store/outbox.js";
import { releaseHashes, storedReleases } from "../../src/store/releases.js";
import { openStore } from "../../src/store/store.js";
import { eventually, launch, prsIn } from "../../test/support/process.js";
import { startProxy } from "../../test/support/proxy.js";
import { type Fault, type LoopbackSlack, startSlack, TEAM } from "../../test/support/slack/index.js";
import { serveMirror, type Upstream } from "../../test/support/upstream.js";
import { install } from "./builds.js";
import { fleetArrivals, isFleetChannel, playUpgrade } from "./fleet.js";
import { FickleUpstream } from "./reformats.js";
import { audiences, commandsOf, type Day, expectations, pick, type Random, releaseDays } from "./scenario.js";

export interface Soak {
  channels: number;
  days: number;
  kills: number;
  replicas: number;
  history: boolean;
  /** Silences every open connection to PostgreSQL once, after the last kill, so that no restart hides a hang. */
  failover: boolean;
  databaseUrl: string;
  folder: string;
  /** The scenario's and the faults', which are drawn in whatever order the calls come. */
  random: [Random, Random];
}

const FAULT_RATE = 0.1;
const DAY_MS = 5_000;
const FAULTS: Fault[] = [
  { type: "rate-limit", retryAfter: 1 },
  ...[false, true].flatMap((stored) =>
    (["server-error", "cut", "hang"] as const).map((type) => ({ type, stored })),
  ),
];

export async function soak(options: Soak) {
  const { channels, days, kills, replicas, history, failover, databaseUrl, folder, random } = options;
  const [chance, faultChance] = random;
  const all = audiences(chance, channels);
  const calendar = releaseDays(chance, days);
  const upstream = new FickleUpstream(join(folder, "mirror"));
  const mirror = await serveMirror(upstream.folder);
  const slack = await startSlack({ history });
  const proxy = failover ? await startProxy(databaseUrl) : undefined;
  const env = {
    ...slack.env,
    DATABASE_URL: proxy?.url ?? databaseUrl,
    SIGWATCH_MIRROR: mirror.url,
    SIGWATCH_SYNC_CRON: "* * * * * *",
    SIGWATCH_DIGEST_WAIT_MINUTES: "0",
  };

  const counts = { faults: 0, kills: 0, exits: 0, redeploys: 0, failovers: 0 };
  const store = await openStore(databaseUrl);
  const builds = Array.from({ length: replicas }, (_, slot) => install(join(folder, `replica-${slot}`)));
  let isOver = false;
  const exits: Promise<unknown>[] = [];
  const bots = Array.from({ length: replicas }, (_, slot) => supervised(slot));
  /** Starts a bot again whenever it ends, as Kubernetes would. */
  function supervised(slot: number) {
    const bot = launch(["start"], env, folder, builds[slot].main);
    exits.push(bot.exit);
    bot.child.once("exit", () => {
      if (isOver) return;
      counts[bot.child.killed ? "kills" : "exits"]++;
      bots[slot] = supervised(slot);
    });
    return bot;
  }

  try {
    await slack.connected(replicas);
    for (const audience of all) {
      for (const command of commandsOf(audience))
        await slack.command(command, { channel: audience.channel, user: `U${audience.channel}` });
    }
    slack.fault = () => {
      if (faultChance() >= FAULT_RATE) return undefined;
      counts.faults++;
      return pick(faultChance, FAULTS);
    };

    const teams = Math.max(2, Math.floor(days / 2));
    const upgrade = playUpgrade(slack, store, teams, (days * DAY_MS) / teams);
    // It is awaited after the release days, and must not end the process before that.
    upgrade.catch(() => {});
    for (const [number, day] of calendar.entries()) {
      upstream.startDay(number, new Set((await releaseHashes(store.db, "kubernetes")).keys()));
      publish(upstream, day, calendar[number - 1]);
      // One replica at a time, under its running bot. The next kill starts the new build.
      if (number % 2 === 1) builds[counts.redeploys++ % replicas].upgrade();
      const killsToday = Math.floor(((number + 1) * kills) / days) - Math.floor((number * kills) / days);
      for (let kill = 0; kill < killsToday; kill++) {
        await sleep(chance() * DAY_MS);
        await pick(chance, bots).stop();
      }
      if (proxy && number === days - 1) {
        await eventually(() => bots.every((bot) => bot.stderr.includes("sigwatch is listening")));
        proxy.mute();
        counts.failovers++;
      }
      if (number % 4 === 3) slack.disconnect(pick(chance, ["cut", "refresh"] as const));
      await sleep(DAY_MS);
    }
    publish(upstream, { items: [] }, calendar.at(-1));
    const planPosts = await upgrade;

    const syncs = () => bots.reduce((sum, bot) => sum + bot.syncs(), 0);
    const target = syncs() + 2 + replicas;
    await eventually(
      () => syncs() >= target,
      () => bots[0].stderr,
      300_000,
    );
    await sleep(3000);
    await eventually(
      async () => (await backlogOf(store.db, TEAM)).pending === 0,
      () => bots[0].stderr,
      900_000,
    );
    const versions = new Set(calendar.flatMap(({ items }) => items.map(({ version }) => version)));
    const stored = (await storedReleases(store.db, "kubernetes"))
      .filter(({ version }) => versions.has(version))
      .flatMap(({ version, notes }) => notes.map(({ prs }) => `${version} ${prs}`));
    const published = calendar.flatMap(({ items }) => items.map(({ version, pr }) => `${version} ${pr}`));
    const notes = compare(new Set(published), stored);
    return {
      ...compare(new Set([...expectations(all, calendar), ...planPosts]), [
        ...arrivals(slack, calendar),
        ...fleetArrivals(slack),
      ]),
      planPosts: planPosts.size,
      calls: slack.calls.length,
      ...counts,
      reformats: upstream.reformats,
      wrongNotes: notes.lost + notes.duplicated + notes.misrouted,
    };
  } finally {
    isOver = true;
    await Promise.all([...bots.map((bot) => bot.stop()), ...exits]);
    await proxy?.stop();
    mirror.stop();
    await store.close();
    await slack.stop();
  }
}

function publish(upstream: Upstream, { items, advisory }: Day, yesterday?: Day): void {
  for (const version of new Set(items.map((item) => item.version))) {
    upstream.release(
      version,
      items
        .filter((item) => item.version === version)
        .map((item) => (item.lateLabel ? { ...item, sigs: [] } : item)),
    );
  }
  if (advisory) upstream.advise(advisory, "A token leaks into a log");
  for (const { version, pr, sigs } of yesterday?.items.filter((item) => item.lateLabel) ?? []) {
    upstream.label(version, { [pr]: sigs.map((sig) => sig.toLowerCase()) });
  }
}

/** What the channels really got, in the form of `expectations`. */
function arrivals(slack: LoopbackSlack, calendar: Day[]): string[] {
  const cveFixes = new Set(
    calendar.flatMap(({ items }) => items.filter(({ cve }) => cve).map(({ pr }) => pr)),
  );
  return slack.posted
    .filter(({ channel, metadata, thread_ts }) => metadata && !thread_ts && !isFleetChannel(channel))
    .flatMap((lead) => {
      const { channel } = lead;
      const parts = [lead, ...lead.thread];
      if (/\d changes? in /.test(lead.summary))
        return parts.flatMap(({ markup }) => prsIn(markup)).map((pr) => `${channel} digest ${pr}`);
      // An alert names its CVE in the title and again in its entry, with a link to the fix.
      const cves = new Set(parts.flatMap(({ text }) => text.match(/CVE-\d+-\d+/g) ?? []));
      const prs = parts.flatMap(({ markup }) => prsIn(markup)).filter((pr) => !cveFixes.has(pr));
      return [...cves, ...prs].map((subject) => `${channel} alert ${subject}`);
    });
}

function compare(expected: Set<string>, arrived: string[]) {
  const distinct = new Set(arrived);
  return {
    expected: expected.size,
    lost: [...expected].filter((item) => !distinct.has(item)).length,
    duplicated: arrived.length - distinct.size,
    misrouted: [...distinct].filter((item) => !expected.has(item)).length,
  };
}
