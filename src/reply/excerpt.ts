import { plainText, type Rich, type Span } from "./reply.js";

export interface ExcerptOptions {
  /** About how many characters to keep. */
  length?: number;
  /** Whether a word or identifier of the text, as written, is one that the reader asked for. */
  isMatch?(word: string): boolean;
}

type Range = [start: number, end: number];

const WORD = /-{0,2}[\p{L}\p{N}]+(?:[-_./][\p{L}\p{N}]+)*/gu;
const LEAD_IN = 60;
const ELLIPSIS: Span = { text: "…" };

/** Cuts text to length, around the matches if there are any, and sets the matches in bold. */
export function excerpt(text: Rich, { length = Number.POSITIVE_INFINITY, isMatch }: ExcerptOptions): Rich {
  const plain = plainText(text);
  const matches = isMatch ? [...plain.matchAll(WORD)].filter(([word]) => isMatch(word)) : [];
  const marked = embolden(
    text,
    matches.map(({ 0: word, index }) => [index, index + word.length]),
  );
  // A cut that saves only a few words is not worth what it hides.
  if (plain.length <= length * 1.15) return marked;

  const start = wordStart(plain, bestStart(matches, length));
  const end = wordEnd(plain, start, start + length);
  // The first words say what the note is about, so they stay when the match is further on.
  const opening = start > 0 ? [...slice(marked, [0, wordEnd(plain, 0, LEAD_IN)]), { text: " … " }] : [];
  return [...opening, ...slice(marked, [start, end]), ...(end < plain.length ? [ELLIPSIS] : [])];
}

/** The small print says when action is required, so the text need not open with it. */
export function withoutUrgencyMark(markdown: string): string {
  return markdown.replace(/^['"[*]{0,3}action[ -]required[\]*:]{1,4}\s*(?=[^\s*:\]])(?!for )/i, "");
}

export function oneLine(text: Rich): Rich {
  return text.map((span) => ({
    ...span,
    text: span.text.replace(/\s+/g, " ").replace(/^( ?)◦ $/, "$1– "),
    ...(span.code && { code: "inline" }),
  }));
}

/** Where the window with the most different matching words starts; the text's start wins a tie. */
function bestStart(matches: RegExpExecArray[], length: number): number {
  const wordsFrom = (start: number) =>
    new Set(
      matches
        .filter(({ index }) => index >= start && index < start + length)
        .map(([word]) => word.toLowerCase()),
    ).size;
  const starts = matches
    .slice(0, 100)
    .map(({ index }) => index - LEAD_IN)
    .filter((start) => start > 2 * LEAD_IN);
  return starts.reduce((best, start) => (wordsFrom(start) > wordsFrom(best) ? start : best), 0);
}

function wordStart(plain: string, position: number): number {
  const space = position === 0 ? -1 : plain.slice(position, position + LEAD_IN).search(/\s/);
  return position + space + 1;
}

function wordEnd(plain: string, start: number, position: number): number {
  if (position >= plain.length) return plain.length;
  const kept = plain.slice(start, position + 1);
  const space = Math.max(kept.lastIndexOf(" "), kept.lastIndexOf("\n"));
  if (space > kept.length / 2) return start + kept.slice(0, space).replace(/[\s.,:;◦]{1,9}$/, "").length;
  return /[\uDC00-\uDFFF]/.test(plain.charAt(position)) ? position - 1 : position;
}

function slice(text: Rich, [start, end]: Range): Rich {
  let offset = 0;
  return text.flatMap((span) => {
    const part = span.text.slice(Math.max(0, start - offset), Math.max(0, end - offset));
    offset += span.text.length;
    return part ? [{ ...span, text: part }] : [];
  });
}

/** Code and links are set in bold whole, because chat systems cannot style a part of them. */
function embolden(text: Rich, ranges: Range[]): Rich {
  let offset = 0;
  return text.flatMap((span) => {
    const from = offset;
    offset += span.text.length;
    const inside = ranges.filter(([start, end]) => start < offset && end > from);
    if (inside.length === 0 || span.code === "block") return [span];
    if (span.code || span.href) return [{ ...span, bold: true }];

    const parts: Rich = [];
    let done = 0;
    for (const [start, end] of inside) {
      const gap = span.text.slice(done, Math.max(done, start - from));
      const word = span.text.slice(done + gap.length, end - from);
      const last = parts.at(-1);
      if (last && gap === " ") last.text += gap + word;
      else parts.push({ ...span, text: gap }, { ...span, text: word, bold: true });
      done = end - from;
    }
    return [...parts, { ...span, text: span.text.slice(done) }].filter((part) => part.text !== "");
  });
}
