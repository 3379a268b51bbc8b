import { withCommas } from "../base/text.js";
import type { Subject } from "../model/subject.js";

/** A run of text in one style. `text` is literal, never markup, and may hold line breaks. */
export interface Span {
  text: string;
  bold?: boolean;
  italic?: boolean;
  /** `block` stands on lines of its own. */
  code?: "inline" | "block";
  /** An http(s) address. */
  href?: string;
  /** The chat system's id of a person or channel; `text` is for systems that cannot show one. */
  mention?: { type: "user" | "channel"; id: string };
}

export type Rich = Span[];

/** A button. Pressing it is the same as typing its command, so it needs no state. */
export interface Action {
  label: string;
  command: string;
  /** "Yes" does the same. */
  confirms?: boolean;
}

export type Block =
  | { type: "heading"; text: string }
  | { type: "text"; text: Rich }
  | { type: "list"; items: Rich[] }
  /** One change or finding, with a line of small print under it. */
  | { type: "entry"; text: Rich; details: Rich }
  /** A footnote. Queued replies are stored with this tag. */
  | { type: "aside"; text: Rich }
  | { type: "actions"; actions: Action[] };

/** What one entry of a digest or an alert is about. */
export interface Listed {
  project: string;
  /** Their ids. An entry that only a table gives has none. */
  changes: string[];
  subjects?: Subject[];
  cves?: string[];
}

/** What the bot says, as JSON that belongs to no chat system. */
export interface Reply {
  /** One line that makes sense alone, for notifications. */
  summary: string;
  /** The lead, which should fit one screen. */
  blocks: Block[];
  /** The rest, of any length. */
  thread?: Block[];
  /** Its entries in the order shown, for a follow-up such as "tell me more about the first one". */
  listed?: Listed[];
}

type Part = string | Span | Rich | false | undefined;

/** Joins strings and spans into rich text, leaving out what is absent. */
export function rich(...parts: Part[]): Rich {
  return parts.flatMap((part) => (!part ? [] : typeof part === "string" ? { text: part } : part));
}

export function joined(parts: Part[], separator = " · "): Rich {
  return parts
    .map((part) => rich(part))
    .filter((part) => part.length > 0)
    .flatMap((part, position) => (position === 0 ? part : [{ text: separator }, ...part]));
}

export const bold = (text: string): Span => ({ text, bold: true });
export const code = (text: string): Span => ({ text, code: "inline" });
export const link = (text: string, href: string | undefined): Span => (href ? { text, href } : { text });

export const heading = (text: string): Block => ({ type: "heading", text });
export const paragraph = (...parts: Part[]): Block => ({ type: "text", text: rich(...parts) });
export const footnote = (...parts: Part[]): Block => ({ type: "aside", text: rich(...parts) });
export const list = (items: Rich[]): Block => ({ type: "list", items });

/** Puts blocks one below another, leaving out what is absent or has nothing in it. */
export function stacked(...parts: (Block | readonly Block[] | false | undefined)[]): Block[] {
  const isEmpty = (block: Block) =>
    ("items" in block ? block.items : "text" in block ? block.text : block.actions).length === 0;
  return parts.flatMap((part) => part || []).filter((block) => !isEmpty(block));
}

/** A list under its title, unless it is empty. */
export const section = (title: string, items: Rich[]): Block[] =>
  items.length > 0 ? [paragraph(bold(title)), list(items)] : [];

/** Sources in brackets, to follow what they back; nothing where there are none. */
export const cited = (sources: Part): Rich => (rich(sources).length > 0 ? rich(" (", sources, ")") : []);

/** `A, B and C`. */
export const andList = (items: readonly string[]) =>
  items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : items.join("");

export function plainText(text: Rich): string {
  return text.map((span) => span.text).join("");
}

/** A sentence of the bot's own, in which `backticks` mark code. */
export function sentence(text: string): Rich {
  return text.split(/`([^`\n]+)`/).flatMap((part, position) => (position % 2 ? code(part) : rich(part)));
}

/** A reply of one sentence. */
export function say(text: string): Reply {
  return { summary: plainText(sentence(text)), blocks: [paragraph(sentence(text))] };
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${withCommas(count)} ${count === 1 ? noun : plural}`;
}

export const channelMention = (id: string): Span => ({ text: `#${id}`, mention: { type: "channel", id } });

export const userMention = (id: string): Span => ({ text: id, mention: { type: "user", id } });

/** `2026-03-01 14:05 UTC`. */
export function utcTime(time: number): string {
  return `${new Date(time).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}
