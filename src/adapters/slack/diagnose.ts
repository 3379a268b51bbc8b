import { pino } from "pino";
import { messageOf } from "../../base/errors.js";
import type { SlackSettings } from "../../server/settings.js";
import { openConnection } from "./connection.js";
import { checkAppToken, checkBotToken, requireSigningSecret } from "./credentials.js";
import { HISTORY_SCOPES, NEEDED_SCOPES } from "./scopes.js";

export interface Diagnosis {
  subject: string;
  ok: boolean;
  detail: string;
}

const ADD_SCOPE = "Add it on the app's OAuth & Permissions page and reinstall the app.";

/** Checks the tokens and scopes. It posts nothing and opens no socket, so it is safe beside a running bot. */
export async function diagnoseSlack(settings: SlackSettings): Promise<Diagnosis[]> {
  const connection = openConnection(settings, pino({ enabled: false }));
  const { appToken } = settings;
  let scopes: Diagnosis[] = [];
  const tokens = await Promise.all([
    diagnosis("SLACK_BOT_TOKEN", async () => {
      const identity = await checkBotToken(settings, connection);
      scopes = diagnoseScopes(identity.scopes);
      return `Accepted for the workspace ${identity.workspaceName}.`;
    }),
    appToken
      ? diagnosis("SLACK_APP_TOKEN", async () => {
          await checkAppToken(appToken, connection);
          return "Accepted for Socket Mode.";
        })
      : diagnosis("SLACK_SIGNING_SECRET", async () => {
          requireSigningSecret(settings);
          return "Set, for HTTP mode. Only a request from Slack can show whether it is right.";
        }),
  ]);
  await connection.dispatcher.destroy();
  return [...tokens, ...scopes];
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
  const optional = Object.entries(HISTORY_SCOPES).map(([scope, where]) => ({
    subject: `scope ${scope} (optional)`,
    ok: true,
    detail: granted.includes(scope)
      ? "Granted."
      : `Not granted: in ${where}, a post that Slack did not confirm may appear twice. ${ADD_SCOPE}`,
  }));
  return [...needed, ...optional];
}
