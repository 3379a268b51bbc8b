/**
 * A strict Slack on a loopback port, with the people who use it.
 *
 *   const slack = await startSlack({ history: true });
 *   spawn(…, { env: slack.env });  await slack.connected();
 *   const { text, ackMs } = await slack.command("subscribe node", { channel: "C1" });
 *   await slack.until(() => slack.messages("C1").length > 1);   // each has .text, .markup, .thread, .metadata
 *   slack.channel("C1", { archived: true });  slack.botTokenRevoked = true;  slack.disconnect("cut");
 *   slack.fault = ({ method }) => (method === "chat.postMessage" ? { type: "cut", stored: true } : undefined);
 */
import { type Entries, filledIn } from "./forms.js";
import { APP_TOKEN, BOT_TOKEN, type Delivery, SIGNING_SECRET, SlackServer } from "./server.js";
import {
  BOT_USER,
  CHANNEL,
  directChannel,
  type Message,
  manifest,
  TEAM,
  USER,
  type View,
} from "./workspace.js";

export { APP_TOKEN, BOT_TOKEN, type Call, type Fault, SIGNING_SECRET, signed } from "./server.js";
export * from "./workspace.js";

export interface From extends Pick<Delivery, "connection"> {
  user?: string;
  channel?: string;
}

export interface Writing extends From {
  thread?: string;
  /** From `slack.upload`. */
  files?: object[];
}

export interface Exchange {
  ackMs: number;
  /** From sending until the first reply. */
  replyMs: number;
  reply: Message;
  /** What a person reads in that reply. */
  text: string;
}

export interface SentEvent {
  ackMs: number;
  /** Delivers the same event id once more. */
  redeliver(how?: Pick<Delivery, "retryAttempt" | "connection">): Promise<{ ackMs: number }>;
}

/** The scope without which Slack does not send an event. */
const EVENT_SCOPES: Record<string, string> = {
  app_mention: "app_mentions:read",
  "message.im": "im:history",
  member_joined_channel: "channels:read",
};

export async function startSlack({ history = false } = {}): Promise<LoopbackSlack> {
  const slack = new LoopbackSlack();
  if (history) slack.scopes.add("channels:history").add("groups:history").add("mpim:history");
  return slack.start();
}

export class LoopbackSlack extends SlackServer {
  /** For `connectSlack`, in Socket Mode. */
  get settings() {
    return { botToken: BOT_TOKEN, appToken: APP_TOKEN, apiUrl: `${this.origin}/api/` };
  }

  /** For a child process in Socket Mode. */
  get env() {
    return { SLACK_BOT_TOKEN: BOT_TOKEN, SLACK_APP_TOKEN: APP_TOKEN, SLACK_API_URL: this.settings.apiUrl };
  }

  /** For a child process in HTTP mode. Set `requestUrl` too. */
  get httpEnv() {
    return {
      SLACK_BOT_TOKEN: BOT_TOKEN,
      SLACK_SIGNING_SECRET: SIGNING_SECRET,
      SLACK_API_URL: this.settings.apiUrl,
    };
  }

  /** Types `/k8s text` and waits for the first reply. `replies` goes on filling. */
  async command(text: string, from: From = {}): Promise<Exchange & { replies: Message[] }> {
    const start = performance.now();
    const { ackMs, replies } = await this.sendCommand(text, from);
    return { ...(await this.exchange(start, ackMs, () => replies[0])), replies };
  }

  /** The same, waiting only for the acknowledgement. */
  async sendCommand(text: string, { user = USER, channel = CHANNEL, connection }: From = {}) {
    const { url, messages } = this.newResponseUrl(channel, user);
    const payload = {
      ...{ command: manifest.features.slash_commands[0].command, text: asSlackSendsIt(text) },
      ...{
        team_id: TEAM,
        channel_id: channel,
        user_id: user,
        response_url: url,
        trigger_id: this.trigger(user),
      },
    };
    this.channel(channel);
    this.scopesUsed.add("commands");
    const { ackMs } = await this.deliver({ type: "slash_commands", payload, connection });
    return { ackMs, replies: messages };
  }

  /** Mentions the bot and waits for the first reply in the thread. */
  mention(text: string, writing: Writing = {}) {
    const ts = this.newTimestamp();
    const event = { type: "app_mention", ts, text: `<@${BOT_USER}> ${asSlackSendsIt(text)}` };
    return this.write(event, { channel: CHANNEL, ...writing }, writing.thread ?? ts);
  }

  /** Writes to the bot directly and waits for the first reply. */
  dm(text: string, writing: Omit<Writing, "channel"> = {}) {
    const subtype = writing.files && "file_share";
    const event = {
      type: "message",
      channel_type: "im",
      subtype,
      ts: this.newTimestamp(),
      text: asSlackSendsIt(text),
    };
    return this.write(event, { ...writing, channel: directChannel(writing.user ?? USER) }, writing.thread);
  }

  /** Presses a message's button and waits for the bot's next message in that channel. */
  async click(message: Message, label: string, from: From = {}): Promise<Exchange> {
    const start = performance.now();
    const next = this.nextMessage(({ channel }) => channel === message.channel);
    const { ackMs } = await this.press(message, label, from);
    return this.exchange(start, ackMs, next);
  }

  /** Presses the `nth` button of that label in a message or view, waiting only for the acknowledgement. */
  press(on: Message | View, label: string, { user, connection, nth = 0 }: From & { nth?: number } = {}) {
    const button = on.buttons.filter((candidate) => candidate.label === label)[nth];
    if (!button)
      throw new Error(`No button "${label}" among: ${on.buttons.map((other) => other.label).join(", ")}`);
    const actions = [{ type: "button", action_id: button.action_id, value: button.value }];
    if ("user" in on) {
      return this.interact(
        "block_actions",
        on.user,
        { actions, container: { type: "view" }, view: { id: on.id } },
        connection,
      );
    }
    const { channel, ts, thread_ts, visibleTo } = on;
    const presser = user ?? visibleTo ?? USER;
    const details = {
      actions,
      channel: { id: channel },
      container: {
        type: "message",
        channel_id: channel,
        message_ts: ts,
        thread_ts,
        is_ephemeral: Boolean(visibleTo),
      },
      // Slack does not keep a private message, so it cannot send it back.
      message: visibleTo
        ? undefined
        : { ts, thread_ts: thread_ts ?? (on.thread.length > 0 ? ts : undefined) },
      response_url: this.newResponseUrl(channel, presser, on).url,
    };
    return this.interact("block_actions", presser, details, connection);
  }

  /** Uses the message shortcut on somebody's message, and waits for the first reply. */
  async lookUp(
    message: Record<string, unknown>,
    { user = USER, channel = CHANNEL }: From = {},
  ): Promise<Exchange> {
    const start = performance.now();
    const { url, messages } = this.newResponseUrl(channel, user);
    const { ackMs } = await this.interact("message_action", user, {
      callback_id: manifest.features.shortcuts[0].callback_id,
      channel: { id: channel },
      message: { type: "message", ts: this.newTimestamp(), ...message },
      response_url: url,
    });
    return this.exchange(start, ackMs, () => messages[0]);
  }

  /** Adds the bot to a channel. */
  invite(channel: string): Promise<SentEvent> {
    this.channel(channel, { botIsMember: true });
    return this.event({ type: "member_joined_channel", user: BOT_USER, channel });
  }

  openHome(user = USER): Promise<View> {
    const event = { type: "app_home_opened", tab: "home", user, channel: directChannel(user) };
    return this.viewAfter(
      () => this.event(event),
      (view) => view.type === "home" && view.user === user,
    );
  }

  /** Does something, and waits for the next view that `matches`. */
  async viewAfter(act: () => Promise<unknown>, matches: (view: View) => unknown): Promise<View> {
    const before = this.views.length;
    await act();
    return this.until(() => this.views.slice(before).find(matches), `a view with ${matches}`);
  }

  /** Changes a form's menu that reports its changes. */
  choose(view: View, name: string, value: string) {
    const actions = [{ type: "static_select", action_id: name, selected_option: { value } }];
    return this.interact("block_actions", view.user, { actions, view: filledIn(view, { [name]: value }) });
  }

  /** Submits a form, and resolves with the acknowledgement, which holds any errors. */
  async submit(view: View, entries: Entries = {}) {
    const { ack } = await this.interact("view_submission", view.user, { view: filledIn(view, entries) });
    if (ack.view)
      this.storeView(ack.response_action === "push" ? this.newId("V") : view.id, view.user, ack.view);
    return ack;
  }

  /** Sends any event that the manifest subscribes to, waiting only for the acknowledgement. */
  async event(event: Record<string, unknown>, connection?: number): Promise<SentEvent> {
    const name = event.type === "message" ? `message.${event.channel_type}` : String(event.type);
    if (!manifest.settings.event_subscriptions.bot_events.includes(name))
      throw new Error(`manifest.yml lacks ${name}`);
    const scope = EVENT_SCOPES[name];
    if (scope && !this.scopes.has(scope)) throw new Error(`Slack sends ${name} only with the scope ${scope}`);
    if (scope) this.scopesUsed.add(scope);
    const payload = {
      type: "event_callback",
      team_id: TEAM,
      event_id: this.newId(`Ev${Date.now()}x`),
      event,
    };
    const { ackMs } = await this.deliver({ type: "events_api", payload, connection });
    return {
      ackMs,
      redeliver: (how = { retryAttempt: 1 }) => this.deliver({ type: "events_api", payload, ...how }),
    };
  }

  private async write(event: object, writing: Writing & { channel: string }, answeredIn: string | undefined) {
    const { user = USER, channel, thread, files, connection } = writing;
    const start = performance.now();
    const next = this.nextMessage(
      (message) => message.channel === channel && message.thread_ts === answeredIn,
    );
    const sent = await this.event({ ...event, user, channel, thread_ts: thread, files }, connection);
    return { ...sent, ...(await this.exchange(start, sent.ackMs, next)), thread: answeredIn };
  }

  /** Looks among what is posted from now on, passing over the outbox's posts, which carry metadata. */
  private nextMessage(matches: (message: Message) => boolean): () => Message | undefined {
    const before = this.posted.length;
    return () => this.posted.slice(before).find((message) => !message.metadata && matches(message));
  }

  private async exchange(start: number, ackMs: number, look: () => Message | undefined): Promise<Exchange> {
    const reply = await this.until(look, "a reply");
    return { ackMs, replyMs: performance.now() - start, reply, text: reply.text };
  }

  private interact(type: string, user: string, details: object, connection?: number) {
    const payload = {
      type,
      team: { id: TEAM },
      user: { id: user },
      trigger_id: this.trigger(user),
      ...details,
    };
    return this.deliver({ type: "interactive", payload, connection });
  }

  private trigger(user: string): string {
    const id = this.newId("trigger");
    this.triggers.set(id, { user, issuedAt: Date.now() });
    return id;
  }
}

/** Slack escapes three characters, and links channels, addresses and whatever looks like a host name. */
function asSlackSendsIt(typed: string): string {
  return typed
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/#(C[A-Z\d]+)\b/g, "<#$1|>")
    .replace(/(https?:\/\/\S+)|\b[a-z][a-z0-9.-]*\.(?:io|com|org)\b(?:\/[\w/-]+)?/g, (name, address) =>
      address ? linked(address) : `<http://${name}|${name}>`,
    );
}

/** Slack's client labels a long pasted address with its two ends. */
function linked(address: string): string {
  const bare = address.replace(/^https?:\/\//, "");
  return bare.length > 40 ? `<${address}|${bare.slice(0, 24)}…${bare.slice(-4)}>` : `<${address}>`;
}
