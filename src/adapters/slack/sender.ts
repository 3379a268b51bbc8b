import type { webApi } from "@slack/bolt";
import { MINUTE } from "../../base/time.js";
import type { Envelope, Sender } from "../../delivery/sender.js";
import { directMessageWith, isUser } from "./directory.js";
import { errorCode, toDeliveryError } from "./failures.js";
import { type Message, renderReply } from "./render.js";

export const PACE_MS = 1000;
/** Link previews would bury the notes. */
export const NO_PREVIEWS = { unfurl_links: false, unfurl_media: false };
/** Slack drops metadata whose type holds a dot. */
const EVENT_TYPE = "sigwatch_digest";
/** History is filtered by Slack's clock, which may be behind ours. */
const CLOCK_SKEW_MS = 5 * MINUTE;

export function slackSender(client: webApi.WebClient, workspace: string): Sender<Message> {
  return {
    workspace,
    paceMs: PACE_MS,
    render: renderReply,

    async post(message, { channel, id, thread }) {
      try {
        const metadata = { event_type: EVENT_TYPE, event_payload: { delivery_id: id } };
        const { ts } = await client.chat.postMessage({
          ...message,
          ...NO_PREVIEWS,
          channel,
          thread_ts: thread,
          metadata,
        });
        if (!ts) throw new Error("the answer named no message");
        return ts;
      } catch (error) {
        throw toDeliveryError(error);
      }
    },

    async find(envelope, since) {
      try {
        return await searchHistory(client, envelope, since);
      } catch (error) {
        if (isRefusedLookUp(error)) return undefined;
        throw toDeliveryError(error);
      }
    },
  };
}

async function searchHistory(client: webApi.WebClient, { channel, id, thread }: Envelope, since: number) {
  const pages = client.paginate(thread ? "conversations.replies" : "conversations.history", {
    channel: isUser(channel) ? await directMessageWith(client, channel) : channel,
    ts: thread,
    oldest: (Math.max(0, since - CLOCK_SKEW_MS) / 1000).toFixed(6),
    include_all_metadata: true,
  });
  for await (const page of pages) {
    const found = (page as webApi.ConversationsHistoryResponse).messages?.find(
      ({ metadata }) =>
        metadata?.event_type === EVENT_TYPE &&
        (metadata.event_payload as { delivery_id?: string })?.delivery_id === id,
    );
    if (found) return found.ts;
  }
  return undefined;
}

/** Slack will not show this history, as opposed to a fault that passes or a token that must be replaced. */
function isRefusedLookUp(error: unknown): boolean {
  const code = errorCode(error);
  const passes = /^(internal_error|fatal_error|service_unavailable|request_timeout|rate_?limited)$/;
  const tokenIsDead = /^(invalid_auth|account_inactive|token_revoked|token_expired)$/;
  return code !== undefined && !passes.test(code) && !tokenIsDead.test(code);
}
