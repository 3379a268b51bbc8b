import { unique } from "../../base/collections.js";

const ENTITIES: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };

/**
 * What the person typed, without the mention of the bot. Slack escapes three characters, and wraps
 * mentions and anything like a host name (`networking.k8s.io`) in angle brackets, even inside code.
 */
export function typedText(text: string, botUserId: string): string {
  return text
    .replace(new RegExp(`<@${botUserId}(\\|[^<>]*)?>[,:]? ?`, "g"), "")
    .replace(/<([@#!])([^<>|]+)(?:\|([^<>]*))?>/g, (_, sigil: string, id: string, name?: string) =>
      sigil === "!" ? name || `@${id}` : sigil + (name || id),
    )
    .replace(
      /<([a-z][a-z+.-]*:[^<>|\s]+)(?:\|([^<>]*))?>/gi,
      (_, address: string, words?: string) => words || address,
    )
    .replace(/&(?:amp|lt|gt);/g, (entity) => ENTITIES[entity] ?? entity)
    .replaceAll("\u00a0", " ")
    .trim();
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
