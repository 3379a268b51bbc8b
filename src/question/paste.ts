import { unique } from "../base/collections.js";
import { withoutSlackMarkup } from "../base/slack-markup.js";

/** What differs from one cluster's log to the next, and so can be in no release note. */
const NOISE = [
  /\b[IWEF]\d{4} [\d:.]{8,15}(?: +\d+)?/gi,
  /\b[\w-]{1,60}\.go:\d+\]?/gi,
  /\b\d{4}[-/]\d\d[-/]\d\d(?:[T ][\d:.,]{5,18}(?:Z|[+-]\d\d:?\d\d)?)?/gi,
  /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec) {1,2}\d{1,2} [\d:.]{8,15}(?: \S{1,64}(?= \S{1,40}\[\d))?/gi,
  /\b\d\d:\d\d:\d\d(?:\.\d+)?/g,
  /\[\d+\]:/g,
  // Emoji, and people who are mentioned.
  /(?<!\S)(?:(?::[a-z\d_+-]{1,40}:)+(?![^\s.,!?])|@[\w.-]{1,40})|\p{Extended_Pictographic}\uFE0F?/giu,
  /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi,
  /\b(?:0x[\da-f]+|(?:sha256:)?[\da-f]{12,64})\b/gi,
  /\b(?!0\.0\.0\.0|127\.0\.0\.1)\d{1,3}(?:\.\d{1,3}){3}(?:[:/]\d{1,5})?\b/g,
  /\bip(?:-\d{1,3}){4}[\w.-]{0,60}/gi,
  // Generated names end in five characters from an alphabet without vowels.
  /(?<![\w/-])[a-z][\w/-]{0,120}-(?=[a-z]{0,4}\d)(?!\d{5})[bcdfghj-np-tv-z2-9]{5}(?![\w-])/gi,
  /\b(?:pod|node|namespace|name|uid|container|podUID|containerName)="[^"\s]{1,200}"/gi,
  // The value of a credential must not be repeated in a reply.
  /(?<=(?:secret|token|passw(?:or)?d|key|credentials?)["']? ?=) ?(?:"[^"]*"|'[^']*'|\S+)/gi,
  /\b(?:level|ts|time|caller)=\S{1,60}/gi,
];

const LONGEST = 1800;
const PIECE = /.{1,400}(?: |$)|.{1,400}/gu;
const ERROR = /\b(?:err|fail|panic|fatal|unable|cannot|invalid|denied|forbidden|unknown|warn)/i;

/** A message without Slack's markup, typographic punctuation or repeated lines, in at most 1,800 characters. */
export function plainQuestion(message: string): string {
  const text = withoutSlackMarkup(message.replace(/<[@#!][^<>\s]{1,80}>/g, " "))
    .normalize("NFKC")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/(?<!\S)[–—](?=\p{L})/gu, "--")
    .replace(/[‐‑]/g, "-")
    .replace(/\p{Cf}/gu, "")
    .replace(/[`\p{Cc}]+/gu, (run) => (run.includes("\n") ? "\n" : " "));
  const lines = text.split("\n").map((line) => NOISE.reduce((rest, noise) => rest.replace(noise, " "), line));
  return shortened(unique(lines.map((line) => line.replace(/\s+/g, " ").trim())).filter(Boolean));
}

/** Of a long paste, the asker's own words at either end are kept, then the errors, then whatever fits. */
function shortened(lines: string[]): string {
  const whole = lines.join(" ");
  if (whole.length <= LONGEST) return whole;
  const pieces = lines.flatMap((line) => line.match(PIECE) ?? []).map((piece) => piece.trim());
  const ends = [...pieces.slice(0, 1), ...pieces.slice(-1)];
  const kept = new Set<string>();
  let room = LONGEST;
  for (const piece of new Set([...ends, ...pieces.filter((piece) => ERROR.test(piece)), ...pieces])) {
    if (piece.length >= room) continue;
    kept.add(piece);
    room -= piece.length + 1;
  }
  return unique(pieces)
    .filter((piece) => kept.has(piece))
    .join(" ");
}
