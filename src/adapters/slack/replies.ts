import { setTimeout as sleep } from "node:timers/promises";
import type { types, webApi } from "@slack/bolt";
import type { Logger } from "pino";
import { InputError } from "../../base/errors.js";
import type { Response } from "../../features/chat.js";
import { type Reply, say } from "../../reply/reply.js";
import { isPersonal } from "./directory.js";
import { button, buttonRow, LIMITS, smallPrint } from "./elements.js";
import { causeOf, errorCode, toDeliveryError } from "./failures.js";
import { type Message, renderReply } from "./render.js";
import { NO_PREVIEWS, PACE_MS } from "./sender.js";

export const SHARE_ACTION = "share";
/** A `response_url` lasts five uses. One is kept for reporting a failure, and one for tidying up. */
export const MESSAGES_PER_RESPONSE_URL = 3;

const CANNOT_UPLOAD =
  "sigwatch may not upload files. Whoever runs it must add the scope `files:write` to the Slack app, and reinstall the app.";

/** Answers where a command was typed or a button pressed. */
export type Respond = (
  message:
    | (Message & { response_type: "ephemeral" | "in_channel"; replace_original: false })
    | { delete_original: true },
) => Promise<unknown>;

/** The ways in which an answer reaches a person. Digests and alerts go through the outbox instead. */
export class Replies {
  constructor(
    private readonly client: webApi.WebClient,
    private readonly log: Logger,
  ) {}

  /** Posts the lead, with the rest under it; or all of it in `thread`. */
  async post(reply: Reply, channel: string, thread?: string): Promise<void> {
    const [lead, ...rest] = renderReply(reply);
    const posted = await this.client.chat.postMessage({
      ...lead,
      ...NO_PREVIEWS,
      channel,
      thread_ts: thread,
    });
    const under = { channel: posted.channel ?? channel, thread_ts: thread ?? posted.ts };
    for (const message of rest) {
      await sleep(PACE_MS);
      await this.client.chat.postMessage({ ...message, ...NO_PREVIEWS, ...under });
    }
  }

  /** Shows a reply to `user` alone. A private message has no thread, so a long reply goes to their direct messages. */
  async showPrivately(response: Response, user: string, respond: Respond | undefined): Promise<void> {
    if (!respond) return this.post(response, user);
    const messages = renderReply(response);
    const isLong = messages.length > MESSAGES_PER_RESPONSE_URL;
    const shown = isLong ? [messages[0]] : messages;
    const notice = isLong
      ? [smallPrint("This is long, so all of it is on its way to your direct messages with sigwatch.")]
      : [];
    shown.at(-1)?.blocks.push(...notice);
    offerToShare(messages[0].blocks, response.shareCommand);
    await respondWith(shown, "ephemeral", respond);
    if (isLong) await this.post(response, user);
  }

  /** Call before showing the reply, which says that its file is there. */
  async upload({ file }: Response, channel: string, thread?: string): Promise<void> {
    if (!file) return;
    const upload = { channel_id: channel, filename: file.name, file: Buffer.from(file.content) };
    await this.client.filesUploadV2(thread ? { ...upload, thread_ts: thread } : upload).catch((error) => {
      throw errorCode(error) === "missing_scope" ? new InputError(CANNOT_UPLOAD) : error;
    });
  }

  /** Tells the channel of a changed subscription. The change stands even if this fails. */
  async announce({ announcement }: Response, channel: string): Promise<void> {
    if (!announcement || isPersonal(channel)) return;
    await this.post(announcement, channel).catch((error) =>
      this.log.warn({ channel, cause: causeOf(error) }, "Could not announce a changed subscription"),
    );
  }

  /** Does the work, and if it fails tells the person what happened and what to do. */
  async orExplain(
    work: () => Promise<unknown>,
    tell: (explanation: Reply) => Promise<unknown>,
  ): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof InputError))
        this.log.error({ cause: causeOf(error) }, "Could not answer in Slack");
      await tell(say(explanationOf(error)));
    }
  }
}

export async function respondWith(
  messages: Message[],
  audience: "ephemeral" | "in_channel",
  respond: Respond,
) {
  for (const message of messages) {
    await respond({ ...message, ...NO_PREVIEWS, response_type: audience, replace_original: false });
  }
}

/** Puts the button beside the reply's own, where those end the message. */
function offerToShare(blocks: types.KnownBlock[], command: string | undefined): void {
  if (!command || command.length > LIMITS.value) return;
  const share = button("Share to channel", SHARE_ACTION, command);
  const last = blocks.at(-1);
  if (last?.type === "actions" && last.elements.length < LIMITS.buttons) last.elements.push(share);
  else blocks.push(buttonRow([share]));
}

function explanationOf(error: unknown): string {
  if (error instanceof InputError) return error.message;
  const refusal = toDeliveryError(error);
  if (errorCode(error) && refusal.failure !== "uncertain") return `That did not work. ${refusal.message}`;
  return "sigwatch could not finish that. Try again; if it keeps failing, ask whoever runs sigwatch to look at its log.";
}
