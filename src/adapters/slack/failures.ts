import { webApi } from "@slack/bolt";
import { messageOf } from "../../base/errors.js";
import { DeliveryError, type Failure } from "../../delivery/sender.js";

export const NOT_A_MEMBER = "sigwatch is not in the channel. Run `/invite @sigwatch` there.";
export const ARCHIVED = "The channel is archived. Unarchive it, or subscribe in another one.";
const RATE_LIMIT_WAIT_MS = 30_000;

const REFUSALS: { failure: Failure; codes: RegExp; explanation: string }[] = [
  {
    failure: "wait",
    codes: /^(rate_?limited|message_limit_exceeded)$/,
    explanation: "Slack asks sigwatch to slow down.",
  },
  { failure: "channel", codes: /^not_in_channel$/, explanation: NOT_A_MEMBER },
  { failure: "channel", codes: /^is_archived$/, explanation: ARCHIVED },
  {
    failure: "channel",
    codes: /^channel_not_found$/,
    explanation:
      "The channel is gone, or is private and sigwatch is not in it. Run `/invite @sigwatch` there.",
  },
  {
    failure: "channel",
    codes:
      /^(restricted_action\w*|no_permission|(ekm_)?access_denied|team_access_not_granted|messages_tab_disabled)$/,
    explanation: "The workspace does not let sigwatch post there. Ask a Slack admin to allow it.",
  },
  {
    failure: "channel",
    codes: /^(user_not_found|user_disabled|cannot_dm_bot)$/,
    explanation: "That account cannot be sent messages. Subscribe somewhere else.",
  },
  {
    failure: "installation",
    codes: /^(invalid_auth|not_authed|account_inactive|token_revoked|token_expired|not_allowed_token_type)$/,
    explanation:
      "Slack no longer accepts SLACK_BOT_TOKEN. Reinstall the app, set the new token and restart sigwatch.",
  },
  {
    failure: "installation",
    codes: /^missing_scope$/,
    explanation:
      "The Slack app lacks a scope. Run `sigwatch doctor` to see which, add it and reinstall the app.",
  },
  {
    failure: "message",
    codes:
      /^(invalid_(blocks|metadata|arg)\w*|msg_\w*too_long|metadata_\w+|no_text|cannot_reply_to_message|thread_not_found)$/,
    explanation: "Slack will not take this message. If it happens again, report it as a bug in sigwatch.",
  },
];

/** Slack's own name for what it refused, such as `not_in_channel`. */
export function errorCode(error: unknown): string | undefined {
  // The client puts a body that is not JSON, such as a proxy's error page, in the same field.
  return error instanceof webApi.WebAPIPlatformError && /^\w+$/.test(error.data.error)
    ? error.data.error
    : undefined;
}

/** Why a request failed, in a few words that hold nothing of the request. */
export function causeOf(error: unknown): string {
  if (error instanceof webApi.WebAPIPlatformError) return errorCode(error) ?? "the answer was not Slack's";
  if (error instanceof webApi.WebAPIHTTPError) return `HTTP ${error.statusCode}`;
  return error instanceof Error && error.cause ? causeOf(error.cause) : messageOf(error);
}

/** Whatever is not a known refusal counts as uncertain, so that it is looked up and tried again. */
export function toDeliveryError(error: unknown): DeliveryError {
  if (error instanceof webApi.WebAPIRateLimitedError) {
    return new DeliveryError(
      `Slack asks sigwatch to wait ${error.retryAfter} s.`,
      "wait",
      error.retryAfter * 1000,
    );
  }
  const code = errorCode(error) ?? "";
  const refusal = REFUSALS.find(({ codes }) => codes.test(code));
  if (!refusal)
    return new DeliveryError(`Slack did not confirm the request (${causeOf(error)}).`, "uncertain");
  const retryAfterMs = refusal.failure === "wait" ? RATE_LIMIT_WAIT_MS : undefined;
  return new DeliveryError(`${refusal.explanation} (${code})`, refusal.failure, retryAfterMs);
}
