import { spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { type Env, freePort, launch, MAIN } from "../../test/support/process.js";
import { startSlack } from "../../test/support/slack/index.js";

/** From Linux's own record, since `maxRSS` starts at what the parent had when it forked. */
export const REPORT_MEMORY =
  "data:text/javascript,import fs from 'node:fs';process.on('exit',()=>console.error(/VmHWM.*/.exec(fs.readFileSync('/proc/self/status','utf8'))[0]))";

export const peakMegabytes = (stderr: string) => Number(/VmHWM:\s*(\d+)/.exec(stderr)?.[1]) / 1024;
const COMMAND_EVERY_MS = 25;

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

/** Runs a whole Node process, and gives its wall time and peak resident memory. */
export function timed(args: string[], env: Env = {}, input = "") {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, ["--import", REPORT_MEMORY, ...args], {
    env,
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  const ms = performance.now() - started;
  if (status !== 0) throw new Error(`${args.join(" ").slice(0, 200)} failed: ${stderr}`);
  return { ms, stdout, megabytes: peakMegabytes(stderr) };
}

export const sigwatch = (args: string[], env: Env, input?: string) => timed([MAIN, ...args], env, input);

/** Sends a bot a command every 25 ms from its start until it answers from its first sync, then the questions. */
export async function firstSyncInSlack(env: Env, questions: string[]) {
  const slack = await startSlack();
  const port = await freePort();
  const bot = launch(["start"], { ...env, ...slack.env, PORT: `${port}` });
  const get = (path: string) => fetch(`http://127.0.0.1:${port}${path}`);
  try {
    await slack.connected();
    const acks: Promise<{ ackMs: number }>[] = [];
    let isReady = false;
    while (!isReady) {
      acks.push(slack.sendCommand("help", { user: `U${acks.length}` }));
      await sleep(COMMAND_EVERY_MS);
      if (bot.syncs() > 0) {
        get("/readyz").then(
          ({ ok }) => {
            isReady ||= ok;
          },
          () => {},
        );
      }
    }
    const ackMs = percentile(
      (await Promise.all(acks)).map((ack) => ack.ackMs),
      0.99,
    );
    for (const [number, question] of questions.entries())
      await slack.command(question, { user: `U${number}` });
    const bytes = /^process_resident_memory_bytes (\d+)/m.exec(await (await get("/metrics")).text())?.[1];
    return { ackMs, megabytes: Number(bytes) / 2 ** 20 };
  } finally {
    await bot.stop();
    await slack.stop();
  }
}
