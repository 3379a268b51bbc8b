import { cp, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import type { Sender } from "../../delivery/sender.js";
import { heading, type Reply } from "../../reply/reply.js";
import { Bot } from "../../server/bot.js";
import { syncSources, withRuntime } from "../../server/runtime.js";
import { SAMPLE_LABEL, SAMPLE_MANIFEST, SAMPLE_SETTINGS, sampleFolder } from "../../server/sample.js";
import { readBotSettings } from "../../server/settings.js";
import { Terminal } from "../terminal/session.js";

/** What the bot says to one line, or unasked. */
export interface Scene {
  caption: string;
  replies: Reply[];
}

const PLACE = { workspace: "demo", channel: "demo" };
/** The sample's release day, so that what is said of support dates does not age. */
const NOW = Date.parse("2025-08-27T18:00:00Z");

/** Plays one channel's day through the real sync, chat and outbox. The scenes are in the order of play. */
export async function playDemo() {
  const mirror = await mkdtemp(join(tmpdir(), "sigwatch-demo-"));
  const settings = { ...(await readBotSettings({})), ...SAMPLE_SETTINGS, mirror, digestWaitMinutes: 0 };
  const posted: Reply[] = [];
  const sender: Sender<Reply> = {
    workspace: PLACE.workspace,
    paceMs: 0,
    render: (reply) => [reply],
    post: async (reply) => String(posted.push(reply)),
    find: async () => undefined,
  };
  try {
    return await withRuntime(settings, async (runtime) => {
      const bot = new Bot({ runtime, settings, sender, log: pino({ level: "error" }), clock: () => NOW });

      async function publish(folder: "mirror" | "next-release"): Promise<Scene> {
        await cp(sampleFolder(folder), mirror, { recursive: true });
        const [report] = (await syncSources(runtime, { scope: "all" })) ?? [];
        await bot.flush();
        const caption = `Release day: a sync finds ${report?.addedReleases.join(", ")}, and the bot posts`;
        return { caption, replies: posted.splice(0) };
      }

      async function type(text: string, manifest?: URL): Promise<Scene> {
        const files = manifest && [{ name: "prod.yaml", read: () => readFile(manifest) }];
        const reply = await bot.chat.respond({ text, files, place: PLACE, user: "you" });
        return { caption: `k8s> ${text}${manifest ? "  (with prod.yaml attached)" : ""}`, replies: [reply] };
      }

      await publish("mirror");
      return {
        cluster: await type("cluster prod 1.30.2 eks"),
        availability: await type("can we use sidecars?"),
        exposure: await type("are we affected by CVE-2024-5321?"),
        inventory: await type("cluster prod uses", SAMPLE_MANIFEST),
        subscription: await type("subscribe storage and deprecations"),
        releaseDay: await publish("next-release"),
        runbook: await type("upgrade prod 1.31"),
      };
    });
  } finally {
    await rm(mirror, { recursive: true });
  }
}

export async function runDemo(): Promise<void> {
  const terminal = new Terminal();
  const narrate = (text: string) => terminal.print({ summary: text, blocks: [heading(text)] });
  narrate(`${SAMPLE_LABEL}\nIt is 27 August 2025. Threads and buttons are left out.`);
  for (const { caption, replies } of Object.values(await playDemo())) {
    narrate(caption);
    for (const { summary, blocks } of replies)
      terminal.print({ summary, blocks: blocks.filter(({ type }) => type !== "actions") });
  }
}
