import type { RequestListener } from "node:http";
import { HTTPReceiver, type Receiver, SocketModeReceiver } from "@slack/bolt";
import pRetry from "p-retry";
import type { Logger } from "pino";
import type { Connection } from "./connection.js";
import { causeOf } from "./failures.js";

/** One of the two ways in which Slack's events arrive. */
export interface Inlet {
  receiver: Receiver;
  requestListener?: RequestListener;
  open(): Promise<void>;
  isOpen(): boolean;
  close(): Promise<void>;
}

export function socketInlet(appToken: string, connection: Connection, log: Logger): Inlet {
  const receiver = new SocketModeReceiver({
    appToken,
    dispatcher: connection.dispatcher,
    logger: connection.once.logger,
    installerOptions: { clientOptions: { ...connection.patient } },
  });
  const { client } = receiver;
  const closing = new AbortController();

  // The client reconnects by calling its own `start`, and a rejection there would end the process.
  const startOnce = client.start.bind(client);
  client.start = () =>
    pRetry(startOnce, {
      retries: Number.POSITIVE_INFINITY,
      minTimeout: 500,
      maxTimeout: 30_000,
      signal: closing.signal,
      onFailedAttempt: ({ error }) => {
        if (closing.signal.aborted) return;
        log.error(
          { cause: causeOf(error) },
          "Cannot connect to Slack; trying again. If it lasts, check SLACK_APP_TOKEN",
        );
      },
    }).catch(() => ({ ok: false }));

  return {
    receiver,
    async open() {
      await client.start();
    },
    isOpen: () => client.websocket?.isActive() ?? false,
    async close() {
      closing.abort();
      await client.disconnect();
    },
  };
}

export function httpInlet(signingSecret: string, connection: Connection): Inlet {
  const receiver = new HTTPReceiver({ signingSecret, logger: connection.once.logger });
  let open = false;
  return {
    receiver,
    requestListener(request, response) {
      // Bolt throws at a request that is not its own. After a 503, Slack sends the event again.
      if (request.url?.split("?")[0] !== "/slack/events") response.writeHead(404).end();
      else if (request.method !== "POST") response.writeHead(405, { allow: "POST" }).end();
      else if (!open) response.writeHead(503).end();
      else receiver.requestListener(request, response);
    },
    async open() {
      open = true;
    },
    isOpen: () => open,
    async close() {
      open = false;
    },
  };
}
