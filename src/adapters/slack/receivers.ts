import { randomUUID } from "node:crypto";
import type { IncomingMessage, RequestListener } from "node:http";
import {
  type App,
  defaultBodyLimit,
  HTTPModuleFunctions,
  HTTPReceiver,
  isRawBodyError,
  type Receiver,
  type ReceiverEvent,
  SocketModeReceiver,
} from "@slack/bolt";
import pRetry from "p-retry";
import type { Logger } from "pino";
import { MINUTE } from "../../base/time.js";
import { paragraph } from "../../reply/reply.js";
import type { SlackSettings } from "../../server/settings.js";
import { type Connection, openConnection } from "./connection.js";
import { causeOf } from "./failures.js";
import { FORM, noticeView, readForm } from "./form-view.js";

export type SlackEvent = Pick<ReceiverEvent, "body" | "customProperties">;

/** One of the two ways in which Slack's events arrive. */
export interface SlackReceiver {
  receiver: Receiver;
  requestListener?: RequestListener;
  open(): Promise<void>;
  /** Why no events arrive; undefined when they do. */
  problem(): string | undefined;
  close(): Promise<void>;
}

const NOT_CONNECTED = "not connected to Slack";
export const SOCKET_REMEDY =
  "Allow WebSockets to wss-primary.slack.com and wss-backup.slack.com in the firewall or proxy, or use HTTP mode.";
/** Bolt refuses a request that is this old, but not one from the future, which could be replayed until then. */
const CLOCK_TOLERANCE_MS = 5 * MINUTE;

/** Acknowledges every event at once, and then passes it on. */
export function createReceiver(
  settings: SlackSettings,
  log: Logger,
  onEvent: (event: SlackEvent) => void,
): SlackReceiver {
  const connection = openConnection(settings, log);
  const { appToken, signingSecret = "" } = settings;
  const created = appToken
    ? socketReceiver(appToken, connection, log)
    : httpReceiver(signingSecret, connection);
  async function processEvent({ body, ack }: ReceiverEvent): Promise<void> {
    if (body.type !== "view_submission" || body.view.callback_id !== FORM) {
      await ack();
      return onEvent({ body });
    }
    const submission = readForm(body.view);
    if ("errors" in submission) return ack({ response_action: "errors", errors: submission.errors });
    // The outcome is shown over the form, so that after a failure "Back" finds the form still filled in.
    const external_id = randomUUID();
    await ack({ response_action: "push", view: { ...noticeView([paragraph("Saving…")]), external_id } });
    onEvent({ body, customProperties: { submission, external_id } });
  }
  created.receiver.init({ processEvent } as App);
  return created;
}

function socketReceiver(appToken: string, connection: Connection, log: Logger): SlackReceiver {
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
    problem: () => (client.websocket?.isActive() ? undefined : NOT_CONNECTED + diagnosis),
    async close() {
      closing.abort();
      await client.disconnect();
    },
  };
}

function httpReceiver(signingSecret: string, connection: Connection): SlackReceiver {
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
    problem: () => (open ? undefined : NOT_CONNECTED),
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
