import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Use } from "../../src/model/use.js";
import { saveCluster } from "../../src/store/clusters.js";
import { saveInventory } from "../../src/store/inventories.js";
import { replaceShares } from "../../src/store/shares.js";
import { openStore, sqlitePath } from "../../src/store/store.js";
import { type Env, eventually, launch } from "../../test/support/process.js";
import { startSlack, TEAM } from "../../test/support/slack/index.js";
import { percentile } from "./processes.js";

const USES = 5_000;
const SUBJECTS = 100;
const TEAMS = 20;
const PLATFORM = "CPLATFORM";
const COMMAND_EVERY_MS = 250;
const TIMEOUT_MS = 900_000;
/** Four subjects of a hundred, so each cluster has 200 places to fix. */
const BLOCKERS = [
  { type: "plugin", name: "cephfs", owner: "volume" },
  { type: "plugin", name: "rbd", owner: "volume" },
  { type: "api", name: "flowcontrol.apiserver.k8s.io/v1beta3", owner: "FlowSchema" },
  { type: "api", name: "batch/v1beta1", owner: "CronJob" },
] as const;

const usesOf = (cluster: number): Use[] =>
  Array.from({ length: USES }, (_, number) => ({
    subject: BLOCKERS[number % SUBJECTS] ?? { type: "metric", name: `metric_${number % SUBJECTS}` },
    object: {
      apiVersion: "apps/v1",
      kind: "Deployment",
      namespace: `team-${Math.floor(number / SUBJECTS) % (TEAMS + 5)}`,
      name: `app-${cluster}-${number}`,
    },
    evidence: "spec",
  }));

async function fill(databaseUrl: string, clusters: number) {
  const store = await openStore(databaseUrl);
  await store.exclusively(async (db) => {
    for (let number = 0; number < clusters; number++) {
      const name = `cluster-${number}`;
      await saveCluster(db, TEAM, {
        channel: PLATFORM,
        name,
        version: `1.30.${number % 5}`,
        createdBy: "U1",
      });
      const inventory = { uses: usesOf(number), objects: USES, unseen: [], takenAt: Date.now() };
      await saveInventory(
        db,
        { workspace: TEAM, channel: PLATFORM, cluster: name },
        { ...inventory, origin: "scan" },
      );
    }
    for (let number = 0; number < TEAMS; number++) {
      const sides = { owner: PLATFORM, team: `CTEAM${number}` };
      const share = { ...sides, cluster: "*", namespaces: [`team-${number}`], createdBy: "U1", createdAt: 0 };
      await replaceShares(db, TEAM, sides, [share]);
    }
  });
  await store.close();
}

/** User and system time of a process, which other work on the machine does not lengthen. */
function cpuMs(pid?: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

/**
 * In a running bot: `plan 1.34` for clusters of 5,000 uses until each of 20 teams has its list, while someone else
 * sends a command four times a second; then `plan` and `plan csv`. `env` names a synced SQLite database.
 */
export async function fleetFigures(env: Env, folder: string, clusters: number) {
  const file = join(folder, `fleet-${clusters}.db`);
  cpSync(sqlitePath(env.DATABASE_URL ?? "") ?? "", file);
  await fill(`file:${file}`, clusters);
  const slack = await startSlack();
  const bot = launch(["start"], { ...env, ...slack.env, DATABASE_URL: `file:${file}` });
  let users = 0;
  async function answered(command: string, channel = PLATFORM) {
    const [started, cpu] = [performance.now(), cpuMs(bot.child.pid)];
    const { ackMs, replies } = await slack.sendCommand(command, { channel, user: `U${users++}` });
    const { text } = await eventually(
      () => replies[0],
      () => bot.stderr,
      TIMEOUT_MS,
    );
    return { ackMs, text, ms: performance.now() - started, cpuMs: cpuMs(bot.child.pid) - cpu };
  }
  try {
    await slack.connected();
    await eventually(
      () => bot.syncs() > 0,
      () => bot.stderr,
      TIMEOUT_MS,
    );
    // The search index is built once after the start, and is no part of a plan's cost.
    await answered("why does the kubelet restart?");

    const others: ReturnType<typeof answered>[] = [];
    const cpu = cpuMs(bot.child.pid);
    const first = answered("plan 1.34");
    const isTold = (_: unknown, team: number) => slack.messages(`CTEAM${team}`).length > 0;
    while (!Array.from({ length: TEAMS }).every(isTold)) {
      others.push(answered("clusters", "COTHER"));
      await sleep(COMMAND_EVERY_MS);
    }
    const wholeCpuMs = cpuMs(bot.child.pid) - cpu;
    const { text, ms: startMs } = await first;
    const open = ((clusters * USES * BLOCKERS.length) / SUBJECTS).toLocaleString("en");
    if (!text.includes(`${open} open`)) throw new Error(`Expected ${open} open: ${text}`);
    const waits = await Promise.all(others);
    const again = [await answered("plan"), await answered("plan"), await answered("plan")];
    return {
      startMs,
      wholeCpuMs,
      againMs: percentile(
        again.map(({ ms }) => ms),
        0.5,
      ),
      csvCpuMs: (await answered("plan csv")).cpuMs,
      ackMs: percentile(
        waits.map(({ ackMs }) => ackMs),
        0.99,
      ),
      replyMs: percentile(
        waits.map(({ ms }) => ms),
        0.99,
      ),
    };
  } finally {
    await bot.stop();
    await slack.stop();
  }
}
