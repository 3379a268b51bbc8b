import { printable } from "./printable.js";
import type { Block, Reply, Rich, Span } from "./reply.js";

const escaped = (text: string) => printable(text).replace(/[\\`*_[\]<]/g, "\\$&");

function fenced(text: string, least: number, padding: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = "`".repeat(Math.max(least, longestRun + 1));
  return `${fence}${padding}${printable(text)}${padding}${fence}`;
}

function spanToMarkdown(span: Span): string {
  if (span.code === "block") return fenced(span.text, 3, "\n");
  const inner = span.text.trim();
  if (!inner) return printable(span.text);
  let text = span.code ? fenced(inner, 1, inner.includes("`") ? " " : "") : escaped(inner);
  if (span.href)
    text = `[${text}](${printable(span.href).replaceAll("(", "%28").replaceAll(")", "%29").replace(/\s/g, "%20")})`;
  if (span.italic) text = `*${text}*`;
  if (span.bold) text = `**${text}**`;
  return printable(span.text.replace(inner, () => text));
}

const richToMarkdown = (text: Rich) => text.map(spanToMarkdown).join("");
const item = (text: string) => `- ${text.replaceAll("\n", "\n  ")}`;

function blockToMarkdown(block: Block): string {
  switch (block.type) {
    case "heading":
      return `## ${escaped(block.text)}`;
    case "list":
      return block.items.map((text) => item(richToMarkdown(text))).join("\n");
    case "entry":
      return item(`${richToMarkdown(block.text)}\n${richToMarkdown(block.details)}`);
    case "actions":
      return "";
    default:
      return richToMarkdown(block.text);
  }
}

export function replyToMarkdown(reply: Reply): string {
  return [...reply.blocks, ...(reply.thread ?? [])].map(blockToMarkdown).filter(Boolean).join("\n\n");
}
