import type { App } from "@slack/bolt";
import { isDirectMessage } from "../directory.js";
import { described, nameOf, type Upload } from "../files.js";
import { typedText } from "../incoming.js";
import type { Services } from "./services.js";

interface Heard {
  channel: string;
  ts: string;
  thread_ts?: string;
  user?: string;
  text?: string;
  files?: Upload[];
  subtype?: string;
  bot_id?: string;
  edited?: unknown;
}

/** Other subtypes are edits, deletions and Slack's own notices. */
const WRITTEN_BY_A_PERSON = [undefined, "file_share", "thread_broadcast"];

/** Mentions, direct messages, and the bot's arrival in a channel. */
export function listenToMessages(app: App, services: Services): void {
  const { chat, directory, replies, botUserId } = services;

  app.event("app_mention", async ({ event, body }) => {
    // A mention in a direct message also arrives as a message, and is answered as one.
    if (!isDirectMessage(event.channel))
      await answer(services, event, body.event_id, event.thread_ts ?? event.ts);
  });

  app.event("message", async ({ event, body }) => {
    const heard: Heard = event;
    if (event.channel_type === "im") await answer(services, heard, body.event_id, heard.thread_ts);
  });

  app.event("member_joined_channel", async ({ event, body }) => {
    if (event.user !== botUserId || !(await chat.isFirstDelivery(directory.workspace, body.event_id))) return;
    await replies.post(
      await chat.joined({ workspace: directory.workspace, channel: event.channel }),
      event.channel,
    );
  });
}

async function answer(services: Services, heard: Heard, eventId: string, thread: string | undefined) {
  const { chat, client, directory, replies, readFile, botUserId } = services;
  const { user, channel } = heard;
  if (!user || heard.bot_id || heard.edited || !WRITTEN_BY_A_PERSON.includes(heard.subtype)) return;
  await replies.orExplain(
    async () => {
      if (!(await chat.isFirstDelivery(directory.workspace, eventId))) return;
      const uploads = heard.files && (await Promise.all(heard.files.map((file) => described(client, file))));
      const response = await chat.respond({
        ...directory.asker(user, channel),
        text: typedText(heard.text ?? "", botUserId),
        files: uploads?.map((upload) => ({ name: nameOf(upload), read: () => readFile(upload) })),
        conversation: thread ? `${channel}/${thread}` : channel,
        under: heard.thread_ts,
      });
      await replies.upload(response, channel, thread);
      await replies.post(response, channel, thread);
      await replies.announce(response, channel);
    },
    // Where the channel itself is the trouble, the person still has to hear of it.
    (explanation) => replies.post(explanation, channel, thread).catch(() => replies.post(explanation, user)),
  );
}
