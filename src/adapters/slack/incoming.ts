import { unique } from "../../base/collections.js";
import { withoutSlackMarkup } from "../../base/slack-markup.js";

/** What the person typed, without the mention of the bot. A channel keeps its id, since names change. */
export function typedText(text: string, botUserId: string): string {
  const named = text
    .replace(new RegExp(`<@${botUserId}(\\|[^<>]*)?>[,:]? ?`, "g"), "")
    .replace(/<([@#!])([^<>|]+)(?:\|([^<>]*))?>/g, (_, sigil: string, id: string, name?: string) =>
      sigil === "#" ? `#${id}` : sigil === "!" ? name || `@${id}` : sigil + (name || id),
    );
  return withoutSlackMarkup(named).replaceAll("\u00a0", " ").trim();
}

export interface PostedMessage {
  text?: string;
  attachments?: { title?: string; text?: string; fallback?: string }[];
  blocks?: { type: string; text?: { text?: string } }[];
}

/** All that a message says. Alerting tools put the error in sections or attachments, and only a title in `text`. */
export function wordsOf({ text, blocks = [], attachments = [] }: PostedMessage): string {
  const parts = [
    text,
    ...blocks.map((block) => block.text?.text),
    ...attachments.flatMap((attachment) => [attachment.title, attachment.text ?? attachment.fallback]),
  ];
  return unique(parts.filter(Boolean)).join("\n");
}
