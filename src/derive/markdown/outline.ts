import { plainText } from "./inline.js";
import { isBlank, type Line, textOf } from "./lines.js";

/** A heading and the lines below it, up to the next heading of any depth. */
export interface Section {
  /** 0 for the text before the first heading. */
  depth: number;
  /** Markdown, without the heading's own marks. */
  heading: string;
  /** The heading as a reader sees it. */
  title: string;
  lines: Line[];
}

/** Further in, a heading belongs to the bullet above it. */
const HASHES = /^ ?(#{1,6})(?:[ \t]+(?=\S)|(?<=##)(?=[[\w]))/;
const UNDERLINE = /^(?:={2,}|-{3,})[ \t]*$/;
export const LONGEST_HEADING = 400;

export function sectionOf(depth: number, written: string): Section {
  const heading = written
    .slice(0, LONGEST_HEADING)
    .replace(/\s#+\s*$/, "")
    .trim();
  return { depth, heading, title: plainText(heading), lines: [] };
}

function isUnderlined(line: Line, before: Line | undefined, after: Line | undefined): boolean {
  if (!after || !UNDERLINE.test(after.text) || !/^ ?(?![-*+] |[-=]{3}|<)\S/.test(line.text)) return false;
  // Dashes below the last line of a paragraph or a bullet are meant as a rule.
  return (
    after.text.startsWith("=") ||
    !before ||
    isBlank(before.text) ||
    /^(?:[#<=]|---)/.test(before.text) ||
    /^\[?v?\d+\.\d/.test(line.text)
  );
}

/** Cuts a document at its headings without parsing it, so that a release that has not changed costs little. */
export function outline(lines: readonly Line[]): Section[] {
  let section = sectionOf(0, "");
  const sections = [section];
  for (let number = 0; number < lines.length; number++) {
    const line = lines[number] as Line;
    const hashes = line.code ? null : HASHES.exec(line.text);
    if (hashes) {
      section = sectionOf(hashes[0].trim().length, line.text.slice(hashes[0].length));
      sections.push(section);
    } else if (!line.code && isUnderlined(line, lines[number - 1], lines[number + 1])) {
      section = sectionOf(lines[++number]?.text.startsWith("=") ? 1 : 2, line.text);
      sections.push(section);
    } else section.lines.push(line);
  }
  return sections;
}

export function sourceOf(sections: readonly Section[]): string {
  return sections
    .map(({ depth, heading, lines }) => `${"#".repeat(depth)} ${heading}\n${textOf(lines)}`.trimEnd())
    .join("\n\n");
}

/** Pairs each section with what its own heading and the headings above it make of `outermost`. */
export function inContext<Context>(
  sections: readonly Section[],
  outermost: Context,
  narrow: (outer: Context, section: Section) => Context,
): { section: Section; context: Context }[] {
  const open: { section: Section; context: Context }[] = [];
  return sections.map((section) => {
    while ((open.at(-1)?.section.depth ?? -1) >= section.depth) open.pop();
    const placed = { section, context: narrow(open.at(-1)?.context ?? outermost, section) };
    open.push(placed);
    return placed;
  });
}
