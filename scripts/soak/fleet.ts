import { setTimeout as sleep } from "node:timers/promises";
import { DAY } from "../../src/base/time.js";
import { ownClustersIn } from "../../src/store/clusters.js";
import { markPlanDue, planPostsIn, plansBy } from "../../src/store/plans.js";
import { sharesWith } from "../../src/store/shares.js";
import type { Store } from "../../src/store/store.js";
import { eventually } from "../../test/support/process.js";
import { type LoopbackSlack, TEAM } from "../../test/support/slack/index.js";

const PLATFORM = "CFLEET";
const RESEND_MS = 10_000;
const STEP_TIMEOUT_MS = 300_000;

export const isFleetChannel = (channel: string) => channel.startsWith(PLATFORM);

const channelOf = (team: number) => `${PLATFORM}${team}`;
const namespaceOf = (team: number) => `team-${team}-apps`;

/** Each team has two blockers, and the first `fixed` teams have fixed one. */
function manifests(teams: number, fixed: number): string {
  const job = (team: number, name: string, version: string) =>
    `{"apiVersion":"batch/${version}","kind":"CronJob","metadata":{"namespace":"${namespaceOf(team)}","name":"${name}"}}`;
  const jobs = Array.from({ length: teams }, (_, team) => [
    job(team, "first", team < fixed ? "v1" : "v1beta1"),
    job(team, "second", "v1beta1"),
  ]);
  return `\`\`\`\n${jobs.flat().join("\n---\n")}\n\`\`\``;
}

/** Plays an upgrade while bots are killed and Slack fails. Gives what must arrive exactly once: `CFLEET3 list`. */
export async function playUpgrade(slack: LoopbackSlack, store: Store, teams: number, stepMs: number) {
  const { db } = store;
  const expected = new Set([`${PLATFORM} started`, `${PLATFORM} done`]);
  const toldTo = async (channel: string) =>
    Object.values((await planPostsIn(db, { workspace: TEAM, channel })).plans)[0];
  let commands = 0;

  /** A killed bot may take a command with it, so it is typed again, as a person would, until it has had its effect. */
  async function insist(command: string, hasWorked: () => Promise<unknown>) {
    let sentAt = 0;
    const look = async () => {
      if (sentAt > 0 && (await hasWorked())) return true;
      if (Date.now() - sentAt < RESEND_MS) return false;
      sentAt = Date.now();
      slack.sendCommand(command, { channel: PLATFORM, user: `UFLEET${commands++}` }).catch(() => {});
    };
    await eventually(look, () => command, STEP_TIMEOUT_MS);
  }

  await insist("cluster prod 1.24.3", async () => (await ownClustersIn(db, TEAM, [PLATFORM])).length);
  await insist(`cluster prod replace ${manifests(teams, 0)}`, () =>
    db.selectFrom("inventories").select("cluster").where("channel", "=", PLATFORM).executeTakeFirst(),
  );
  await insist("plan 1.25", () => toldTo(PLATFORM));
  for (let team = 0; team < teams; team++) {
    const channel = channelOf(team);
    await insist(
      `share prod ${namespaceOf(team)} with #${channel}`,
      async () => (await sharesWith(db, TEAM, [channel])).length && toldTo(channel),
    );
    await sleep(stepMs / 2);
    // The bots' clocks cannot be moved, so the team's last post is made a week older.
    await store.exclusively(async (db) => {
      await db
        .updateTable("plan_posts")
        .set((eb) => ({ posted_at: eb("posted_at", "-", 7 * DAY) }))
        .where("channel", "=", channel)
        .execute();
      await markPlanDue(db, { workspace: TEAM, channel: PLATFORM });
    });
    await insist(
      `cluster prod replace ${manifests(teams, team + 1)}`,
      async () => (await toldTo(channel))?.fixed,
    );
    await sleep(stepMs / 2);
    for (const post of ["shared", "list", "progress", "done"]) expected.add(`${channel} ${post}`);
    expected.add(`${PLATFORM} shared ${namespaceOf(team)}`);
  }
  await insist("cluster prod 1.25.1", async () => (await plansBy(db, TEAM, [PLATFORM])).length === 0);
  return expected;
}

const POSTS = {
  shared: /now shared/,
  list: /^Your namespaces have 1 blocker in 2 places/,
  progress: /1 open, 1 fixed in your namespaces/,
  started: /^Upgrade to 1.25: \d+ open, 0 fixed\.$/,
  done: /is done/,
};

/** What those channels really got, in the same form. Another team's namespace in a team's channel is a post of its own. */
export function fleetArrivals(slack: LoopbackSlack): string[] {
  return slack.posted
    .filter(({ channel, metadata, thread_ts }) => isFleetChannel(channel) && metadata && !thread_ts)
    .flatMap(({ channel, summary, text }) => {
      const [post = summary] = Object.entries(POSTS).find(([, pattern]) => pattern.test(summary)) ?? [];
      const namespaces = text.match(/team-\d+-apps/g) ?? [];
      if (channel === PLATFORM) return `${channel} ${post}${post === "shared" ? ` ${namespaces[0]}` : ""}`;
      const own = namespaceOf(Number(channel.slice(PLATFORM.length)));
      return [post, ...namespaces.filter((namespace) => namespace !== own)].map(
        (item) => `${channel} ${item}`,
      );
    });
}
