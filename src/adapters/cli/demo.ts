import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { heading } from "../../reply/reply.js";
import { Bot } from "../../server/bot.js";
import { syncParts, withParts } from "../../server/parts.js";
import { SAMPLE_LABEL, SAMPLE_SETTINGS, sampleFolder } from "../../server/sample.js";
import { readBotSettings } from "../../server/settings.js";
import { Terminal } from "../terminal/session.js";

const SCRIPT = ["when was dockershim removed?", "subscribe node", "subscribe deprecations"];

export async function runDemo(): Promise<void> {
  const mirror = await mkdtemp(join(tmpdir(), "sigwatch-demo-"));
  const settings = { ...(await readBotSettings({})), ...SAMPLE_SETTINGS, mirror, digestWaitMinutes: 0 };
  const terminal = new Terminal();
  const narrate = (text: string) => terminal.print({ summary: text, blocks: [heading(text)] });
  try {
    await withParts(settings, async (parts) => {
      const bot = new Bot({ parts, settings, sender: terminal.sender, log: pino({ level: "error" }) });
      narrate(SAMPLE_LABEL);
      await cp(sampleFolder("mirror"), mirror, { recursive: true });
      await syncParts(parts, { scope: "all" });
      for (const line of SCRIPT) {
        narrate(`k8s> ${line}`);
        await terminal.respond(bot.chat, line);
      }

      await cp(sampleFolder("next-release"), mirror, { recursive: true });
      const [report] = (await syncParts(parts, { scope: "all" })) ?? [];
      narrate(
        `Release day: a sync finds ${report?.addedReleases.join(", ")}. The channel gets its alert, then its digest.`,
      );
      await bot.flush();
    });
  } finally {
    await rm(mirror, { recursive: true });
  }
}
