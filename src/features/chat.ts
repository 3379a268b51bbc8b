import type { ChannelRef } from "../delivery/sender.js";
import type { Project } from "../model/note.js";
import type { Interest, Subscription } from "../model/subscription.js";
import type { Block, Reply } from "../reply/reply.js";

/** A channel that someone has named. */
export interface Channel {
  id: string;
  name?: string;
  /** Why the bot cannot post there, with the remedy. */
  obstacle?: string;
}

export interface Asker {
  place: ChannelRef;
  user: string;
  /** The person's own IANA time zone, where the chat system knows it. */
  zone?(): Promise<string | undefined>;
  /** Why the bot cannot post in `place`, with the remedy; undefined if it can. */
  obstacle?(): Promise<string | undefined>;
  /** Looks a channel up by its id or its name. Without this, a channel's name is its id. */
  findChannel?(idOrName: string): Promise<Channel | undefined>;
}

export interface Request extends Asker {
  /** Plain text: the adapter has undone its own system's escapes and link markup. Code fences stay. */
  text: string;
  /** Uploaded files, downloaded only if the command needs them. `read` may throw an `InputError`. */
  files?: { name: string; read(): Promise<Uint8Array> }[];
  /** Names a thread or direct message, in which a follow-up keeps the last question's subject. */
  conversation?: string;
  /** The id of the post that its thread hangs under, as the `Sender` gave it. */
  under?: string;
  /** The text is someone else's message: look it up, and never run it as a command. */
  lookUpOnly?: boolean;
}

export interface Response extends Reply {
  /** What the whole channel should be told, when the reply itself is private: a changed subscription. */
  announcement?: Reply;
  /** A command that gives this reply again, where it is worth sharing. At most 1,900 characters. */
  shareCommand?: string;
  /** To be uploaded with the reply. */
  file?: { name: string; content: string };
}

export interface Home {
  /** The viewer's clusters, then the newest releases, support dates and next removals. */
  overview: Block[];
  /** Every subscription in the workspace. The adapter shows only those that the viewer may see. */
  subscriptions: { subscription: Subscription; description: string; paused?: string }[];
}

export interface Choices {
  projects: {
    project: Project;
    sigs: { label: string; name: string }[];
    kinds: string[];
    minors: string[];
  }[];
}

/** The bot as an adapter sees it. Whatever goes wrong, a `Response` says what happened and what to do. */
export interface Chat {
  respond(request: Request): Promise<Response>;
  /** Stores what a form asked for, in place of the subscription `replacing`. The reply ends with a preview. */
  subscribe(asker: Asker, interests: Interest[], replacing?: string): Promise<Response>;
  /** Removes one subscription of `asker.place` by its id. */
  unsubscribe(asker: Asker, id: string): Promise<Response>;
  /** With the clusters of `channels`, which are those that the viewer is in. */
  home(workspace: string, channels?: ReadonlySet<string>): Promise<Home>;
  choices(): Promise<Choices>;
  /** The greeting for a channel that the bot has joined. Deliveries that waited for it go on. */
  joined(place: ChannelRef): Promise<Reply>;
  /** True the first time that any replica is given this event id. */
  isFirstDelivery(workspace: string, eventId: string): Promise<boolean>;
}
