import { printable } from "../../reply/printable.js";
import type { Rich, Span } from "../../reply/reply.js";
import { tidied } from "./spans.js";

/** Slack reads a mark only at the edge of a word, and takes this for such an edge. */
const ZERO_WIDTH_SPACE = "\u200b";
/** mrkdwn has no escape for its marks, but this invisible character joins one to a word. */
const SOFT_HYPHEN = "\u00ad";
const BACKTICK_LOOKALIKE = "\u02cb";
const LONGEST_ADDRESS = 2000;
/** Room for the marks, fences and invisible characters around one piece of a span. */
const MARKS_ROOM = 16;

export function escaped(text: string): string {
  return printable(text)
    .replace(/\p{Cs}/gu, "")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
}

/** Shortens a label, without cutting a character in two. */
export function clipped(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/\p{Cs}$/u, "")}…`;
}

/** Rich text as mrkdwn, in as many texts of at most `limit` characters as it needs. Each is well-formed alone. */
export function toMrkdwn(text: Rich, limit: number): string[] {
  const texts: string[] = [];
  let current = "";
  for (const fragment of tidied(text).flatMap((span) => fragments(span, limit - MARKS_ROOM))) {
    const longer = appended(current, fragment);
    if (longer.length > limit) texts.push(current);
    current = longer.length > limit ? fragment : longer;
  }
  return [...texts, current].map((part) => part.trim()).filter(Boolean);
}

function appended(text: string, fragment: string): string {
  if (text.endsWith("\n") && fragment.startsWith("\n```")) return text + fragment.slice(1);
  if (text.endsWith("```\n") && fragment.startsWith("\n")) return text + fragment.slice(1);
  const seam = text.slice(-1) + fragment.slice(0, 1);
  const markTouchesWord = /^[*_`][\p{L}\p{N}*_`]|[\p{L}\p{N}][*_`]$/u.test(seam);
  return text + (markTouchesWord ? ZERO_WIDTH_SPACE : "") + fragment;
}

function fragments(span: Span, room: number): string[] {
  if (span.mention && /^[A-Z][A-Z0-9_]{1,30}$/.test(span.mention.id)) {
    return [`<${span.mention.type === "user" ? "@" : "#"}${span.mention.id}>`];
  }
  if (span.code === "block") {
    const code = escaped(span.text).replace(/`{2,}|^`|`$/g, (run) => BACKTICK_LOOKALIKE.repeat(run.length));
    return split(code.replace(/^\n+/, "").trimEnd(), room).map((part) => `\n\`\`\`\n${part}\n\`\`\`\n`);
  }
  const address = addressOf(span);
  // Styles and links end at a line break, so each line carries its own.
  return literal(span)
    .split(/(\n)/)
    .flatMap((line) => split(line, room - (address?.length ?? 0)))
    .map((part) => styled(part, span, address));
}

function literal(span: Span): string {
  const text = escaped(span.text).replaceAll("`", BACKTICK_LOOKALIKE);
  if (span.code) return text;
  return text.replace(/(?<![\p{L}\p{N}])[*_~](?!\s)/gu, `${SOFT_HYPHEN}$&${SOFT_HYPHEN}`);
}

function addressOf({ href }: Span): string | undefined {
  if (!href || !/^https?:\/\//i.test(href)) return undefined;
  const address = escaped(
    href.replace(/[\s|<>`*]/g, (mark) => (mark === "*" ? "%2A" : encodeURIComponent(mark))),
  );
  return address.length <= LONGEST_ADDRESS ? address : undefined;
}

function styled(text: string, span: Span, address: string | undefined): string {
  const words = text.trim();
  if (!words) return text;
  let marked = span.code ? `\`${words}\`` : words;
  if (address) marked = `<${address}|${marked}>`;
  if (span.italic) marked = `_${marked}_`;
  if (span.bold) marked = `*${marked}*`;
  const start = text.indexOf(words);
  return text.slice(0, start) + marked + text.slice(start + words.length);
}

/** Cuts escaped text at a line or word where there is one, and never inside an entity or a character. */
function split(text: string, room: number): string[] {
  const parts: string[] = [];
  let rest = text;
  while (rest.length > room) {
    const head = rest.slice(0, room).replace(/&[a-z]*$|\p{Cs}$/u, "");
    const boundary = [head.lastIndexOf("\n"), head.lastIndexOf(" ")].find((position) => position > room / 2);
    const end = boundary === undefined ? head.length : boundary + 1;
    parts.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return rest ? [...parts, rest] : parts;
}
