import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { pino } from "pino";
import { onTestFinished } from "vitest";
import { connectSlack } from "../../../src/adapters/slack/app.js";
import { createReceiver } from "../../../src/adapters/slack/receivers.js";
import { type TestBotOptions, testBot } from "../../support/bot.js";
import { SIGNING_SECRET, startSlack, type View } from "../../support/slack/index.js";

export type Mode = "socket" | "http";

/** A server on a loopback port for the length of one test. */
export async function serve(listener?: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { server, origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

export async function loopbackSlack(options?: { history: boolean }) {
  const slack = await startSlack(options);
  onTestFinished(() => slack.stop());
  return slack;
}

/** The real adapter, connected to `slack` but not yet listening, with all that it logs. */
export async function adapterFor(slack: Awaited<ReturnType<typeof startSlack>>, mode: Mode = "socket") {
  const logs: string[] = [];
  const forHttp = { appToken: undefined, signingSecret: SIGNING_SECRET };
  const settings = { ...slack.settings, ...(mode === "http" && forHttp) };
  const log = pino({ level: "trace" }, { write: (line) => logs.push(line) });
  const { sender, listen } = await connectSlack(settings, log);
  let events: ReturnType<typeof listen> | undefined;
  // The bot runs the receiver in a thread, which the end-to-end tests cover.
  const receiver = createReceiver(settings, log, (event) => events?.handle(event));
  const adapter = {
    sender,
    problem: receiver.problem,
    listen(chat) {
      events = listen(chat);
      return receiver.open();
    },
    async stop() {
      await receiver.close();
      await events?.finish();
    },
  };
  onTestFinished(() => adapter.stop());
  if (mode === "http") slack.requestUrl = `${(await serve(receiver.requestListener)).origin}/slack/events`;
  return { adapter, logs };
}

/** The whole bot on the built-in sample, listening to a loopback Slack. */
export async function running(mode: Mode = "socket", options: TestBotOptions = {}) {
  const slack = await loopbackSlack({ history: true });
  const { adapter, logs } = await adapterFor(slack, mode);
  const bot = await testBot({ ...options, sender: adapter.sender });
  await adapter.listen(bot.chat);
  const subscriptions = async () =>
    (await bot.chat.home(bot.workspace)).subscriptions.map(({ subscription }) => subscription);
  return { slack, adapter, bot, logs, subscriptions };
}

export const isForm = (view: View) => view.callback_id !== undefined;

/** A fault hook that fails the next `times` calls of a method. */
export function failing(method: string, fault: object, times = 1) {
  let left = times;
  return (call: { method: string }) => (call.method === method && left-- > 0 ? fault : undefined);
}
