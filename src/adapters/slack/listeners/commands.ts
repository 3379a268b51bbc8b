import type { App, BlockButtonAction, MessageShortcut, RespondFn } from "@slack/bolt";
import { InputError } from "../../../base/errors.js";
import type { Request } from "../../../features/chat.js";
import { footnote, type Reply } from "../../../reply/reply.js";
import { directMessageWith } from "../directory.js";
import { errorCode } from "../failures.js";
import { typedText, wordsOf } from "../incoming.js";
import { COMMAND_ACTION, renderReply } from "../render.js";
import { MESSAGES_PER_RESPONSE_URL, type Respond, respondWith, SHARE_ACTION } from "../replies.js";
import { openForm } from "./form.js";
import type { Services } from "./services.js";

export const SLASH_COMMAND = "/k8s";
export const LOOK_UP_SHORTCUT = "look_up";

/** Where something was typed or pressed, and the way back to the person who did it. */
interface Origin {
  user: string;
  channel: string;
  thread?: string;
  trigger: string;
  /** Absent for a button in a modal or the Home tab. */
  respond?: Respond;
}

/** The slash command, the buttons under a reply, and the message shortcut. All are answered privately. */
export function listenToCommands(app: App, services: Services): void {
  const { replies, botUserId } = services;
  const orExplain = ({ user, respond }: Origin, work: () => Promise<void>) =>
    replies.orExplain(work, (explanation) =>
      replies.showPrivately(explanation, user, respond).catch(() => replies.post(explanation, user)),
    );

  app.command(SLASH_COMMAND, async ({ command, respond }) => {
    const origin = {
      user: command.user_id,
      channel: command.channel_id,
      trigger: command.trigger_id,
      respond,
    };
    await orExplain(origin, () => run(services, origin, typedText(command.text, botUserId)));
  });

  app.action<BlockButtonAction>(new RegExp(`^${COMMAND_ACTION}:`), async ({ action, body, respond }) => {
    const origin = body.channel
      ? originIn(services, body.channel.id, body, respond)
      : await originInView(services, body);
    await orExplain(origin, () => run(services, origin, action.value ?? ""));
  });

  app.action<BlockButtonAction>(SHARE_ACTION, async ({ action, body, respond }) => {
    const origin = originIn(services, body.channel?.id ?? body.container.channel_id, body, respond);
    await orExplain(origin, () => share(services, origin, action.value ?? ""));
  });

  app.shortcut<MessageShortcut>(LOOK_UP_SHORTCUT, async ({ shortcut, respond }) => {
    const origin = originIn(services, shortcut.channel.id, shortcut, respond);
    await orExplain(origin, async () => {
      const text = typedText(wordsOf(shortcut.message), botUserId);
      if (!text)
        throw new InputError("That message has no text to look up. Copy the error and ask with `/k8s`.");
      await answer(services, origin, { text, lookUpOnly: true });
    });
  });
}

/** What is done in a thread is answered in that thread. */
function originIn(
  { client }: Services,
  channel: string,
  body: BlockButtonAction | MessageShortcut,
  respond: RespondFn,
): Origin {
  const parent: string | undefined =
    body.message?.thread_ts ?? ("container" in body ? body.container.thread_ts : undefined);
  // The lead of a thread names itself as its parent.
  const thread = parent === body.message?.ts ? undefined : parent;
  const user = body.user.id;
  const inThread: Respond = async (message) => {
    if ("delete_original" in message) return respond(message);
    if (message.response_type === "in_channel") return respond({ ...message, thread_ts: thread });
    // A response_url puts only public messages in a thread. The Web API can, where the bot is a member.
    const { text, blocks } = message;
    return client.chat.postEphemeral({ channel, user, thread_ts: thread, text, blocks }).catch((error) => {
      if (!errorCode(error)) throw error;
      return respond(message);
    });
  };
  return { user, channel, thread, trigger: body.trigger_id, respond: thread ? inThread : respond };
}

/** A button in a modal or the Home tab has no channel and no `response_url`, so it is answered by direct message. */
async function originInView({ client }: Services, body: BlockButtonAction): Promise<Origin> {
  return {
    user: body.user.id,
    channel: await directMessageWith(client, body.user.id),
    trigger: body.trigger_id,
  };
}

async function run(services: Services, origin: Origin, text: string): Promise<void> {
  if (text.toLowerCase() === "subscribe") await openForm(services, origin);
  else await answer(services, origin, { text });
}

async function answer(
  { chat, directory, replies }: Services,
  origin: Origin,
  asked: Pick<Request, "text" | "lookUpOnly">,
) {
  const response = await chat.respond({ ...directory.asker(origin.user, origin.channel), ...asked });
  await replies.upload(response, origin.channel, origin.thread);
  await Promise.all([
    replies.showPrivately(response, origin.user, origin.respond),
    replies.announce(response, origin.channel),
  ]);
}

/** The button holds only the command, so the answer is worked out again. */
async function share({ chat, directory, replies }: Services, origin: Origin, command: string): Promise<void> {
  const { user, channel, thread, respond } = origin;
  const response = await chat.respond({ ...directory.asker(user, channel), text: command });
  // No longer worth sharing: a refusal, say, which is for the person alone.
  if (!response.shareCommand) return replies.showPrivately(response, user, respond);

  const credit = footnote("Shared by ", { text: user, mention: { type: "user", id: user } });
  const shared: Reply = { ...response, blocks: [...response.blocks, credit] };
  const obstacle = await directory.obstacleIn(channel);
  if (obstacle && respond) {
    // A response_url reaches channels that the bot is not in, but only with a few messages.
    const messages = renderReply(shared);
    if (messages.length > MESSAGES_PER_RESPONSE_URL)
      throw new InputError(`This answer needs a thread. ${obstacle}`);
    await respondWith(messages, "in_channel", respond);
  } else {
    await replies.post(shared, channel, thread);
  }
  await respond?.({ delete_original: true });
}
