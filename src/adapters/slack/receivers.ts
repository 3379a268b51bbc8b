import type { IncomingMessage, RequestListener } from "node:http";
import {
  defaultBodyLimit,
  HTTPModuleFunctions,
  HTTPReceiver,
  isRawBodyError,
  type Receiver,
  SocketModeReceiver,
} from "@slack/bolt";
import pRetry from "p-retry";
import type { Logger } from "pino";
import { MINUTE } from "../../base/time.js";
import type { Connection } from "./connection.js";
import { causeOf } from "./failures.js";

/** One of the two ways in which Slack's events arrive. */
export interface Inlet {
  receiver: Receiver;
  requestListener?: RequestListener;
  open(): Promise<void>;
  obstacle(): string | undefined;
  close(): Promise<void>;
}

const NOT_CONNECTED = "not connected to Slack";
export const SOCKET_REMEDY =
  "Allow WebSockets to wss-primary.slack.com and wss-backup.slack.com in the firewall or proxy, or use HTTP mode.";
/** Bolt refuses a request that is this old, but not one from the future, which could be replayed until then. */
const CLOCK_TOLERANCE_MS = 5 * MINUTE;

export function socketInlet(appToken: string, connection: Connection, log: Logger): Inlet {
  const receiver = new SocketModeReceiver({
    appToken,
    dispatcher: connection.dispatcher,
    logger: connection.once.logger,
    installerOptions: { clientOptions: { ...connection.patient } },
  });
  const { client } = receiver;
  const closing = new AbortController();

  let diagnosis = "";
  client.on("connected", () => {
    diagnosis = "";
  });
  client.on("error", () => {
    diagnosis = `: its API answers, but the WebSocket fails. If it lasts: ${SOCKET_REMEDY}`;
    if (!closing.signal.aborted) log.error(NOT_CONNECTED + diagnosis);
  });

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
    obstacle: () => (client.websocket?.isActive() ? undefined : NOT_CONNECTED + diagnosis),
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
    async requestListener(request, response) {
      // After a 503, Slack sends the event again.
      const refusal = open ? await refusalOf(request, signingSecret) : 503;
      if (refusal) response.writeHead(refusal).end();
      else receiver.requestListener(request, response);
    },
    async open() {
      open = true;
    },
    obstacle: () => (open ? undefined : NOT_CONNECTED),
    async close() {
      open = false;
    },
  };
}

/** The status for a request that Bolt would wrongly take, or would end the process on. */
async function refusalOf(request: IncomingMessage, signingSecret: string): Promise<number | undefined> {
  const signedAt = Number(request.headers["x-slack-request-timestamp"]) * 1000;
  if (signedAt > Date.now() + CLOCK_TOLERANCE_MS) return 401;
  try {
    const body: unknown = HTTPModuleFunctions.parseHTTPRequestBody(
      await HTTPModuleFunctions.parseAndVerifyHTTPRequest(
        { signingSecret, bodyLimit: defaultBodyLimit },
        request,
      ),
    );
    return typeof body === "object" && body !== null && !Array.isArray(body) ? undefined : 400;
  } catch (error) {
    // Bolt itself refuses and logs a wrong signature or broken JSON, from the body that is now buffered.
    return isRawBodyError(error) ? error.statusCode : undefined;
  }
}
