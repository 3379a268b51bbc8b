import { isDeepStrictEqual } from "node:util";
import type { Rich, Span } from "../../reply/reply.js";

/** Ends before the punctuation of its sentence. One that was cut short with "…" leads nowhere. */
const BARE_ADDRESS = /https?:\/\/[^\s<>"…]{0,500}[\w/=](?![^\s<>"…]{0,500}…)/g;

/** Rich text that mrkdwn can show well: bare addresses as links, and neighbours of one style as one span. */
export function tidied(text: Rich): Rich {
  return merged(linked(text));
}

/** Verbatim text is not linked by Slack. An address may run over several spans, where a word in it is highlighted. */
function linked(text: Rich): Rich {
  const prose = text.map((span) =>
    span.code || span.href || span.mention ? " ".repeat(span.text.length) : span.text,
  );
  const addresses = [...prose.join("").matchAll(BARE_ADDRESS)].map(({ 0: href, index }) => ({
    href,
    from: index,
    to: index + href.length,
  }));
  let offset = 0;
  return text.flatMap((span) => {
    const start = offset;
    offset += span.text.length;
    const parts: Rich = [];
    let done = 0;
    for (const { href, from, to } of addresses.filter(({ from, to }) => from < offset && to > start)) {
      const opening = Math.max(0, from - start);
      parts.push(
        { ...span, text: span.text.slice(done, opening) },
        { text: span.text.slice(opening, to - start), href },
      );
      done = to - start;
    }
    return [...parts, { ...span, text: span.text.slice(done) }].filter((part) => part.text || part.mention);
  });
}

function merged(text: Rich): Rich {
  const styleOf = ({ bold = false, italic = false, code, href }: Span) => [bold, italic, code, href];
  const spans: Rich = [];
  for (const span of text) {
    const last = spans.at(-1);
    const joins =
      last &&
      !last.mention &&
      !span.mention &&
      span.code !== "block" &&
      isDeepStrictEqual(styleOf(last), styleOf(span));
    if (joins) last.text += span.text;
    else spans.push({ ...span });
  }
  return spans;
}
