import { once } from "node:events";
import type { Logger } from "pino";
import { keepHeapSmall } from "../../base/compiler.js";
import { say } from "../../reply/reply.js";
import { Bot } from "../../server/bot.js";
import { serveHttp } from "../../server/http.js";
import { createLogger } from "../../server/log.js";
import { pageAt } from "../../server/pages.js";
import { type Runtime, scheduledScope, syncSources, withRuntime } from "../../server/runtime.js";
import { SAMPLE_LABEL, SAMPLE_SETTINGS } from "../../server/sample.js";
import type { BotSettings, SlackSettings } from "../../server/settings.js";
import { liftPauses, WHOLE_WORKSPACE } from "../../store/pauses.js";
import { releaseHashes } from "../../store/releases.js";
import { startReceiverThread } from "../slack/receiver-thread.js";
import { Terminal } from "../terminal/session.js";
import { printProblems, withProgressBar } from "./progress.js";

const COMMANDS_PER_MINUTE = 60;

const stopSignal = () => Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);

export async function runStart(settings: BotSettings): Promise<void> {
  keepHeapSmall();
  const log = createLogger(settings.logLevel);
  await withRuntime(settings, (runtime) =>
    settings.slack
      ? runInSlack(runtime, settings, settings.slack, log)
      : runInTerminal(runtime, settings, log),
  );
  // Open connections and a terminal's input would keep the process alive.
  process.stdout.write("", () => process.exit());
}

async function runInSlack(
  runtime: Runtime,
  settings: BotSettings,
  slackSettings: SlackSettings,
  log: Logger,
): Promise<void> {
  const slack = await (await import("../slack/app.js")).connectSlack(slackSettings, log);
  const { sender } = slack;
  const { db } = runtime.store;
  const stopped = stopSignal();
  // Slack has just accepted the token, so whatever was wrong with an earlier one is over.
  await liftPauses(db, sender.workspace, [WHOLE_WORKSPACE]);

  const bot = new Bot({ runtime, settings, sender, log, commandsPerMinute: COMMANDS_PER_MINUTE });
  bot.start("now");
  const events = slack.listen(bot.chat);
  const { port, logLevel } = settings;
  try {
    const receiver = await startReceiverThread(
      { slack: slackSettings, port, logLevel },
      { handle: events.handle, page: (path, problem) => pageAt(bot, path, problem) },
    );
    const mode = slackSettings.appToken ? "socket" : "http";
    const listening = receiver.open().then(() => log.info({ mode, port }, "sigwatch is listening"));
    await Promise.race([stopped, listening.then(() => stopped)]);
    log.info("Stopping");
    await receiver.close();
  } finally {
    await Promise.all([events.finish(), bot.stop()]);
  }
}

async function runInTerminal(runtime: Runtime, settings: BotSettings, log: Logger): Promise<void> {
  const scope = scheduledScope(settings);
  printProblems((await withProgressBar((onProgress) => syncSources(runtime, { scope, onProgress }))) ?? []);
  const stored = await Promise.all(runtime.projects.map(({ name }) => releaseHashes(runtime.store.db, name)));

  async function converse(terminal: Terminal, bot: Bot, sync: "synced" | "never"): Promise<void> {
    const { port } = settings;
    const server = port === undefined ? undefined : await serveHttp(port, (path) => pageAt(bot, path));
    bot.start(sync);
    await bot.flush();
    if (process.stdin.isTTY) terminal.print(say("Ask a question, or type `help`. Ctrl-D ends."));
    await Promise.race([terminal.converse(bot.chat), stopSignal()]);
    await bot.stop();
    await bot.flush();
    server?.close();
  }

  if (stored.some((releases) => releases.size > 0)) {
    const terminal = new Terminal();
    return converse(terminal, new Bot({ runtime, settings, sender: terminal.sender, log }), "synced");
  }
  console.error(
    "No release notes could be read and none are stored, so this run uses the built-in sample. Nothing of it is saved.\n",
  );
  await withRuntime(SAMPLE_SETTINGS, async (sample) => {
    await syncSources(sample, { scope: "all" });
    const terminal = new Terminal({ label: SAMPLE_LABEL });
    await converse(terminal, new Bot({ runtime: sample, settings, sender: terminal.sender, log }), "never");
  });
}
