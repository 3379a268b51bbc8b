import type { webApi } from "@slack/bolt";
import type { Logger } from "pino";
import type { Asker, Channel } from "../../features/chat.js";
import { ARCHIVED, causeOf, errorCode, NOT_A_MEMBER } from "./failures.js";

const OTHERS_DIRECT_MESSAGE =
  "sigwatch cannot post in a direct message between other people. " +
  "Run the command in a channel, or in your own direct message with @sigwatch.";
const UNSEEN_CHANNEL =
  "sigwatch is not in this conversation. If it is a private channel, run `/invite @sigwatch` there. " +
  "If it is a group message, use a channel or your own direct message with @sigwatch.";

export const isDirectMessage = (channel: string) => channel.startsWith("D");
export const isUser = (id: string) => /^[UW]/.test(id);
export const isPersonal = (channel: string) => isDirectMessage(channel) || isUser(channel);

export async function directMessageWith(client: webApi.WebClient, user: string): Promise<string> {
  const { channel } = await client.conversations.open({ users: user });
  if (!channel?.id) throw new Error("Slack named no channel for a direct message");
  return channel.id;
}

/** What Slack knows about people and channels. */
export class Directory {
  constructor(
    private readonly client: webApi.WebClient,
    readonly workspace: string,
    private readonly log: Logger,
  ) {}

  /** The place is always in the bot's own workspace, even when a guest of a shared channel asks. */
  asker(user: string, channel: string): Asker {
    return {
      user,
      place: { workspace: this.workspace, channel },
      zone: () => this.zoneOf(user),
      obstacle: () => this.obstacleIn(channel),
      findChannel: (idOrName) => this.findChannel(idOrName),
    };
  }

  async zoneOf(user: string): Promise<string | undefined> {
    try {
      return (await this.client.users.info({ user })).user?.tz;
    } catch (error) {
      this.log.warn({ cause: causeOf(error) }, "Could not read a person's time zone");
      return undefined;
    }
  }

  async obstacleIn(id: string): Promise<string | undefined> {
    return (await this.channelWithId(id)).obstacle;
  }

  private async channelWithId(id: string): Promise<Channel> {
    try {
      if (isDirectMessage(id)) {
        await this.client.conversations.open({ channel: id });
        return { id };
      }
      const { channel } = await this.client.conversations.info({ channel: id });
      const obstacle = channel?.is_archived
        ? ARCHIVED
        : channel?.is_member === false
          ? NOT_A_MEMBER
          : undefined;
      return { id, name: channel?.name, obstacle };
    } catch (error) {
      if (errorCode(error) === "channel_not_found")
        return { id, obstacle: isDirectMessage(id) ? OTHERS_DIRECT_MESSAGE : UNSEEN_CHANNEL };
      // Not knowing is no reason to refuse: the outbox reports a channel that turns out to be closed.
      this.log.warn({ channel: id, cause: causeOf(error) }, "Could not check whether a channel is open");
      return { id };
    }
  }

  /** A channel that was picked from Slack's list comes as its id. A pasted name is looked for among the bot's channels. */
  private async findChannel(idOrName: string): Promise<Channel | undefined> {
    if (/^[CG][A-Z\d]+$/.test(idOrName)) {
      const channel = await this.channelWithId(idOrName);
      // A name in capitals looks like an id.
      if (!channel.obstacle || /\d/.test(idOrName)) return channel;
    }
    const name = idOrName.toLowerCase();
    const found = (await this.channelsOf()).find((channel) =>
      [channel.name, channel.id?.toLowerCase()].includes(name),
    );
    return found?.id ? this.channelWithId(found.id) : undefined;
  }

  /** Those of a person, as far as the bot can see, or else the bot's own. */
  private async channelsOf(user?: string) {
    const channels = [];
    const query = { user, types: "public_channel,private_channel", limit: 999 };
    for await (const page of this.client.paginate("users.conversations", query))
      channels.push(...((page as webApi.UsersConversationsResponse).channels ?? []));
    return channels;
  }

  /** The channels that a person is in, as far as the bot can see, and their direct message with it. */
  async conversationsOf(user: string): Promise<Set<string>> {
    const ids = new Set([user, await directMessageWith(this.client, user)]);
    for (const { id } of await this.channelsOf(user)) if (id) ids.add(id);
    return ids;
  }
}
