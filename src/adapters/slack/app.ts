import { setImmediate } from "node:timers/promises";
import { App, webApi } from "@slack/bolt";
import type { Logger } from "pino";
import type { Sender } from "../../delivery/sender.js";
import type { Chat } from "../../features/chat.js";
import type { SlackSettings } from "../../server/settings.js";
import { openConnection } from "./connection.js";
import { checkAppToken, checkBotToken } from "./credentials.js";
import { Directory } from "./directory.js";
import { causeOf } from "./failures.js";
import { fileReader } from "./files.js";
import { listenToCommands } from "./listeners/commands.js";
import { listenToForm } from "./listeners/form.js";
import { listenToHome } from "./listeners/home.js";
import { listenToMessages } from "./listeners/messages.js";
import type { SlackEvent } from "./receivers.js";
import { Replies } from "./replies.js";
import { slackSender } from "./sender.js";

export interface Slack {
  sender: Sender;
  listen(chat: Chat): EventHandler;
}

export interface EventHandler {
  /** Answers an event that the receiver has acknowledged. */
  handle(event: SlackEvent): void;
  /** Waits for the answers in progress. */
  finish(): Promise<void>;
}

const nothing = async () => {};

/** Checks the tokens, and throws an `InputError` that names the setting if Slack refuses one. */
export async function connectSlack(settings: SlackSettings, log: Logger): Promise<Slack> {
  const connection = openConnection(settings, log);
  const { workspace, botId, botUserId } = await checkBotToken(settings, connection);
  if (settings.appToken) await checkAppToken(settings.appToken, connection);
  const app = new App({
    token: settings.botToken,
    botId,
    botUserId,
    receiver: { init: nothing, start: nothing, stop: nothing },
    logger: connection.once.logger,
    clientOptions: { ...connection.patient },
    convoStore: false,
  });

  return {
    sender: slackSender(new webApi.WebClient(settings.botToken, connection.once), workspace),
    listen(chat) {
      const services = {
        chat,
        botUserId,
        client: app.client,
        directory: new Directory(app.client, workspace, log),
        replies: new Replies(app.client, log),
        readFile: fileReader(settings.botToken, connection),
      };
      for (const register of [listenToCommands, listenToMessages, listenToHome, listenToForm])
        register(app, services);
      return eventHandler(app, log);
    },
  };
}

/** Starts one event in each turn of the event loop, so that replies, posts and probes go out between long answers. */
function eventHandler(app: App, log: Logger): EventHandler {
  const logError = (error: unknown) =>
    log.error({ cause: causeOf(error) }, "Could not handle an event from Slack");
  app.error(async (error) => logError(error));
  const inProgress = new Set<Promise<void>>();
  let turn = Promise.resolve();
  return {
    handle(event) {
      turn = turn.then(() => setImmediate());
      const work = turn
        .then(() => app.processEvent({ ...event, ack: nothing }))
        .catch(logError)
        .finally(() => inProgress.delete(work));
      inProgress.add(work);
    },
    async finish() {
      await Promise.all(inProgress);
    },
  };
}
