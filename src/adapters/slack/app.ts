import type { RequestListener } from "node:http";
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
import { httpInlet, socketInlet } from "./receivers.js";
import { Replies } from "./replies.js";
import { slackSender } from "./sender.js";

export interface Slack {
  sender: Sender;
  /** Starts answering. In Socket Mode it resolves once connected. */
  listen(chat: Chat): Promise<void>;
  /** In HTTP mode, takes the requests for `/slack/events`. */
  requestListener?: RequestListener;
  /** Why no events arrive; undefined when they do. */
  obstacle(): string | undefined;
  /** Takes no more events, and lets the answers in hand finish. */
  stop(): Promise<void>;
}

/** Checks the tokens, and throws an `InputError` that names the setting if Slack refuses one. */
export async function connectSlack(settings: SlackSettings, log: Logger): Promise<Slack> {
  const connection = openConnection(settings, log);
  const { workspace, botId, botUserId } = await checkBotToken(settings, connection);
  const { appToken, signingSecret = "" } = settings;
  if (appToken) await checkAppToken(appToken, connection);
  const inlet = appToken ? socketInlet(appToken, connection, log) : httpInlet(signingSecret, connection);
  const app = new App({
    token: settings.botToken,
    botId,
    botUserId,
    receiver: inlet.receiver,
    logger: connection.once.logger,
    clientOptions: { ...connection.patient },
    convoStore: false,
  });

  const inHand = new Set<Promise<void>>();
  app.use(async ({ next }) => {
    const work = next();
    inHand.add(work);
    await work.finally(() => inHand.delete(work));
  });
  app.error(async (error) => log.error({ cause: causeOf(error) }, "Could not handle an event from Slack"));

  return {
    sender: slackSender(new webApi.WebClient(settings.botToken, connection.once), workspace),
    requestListener: inlet.requestListener,
    obstacle: inlet.obstacle,
    async listen(chat) {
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
      await inlet.open();
    },
    async stop() {
      await inlet.close();
      await Promise.allSettled(inHand);
    },
  };
}
