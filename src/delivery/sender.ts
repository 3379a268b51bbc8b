import type { Reply } from "../reply/reply.js";

/** A channel or direct message. A user's id as `channel` means the direct message with them. */
export interface ChannelRef {
  workspace: string;
  channel: string;
}

export interface Envelope {
  channel: string;
  /** Unique to this message and the same on every try. */
  id: string;
  /** The lead's id in the chat system, for a message in its thread. */
  thread?: string;
}

export type Failure =
  /** Nothing was posted; ask again after `retryAfterMs`. */
  | "wait"
  /** The message may exist. */
  | "uncertain"
  /** Nothing can be posted in this channel until a person acts. */
  | "channel"
  /** Nothing can be posted anywhere until a person acts. */
  | "installation"
  /** The chat system will never take this message. */
  | "message";

/** Its message names the cause and the remedy. */
export class DeliveryError extends Error {
  constructor(
    message: string,
    readonly failure: Failure,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** What an adapter gives the outbox. Both requests throw `DeliveryError` alone, and never retry. */
export interface Sender<Message = unknown> {
  readonly workspace: string;
  /** The least time between two posts to one channel. */
  readonly paceMs: number;
  /** The lead first, then its thread. The same reply always gives the same messages. */
  render(reply: Reply): Message[];
  /** Resolves to the message's id in the chat system. */
  post(message: Message, envelope: Envelope): Promise<string>;
  /** The id of a message posted under this envelope since then. Undefined if absent, or history may not be read. */
  find(envelope: Envelope, since: number): Promise<string | undefined>;
}
