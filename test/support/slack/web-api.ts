import {
  BOT_ID,
  BOT_USER,
  type ChannelState,
  directChannel,
  type Message,
  Refusal,
  TEAM,
  type Workspace,
} from "./workspace.js";

/** A call's arguments, with `blocks`, `metadata` and `view` parsed. */
export interface Args extends Record<string, unknown> {
  channel?: string;
  user?: string;
  cursor?: string;
  metadata?: Message["metadata"];
}

const TRIGGER_LIFE_MS = 3000;

/** The methods that take the bot token. Each says which scope it needs through `need`. */
export function webApi(
  slack: Workspace,
  need: (scope: string) => void,
  origin: () => string,
): Record<string, (args: Args) => object> {
  function visible(id = ""): ChannelState {
    const state = slack.channel(id);
    if (state.deleted || (state.private && !state.botIsMember)) throw new Refusal("channel_not_found");
    return state;
  }

  function family(id = "") {
    if (id.startsWith("D")) return "im";
    if (slack.channel(id).isGroupMessage) return "mpim";
    return slack.channel(id).private ? "groups" : "channels";
  }

  function page<Item>(items: Item[], { cursor, limit }: Args) {
    const start = Number(cursor ?? 0);
    const end = start + Math.min(Number(limit ?? 100), slack.pageSize);
    return {
      items: items.slice(start, end),
      response_metadata: { next_cursor: end < items.length ? String(end) : "" },
    };
  }

  function history(args: Args, select: (timeline: Message[]) => Message[]) {
    const state = visible(args.channel);
    need(`${family(args.channel)}:history`);
    if (!state.botIsMember) throw new Refusal("not_in_channel");
    const recent = select(slack.timeline(args.channel ?? "")).filter(
      ({ ts }) => Number(ts) > Number(args.oldest ?? 0),
    );
    const { items, response_metadata } = page(recent, args);
    const messages = items.map(({ ts, thread_ts, summary, blocks, metadata }) => ({
      ...{ type: "message", user: BOT_USER, bot_id: BOT_ID, ts, thread_ts, text: summary, blocks },
      metadata:
        String(args.include_all_metadata) === "true"
          ? metadata
          : metadata && { event_type: metadata.event_type },
    }));
    return { messages, has_more: response_metadata.next_cursor !== "", response_metadata };
  }

  return {
    "auth.test": () => ({ team: "Loopback", team_id: TEAM, user_id: BOT_USER, bot_id: BOT_ID }),

    "chat.postMessage": (args) => {
      need("chat:write");
      const channel = args.channel?.startsWith("U") ? directChannel(args.channel) : (args.channel ?? "");
      const state = visible(channel);
      if (state.archived) throw new Refusal("is_archived");
      if (!state.botIsMember) throw new Refusal("not_in_channel");
      const { metadata } = args;
      if (metadata && (!metadata.event_type || typeof metadata.event_payload !== "object")) {
        throw new Refusal("invalid_metadata_format");
      }
      const isDropped = metadata && !/^\w+$/.test(metadata.event_type);
      const { ts } = slack.store(channel, { ...args, metadata: isDropped ? undefined : metadata });
      return { channel, ts, ...(isDropped && { warning: "invalid_metadata_schema" }) };
    },

    "chat.postEphemeral": (args) => {
      need("chat:write");
      if (!visible(args.channel).botIsMember) throw new Refusal("not_in_channel");
      return { message_ts: slack.store(args.channel ?? "", args, args.user).ts };
    },

    "files.info": ({ file: id }) => {
      need("files:read");
      const file = slack.fileInfo.get(String(id));
      if (!file) throw new Refusal("file_not_found");
      return { file };
    },

    "files.getUploadURLExternal": ({ filename }) => {
      need("files:write");
      const id = slack.newId("F");
      slack.uploads.set(id, { name: String(filename) });
      return { file_id: id, upload_url: `${origin()}/upload/${id}` };
    },

    "files.completeUploadExternal": ({ files, channel_id, thread_ts }) => {
      need("files:write");
      if (!visible(String(channel_id)).botIsMember) throw new Refusal("not_in_channel");
      for (const { id } of JSON.parse(String(files))) {
        const upload = slack.uploads.get(id);
        if (upload?.content === undefined) throw new Refusal("file_not_found");
        Object.assign(upload, { channel: channel_id, thread: thread_ts });
      }
      return { files: JSON.parse(String(files)) };
    },

    "conversations.history": (args) =>
      history(args, (all) => all.filter(({ thread_ts }) => !thread_ts).reverse()),

    "conversations.replies": (args) =>
      history(args, (all) => {
        const thread = all.filter(({ ts, thread_ts }) => (thread_ts ?? ts) === args.ts);
        if (thread.length === 0) throw new Refusal("thread_not_found");
        return thread;
      }),

    "conversations.info": ({ channel: id }) => {
      need(`${family(id)}:read`);
      const state = visible(id);
      return {
        channel: {
          id,
          name: state.name,
          is_private: state.private,
          is_archived: state.archived,
          is_member: state.botIsMember,
        },
      };
    },

    "conversations.open": ({ channel, users }) => {
      need("im:write");
      const id = channel ?? directChannel(String(users));
      visible(id);
      if (family(id) !== "im") throw new Refusal("method_not_supported_for_channel_type");
      return { channel: { id } };
    },

    "users.conversations": (args) => {
      const families = { public_channel: "channels", private_channel: "groups", im: "im", mpim: "mpim" };
      const wanted = String(args.types ?? "public_channel")
        .split(",")
        .map((type) => families[type as keyof typeof families]);
      for (const name of wanted) need(`${name}:read`);
      const joined = [...slack.channels].filter(
        ([id, state]) =>
          wanted.includes(family(id)) &&
          !state.deleted &&
          (state.botIsMember || !state.private) &&
          (args.user ? (state.members?.includes(args.user) ?? true) : state.botIsMember),
      );
      const { items, response_metadata } = page(joined, args);
      return { channels: items.map(([id, { name }]) => ({ id, name })), response_metadata };
    },

    "users.info": ({ user = "" }) => {
      need("users:read");
      return { user: { id: user, tz: slack.zones.get(user) ?? "UTC" } };
    },

    "views.open": ({ trigger_id, view }) => {
      const trigger = slack.triggers.get(String(trigger_id));
      if (!trigger) throw new Refusal("invalid_trigger_id");
      if (Date.now() - trigger.issuedAt > TRIGGER_LIFE_MS) throw new Refusal("expired_trigger_id");
      slack.triggers.delete(String(trigger_id));
      return { view: { id: slack.storeView(slack.newId("V"), trigger.user, view).id } };
    },

    "views.update": ({ view_id, external_id, view }) => {
      const open = slack.views.findLast((known) =>
        view_id ? known.id === view_id : known.external_id === external_id,
      );
      if (!open) throw new Refusal("not_found");
      return { view: { id: slack.storeView(open.id, open.user, view).id } };
    },

    "views.publish": ({ user_id, view }) => ({
      view: { id: slack.storeView(`VHOME${user_id}`, String(user_id), view).id },
    }),
  };
}
