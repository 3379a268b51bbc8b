import { webApi } from "@slack/bolt";
import pRetry from "p-retry";
import { InputError } from "../../base/errors.js";
import type { SlackSettings } from "../../server/settings.js";
import type { Connection } from "./connection.js";
import { causeOf, errorCode, toDeliveryError } from "./failures.js";

export interface Identity {
  workspace: string;
  workspaceName: string;
  botId: string;
  botUserId: string;
  /** Absent if Slack did not list them. */
  scopes?: string[];
}

const REMEDIES = {
  SLACK_BOT_TOKEN: "Copy the Bot User OAuth Token (xoxb-…) from the app's OAuth & Permissions page.",
  SLACK_APP_TOKEN:
    "Create an app-level token (xapp-…) with the connections:write scope on the app's Basic Information page.",
};

export async function checkBotToken(settings: SlackSettings, connection: Connection): Promise<Identity> {
  const answer = await tryToken("SLACK_BOT_TOKEN", settings.botToken, connection, (client) =>
    client.auth.test(),
  );
  if (!answer.team_id || !answer.user_id || !answer.bot_id) {
    throw new InputError(`SLACK_BOT_TOKEN is not a bot's token. ${REMEDIES.SLACK_BOT_TOKEN}`);
  }
  return {
    workspace: answer.team_id,
    workspaceName: answer.team ?? answer.team_id,
    botId: answer.bot_id,
    botUserId: answer.user_id,
    scopes: answer.response_metadata?.scopes,
  };
}

/** Gives the address of a WebSocket. */
export async function checkAppToken(appToken: string, connection: Connection): Promise<string> {
  const open = (client: webApi.WebClient) => client.apps.connections.open();
  return (await tryToken("SLACK_APP_TOKEN", appToken, connection, open)).url ?? "";
}

async function tryToken<Answer>(
  setting: keyof typeof REMEDIES,
  token: string,
  connection: Connection,
  call: (client: webApi.WebClient) => Promise<Answer>,
): Promise<Answer> {
  // Checked first, because the error for an illegal header would quote the token.
  if (!/^[!-~]+$/.test(token)) {
    throw new InputError(
      `${setting} is empty, or holds a space or another stray character. ${REMEDIES[setting]}`,
    );
  }
  const client = new webApi.WebClient(token, connection.patient);
  const mayPass = (error: unknown) => toDeliveryError(error).failure === "uncertain";
  try {
    return await pRetry(() => call(client), {
      retries: 3,
      minTimeout: 200,
      shouldRetry: ({ error }) => mayPass(error),
    });
  } catch (error) {
    const code = errorCode(error);
    if (code) throw new InputError(`Slack refused ${setting} (${code}). ${REMEDIES[setting]}`);
    throw new InputError(
      `Cannot reach Slack at ${new URL(connection.once.slackApiUrl).origin} to check ${setting} (${causeOf(error)}). ` +
        "Check the network, HTTPS_PROXY and SLACK_API_URL.",
    );
  }
}
