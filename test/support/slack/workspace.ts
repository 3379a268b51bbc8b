import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { buttonsOf, type KitBlock, markupOf, messageProblem, readable, viewProblem } from "./block-kit.js";

export const manifestText = readFileSync(new URL("../../../manifest.yml", import.meta.url), "utf8");
export const manifest = parse(manifestText);

export const TEAM = "T0TEAM";
export const BOT_USER = "U0BOT";
export const BOT_ID = "B0BOT";
/** Who asks, and where, unless a test says otherwise. */
export const USER = "U0ALICE";
export const CHANNEL = "C0GENERAL";

/** The id of the bot's direct message with a person. Any other `D…` id is between other people. */
export const directChannel = (user: string) => `DBOT${user}`;

export interface ChannelState {
  name?: string;
  private: boolean;
  /** A direct message among several people. Its id looks like a channel's. */
  isGroupMessage?: boolean;
  archived: boolean;
  deleted: boolean;
  botIsMember: boolean;
  /** Absent for everybody. */
  members?: string[];
}

export interface Message {
  channel: string;
  ts: string;
  thread_ts?: string;
  /** The notification text. */
  summary: string;
  blocks: KitBlock[];
  /** The blocks' mrkdwn, with the addresses of links. */
  markup: string;
  /** What a person reads. */
  text: string;
  buttons: ReturnType<typeof buttonsOf>;
  metadata?: { event_type: string; event_payload: Record<string, unknown> };
  /** Set for a private answer. */
  visibleTo?: string;
  deleted?: boolean;
  /** The messages under it. */
  thread: Message[];
  /** The request as it was made. */
  raw: Record<string, unknown>;
}

export interface View {
  id: string;
  user: string;
  type: "modal" | "home";
  blocks: KitBlock[];
  external_id?: string;
  callback_id?: string;
  private_metadata?: string;
  text: string;
  buttons: ReturnType<typeof buttonsOf>;
}

/** Slack's `ok: false`. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    readonly detail?: string,
  ) {
    super(detail ? `${code}: ${detail}` : code);
  }
}

/** What Slack remembers. A `C…` channel exists from its first use: public, with the bot and everybody in it. */
export class Workspace {
  scopes = new Set<string>(manifest.oauth_config.scopes.bot);
  botTokenRevoked = false;
  appTokenRevoked = false;
  /** The most that one page of a list holds, whatever limit is asked for. */
  pageSize = 100;
  readonly zones = new Map<string, string>();
  /** Everything the bot has said, oldest first, private answers included. */
  readonly posted: Message[] = [];
  /** Every state of every view, oldest first. */
  readonly views: View[] = [];
  readonly triggers = new Map<string, { user: string; issuedAt: number }>();
  readonly channels = new Map<string, ChannelState>();
  readonly fileInfo = new Map<string, object>();
  /** The files that the bot has uploaded, by id. One has a channel once its upload is complete. */
  readonly uploads = new Map<string, { name: string; content?: string; channel?: string; thread?: string }>();
  private readonly timelines = new Map<string, Message[]>();
  private serial = 0;
  private lastMicroseconds = 0;

  newId(prefix: string): string {
    return `${prefix}${++this.serial}`;
  }

  newTimestamp(): string {
    this.lastMicroseconds = Math.max(this.lastMicroseconds + 1, Date.now() * 1000);
    return String(this.lastMicroseconds).replace(/\d{6}$/, ".$&");
  }

  /** Reads a channel's state, after applying any changes. */
  channel(id: string, changes: Partial<ChannelState> = {}): ChannelState {
    const isDirect = id.startsWith("D");
    const usual = {
      private: isDirect,
      archived: false,
      deleted: !/^[CGD]/.test(id),
      botIsMember: !isDirect || id.startsWith("DBOT"),
    };
    const state = { ...usual, ...this.channels.get(id), ...changes };
    this.channels.set(id, state);
    return state;
  }

  /** The bot's messages that everyone in the channel sees, outside threads. Takes a user's id for their direct messages. */
  messages(channel: string): Message[] {
    const id = channel.startsWith("U") ? directChannel(channel) : channel;
    return this.timeline(id).filter((message) => !message.thread_ts);
  }

  /** The same, with the messages in threads, in the order of posting. */
  timeline(channel: string): Message[] {
    return this.timelines.get(channel) ?? [];
  }

  store(channel: string, raw: Record<string, unknown>, visibleTo?: string): Message {
    const {
      text: summary = "",
      blocks = [],
      thread_ts,
      metadata,
    } = raw as Partial<Pick<Message, "text" | "blocks" | "thread_ts" | "metadata">>;
    const problem = messageProblem(blocks);
    if (problem) throw new Refusal(problem.error, problem.detail);
    if (!summary && blocks.length === 0) throw new Refusal("no_text");
    if (summary.length > 40_000) throw new Refusal("msg_too_long");
    const markup = blocks.length > 0 ? markupOf(blocks) : summary;
    const ts = this.newTimestamp();
    const message: Message = {
      channel,
      ts,
      thread_ts,
      summary,
      blocks,
      markup,
      text: readable(markup),
      buttons: buttonsOf(blocks),
      metadata,
      visibleTo,
      thread: [],
      raw,
    };
    this.posted.push(message);
    if (!visibleTo) {
      const timeline = this.timeline(channel);
      if (thread_ts) timeline.findLast((lead) => lead.ts === thread_ts)?.thread.push(message);
      this.timelines.set(channel, [...timeline, message]);
    }
    return message;
  }

  storeView(id: string, user: string, candidate: unknown): View {
    const problem = viewProblem(candidate);
    if (problem) throw new Refusal("invalid_arguments", problem);
    const sent = candidate as View;
    const view = {
      ...sent,
      id,
      user,
      text: readable(markupOf(sent.blocks)),
      buttons: buttonsOf(sent.blocks),
    };
    this.views.push(view);
    return view;
  }
}
