import { sum } from "../base/collections.js";
import type { Block, Rich } from "./reply.js";

/** Bullets, breaks and the marks around code, which a plain rendering shows. */
const MARKUP_PER_LINE = 12;

const lineLength = (text: Rich) => MARKUP_PER_LINE + sum(text.map((span) => span.text.length));

function blockLength(block: Block): number {
  switch (block.type) {
    case "heading":
      return block.text.length + MARKUP_PER_LINE;
    case "list":
      return sum(block.items.map(lineLength));
    case "entry":
      return lineLength(block.text) + lineLength(block.details);
    case "actions":
      return 0;
    default:
      return lineLength(block.text);
  }
}

/** How many characters a reader sees, which leaves out addresses. */
export const visibleLength = (blocks: readonly Block[]) => sum(blocks.map(blockLength));

/** So many visible characters, which parts of a lead take up one after another. */
export class Room {
  constructor(private left: number) {}

  /** Takes the blocks if they fit, and says whether they did. */
  admits(blocks: readonly Block[]): boolean {
    const length = visibleLength(blocks);
    if (length > this.left) return false;
    this.left -= length;
    return true;
  }

  /** Takes parts up to the first that does not fit, and gives them and the others. */
  split<T>(parts: T[], blocksOf: (part: T) => Block[], most = parts.length): [T[], T[]] {
    const end = parts.findIndex((part, position) => position >= most || !this.admits(blocksOf(part)));
    return end < 0 ? [parts, []] : [parts.slice(0, end), parts.slice(end)];
  }
}
