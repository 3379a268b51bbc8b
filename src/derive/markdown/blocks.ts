import { indentOf, isBlank, type Line } from "./lines.js";

/** An outermost bullet with all that hangs from it, or the prose between two lists. */
export interface Block {
  type: "bullet" | "prose";
  lines: Line[];
}

const BULLET = /^ *(?:[-*+•]|\d{1,3}[.)])(?:[ \t]+|$)/;
const RULE = /^ {0,3}(?:[-*_=][-*_= ]+[-*_=]|<hr ?\/?>)\s*$/;
const WRAPPER = /^\s*(?:<\/?(?:details|p|div|br)\b[^<>]*>|<a (?:name|id)=[^<>]*>(?:<\/a>)?)\s*$/;
/** `**Bug fixes**` on a line of its own. */
const BOLD_LINE = /^(?:\*\*[^*]+\*\*|__[^_]+__):?\s*$/;

export const isBullet = (line: Line) => !line.code && BULLET.test(line.text);

/** Cuts a section's lines where no Markdown structure can cross, so that each part can be parsed or skipped alone. */
export function blocksOf(lines: readonly Line[]): Block[] {
  const blocks: Block[] = [];
  let bulletIndent = 0;
  let afterBlank = false;
  for (const line of lines) {
    if (!line.code && (RULE.test(line.text) || WRAPPER.test(line.text))) continue;
    const block = blocks.at(-1);
    const blank = isBlank(line.text);
    const outside = block?.type !== "bullet" || indentOf(line.text) <= bulletIndent;
    const endsList = outside && !line.code && (afterBlank || BOLD_LINE.test(line.text));
    if (isBullet(line) && outside) {
      bulletIndent = indentOf(line.text);
      blocks.push({ type: "bullet", lines: [line] });
    } else if (!blank && (!block || (block.type === "bullet" && endsList))) {
      blocks.push({ type: "prose", lines: [line] });
    } else block?.lines.push(line);
    afterBlank = blank;
  }
  return blocks;
}

/** A bullet's text without its marker, moved to the left margin. */
export function dedented(bullet: string): string {
  const width = BULLET.exec(bullet)?.[0].length ?? indentOf(bullet);
  return bullet
    .split("\n")
    .map((text, number) => text.slice(number === 0 ? width : Math.min(width, indentOf(text))).trimEnd())
    .join("\n")
    .trim();
}
