import { once } from "node:events";
import { pino } from "pino";
import { WebSocket } from "undici";
import { messageOf } from "../../base/errors.js";
import type { SlackSettings } from "../../server/settings.js";
import { type Connection, openConnection } from "./connection.js";
import { checkAppToken, checkBotToken } from "./credentials.js";
import { SOCKET_REMEDY } from "./receivers.js";
import { NEEDED_SCOPES, OPTIONAL_SCOPES } from "./scopes.js";

export interface Diagnosis {
  subject: string;
  ok: boolean;
  detail: string;
}

const ADD_SCOPE = "Add it on the app's OAuth & Permissions page and reinstall the app.";
const HANDSHAKE_MS = 10_000;

/** Checks the tokens, the scopes and the way to Slack. It posts nothing. */
export async function diagnoseSlack(settings: SlackSettings): Promise<Diagnosis[]> {
  const connection = openConnection(settings, pino({ enabled: false }));
  const { appToken } = settings;
  const following: Diagnosis[] = [];
  const tokens = [
    await diagnosis("SLACK_BOT_TOKEN", async () => {
      const identity = await checkBotToken(settings, connection);
      following.push(...diagnoseScopes(identity.scopes));
      return `Accepted for the workspace ${identity.workspaceName}.`;
    }),
    await diagnosis(appToken ? "SLACK_APP_TOKEN" : "SLACK_SIGNING_SECRET", async () => {
      if (!appToken) return "Set, for HTTP mode. Only a request from Slack can show whether it is right.";
      const address = await checkAppToken(appToken, connection);
      following.unshift(await diagnosis("WebSocket", () => tryHandshake(address, connection)));
      return "Accepted for Socket Mode.";
    }),
  ];
  await connection.dispatcher.destroy();
  return [...tokens, ...following];
}

/** Closes at once, because Slack shares a running bot's events among all open sockets. */
async function tryHandshake(address: string, { dispatcher }: Connection): Promise<string> {
  const socket = new WebSocket(address, { dispatcher });
  const signal = AbortSignal.timeout(HANDSHAKE_MS);
  const [event] = await Promise.race([once(socket, "open", { signal }), once(socket, "close")]).catch(
    () => [],
  );
  socket.close();
  // The rest of the address is a ticket.
  const { host } = new URL(address);
  if (event?.type === "open") return `Opened to ${host}.`;
  throw new Error(`Slack's API answers, but no WebSocket opens to ${host}. ${SOCKET_REMEDY}`);
}

async function diagnosis(subject: string, check: () => Promise<string>): Promise<Diagnosis> {
  try {
    return { subject, ok: true, detail: await check() };
  } catch (error) {
    return { subject, ok: false, detail: messageOf(error) };
  }
}

function diagnoseScopes(granted: string[] | undefined): Diagnosis[] {
  if (!granted) {
    return [{ subject: "scopes", ok: true, detail: "Not checked: Slack's answer did not list them." }];
  }
  const needed = Object.entries(NEEDED_SCOPES).map(([scope, purpose]) => ({
    subject: `scope ${scope}`,
    ok: granted.includes(scope),
    detail: granted.includes(scope) ? "Granted." : `Missing: sigwatch needs it to ${purpose}. ${ADD_SCOPE}`,
  }));
  const optional = Object.entries(OPTIONAL_SCOPES).map(([scope, without]) => ({
    subject: `scope ${scope} (optional)`,
    ok: true,
    detail: granted.includes(scope) ? "Granted." : `Not granted: ${without}. ${ADD_SCOPE}`,
  }));
  return [...needed, ...optional];
}
