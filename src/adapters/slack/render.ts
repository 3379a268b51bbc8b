import type { types } from "@slack/bolt";
import {
  type Action,
  type Block,
  bold,
  joined,
  paragraph,
  plainText,
  type Reply,
  type Rich,
  rich,
} from "../../reply/reply.js";
import { button, buttonRow, fitted, header, LIMITS, section, smallPrint } from "./elements.js";
import { escaped, toMrkdwn } from "./mrkdwn.js";

export interface Message {
  /** What a notification shows. */
  text: string;
  blocks: types.KnownBlock[];
}

export const COMMAND_ACTION = "command";
const SUMMARY_LENGTH = 300;
const LINE_LENGTH = 100;
/** Left free in each message for the small print and the button that are added later. */
const FOOTER = { blocks: 3, characters: 200 };

/** Which headings become headers, not bold lines. Too loud inside a lead, they mark the parts of a long thread well. */
const OPENING_HEADING = (position: number) => position === 0;
const EVERY_HEADING = () => true;

/** The smallest thing that is never split between messages. */
type Piece = { size: number; keepWithNext?: boolean } & (
  | { block: types.KnownBlock }
  /** Text that shares a section with its neighbours, `gap` away from the one before. */
  | { text: string; gap: string }
);

/** The lead first, then its thread. What does not fit in the lead opens the thread. */
export function renderReply(reply: Reply): [Message, ...Message[]] {
  const text = fitted(reply.summary, SUMMARY_LENGTH);
  const [lead = [section(text)], ...spilled] = layOut(reply.blocks, OPENING_HEADING);
  const thread = [...spilled, ...layOut(reply.thread ?? [], EVERY_HEADING)];
  return [
    { text, blocks: spilled.length > 0 ? [...lead, smallPrint("Continued in the next message.")] : lead },
    ...thread.map((blocks, position) => ({ text: `${text} (${position + 2}/${thread.length + 1})`, blocks })),
  ];
}

/** Blocks for a modal or the Home tab. A view has no thread, so it says when it had to stop. */
export function renderView(blocks: Block[], room: number): types.KnownBlock[] {
  const rendered = layOut(blocks, OPENING_HEADING).flat();
  if (rendered.length <= room) return rendered;
  return [...rendered.slice(0, room - 1), smallPrint("The rest does not fit here.")];
}

/** Small print under each entry is easiest to scan, but takes two blocks. It gives way where that costs a message. */
function layOut(blocks: Block[], isHeader: (position: number) => boolean): types.KnownBlock[][] {
  const pagesOf = (toPieces: (block: Block) => Piece[]) =>
    paginate(
      blocks.flatMap((block, position) => (isHeader(position) && headerPiece(block)) || toPieces(block)),
    );
  const roomy = pagesOf(roomyPieces);
  if (roomy.length <= 1) return roomy;
  const compact = pagesOf(compactPieces);
  return compact.length < roomy.length ? compact : roomy;
}

function headerPiece(block: Block): Piece | undefined {
  if (block.type !== "heading") return undefined;
  const size = escaped(block.text).length + 1;
  return size <= LIMITS.header ? { block: header(block.text), size, keepWithNext: true } : undefined;
}

function roomyPieces(block: Block): Piece[] {
  if (block.type !== "entry") return compactPieces(block);
  const details = standalone(block.details, smallPrint);
  const text = standalone(block.text, section).map((piece) => ({
    ...piece,
    keepWithNext: details.length > 0,
  }));
  return [...text, ...details];
}

function compactPieces(block: Block): Piece[] {
  switch (block.type) {
    case "heading":
      return compactPieces(paragraph(bold(block.text)));
    case "text":
      return flowing(
        block.text,
        "\n\n",
        block.text.every((span) => span.bold),
      );
    case "list": {
      // Items that wrap run into one another unless a blank line parts them.
      const gap = plainText(block.items.flat()).length > block.items.length * LINE_LENGTH ? "\n\n" : "\n";
      return block.items.flatMap((item) => flowing(rich("• ", item), gap));
    }
    case "entry":
      return flowing(joined([block.text, block.details], "\n"), "\n\n");
    case "aside":
      return standalone(block.text, smallPrint);
    case "actions":
      return buttonRows(block.actions);
  }
}

function flowing(text: Rich, gap: string, keepWithNext = false): Piece[] {
  return toMrkdwn(text, LIMITS.text).map((part) => ({
    text: part,
    gap,
    keepWithNext,
    size: part.length + gap.length,
  }));
}

function standalone(text: Rich, toBlock: (text: string) => types.KnownBlock): Piece[] {
  return toMrkdwn(text, LIMITS.text).map((part) => ({ block: toBlock(part), size: part.length }));
}

function buttonRows(actions: Action[]): Piece[] {
  const rows: { buttons: types.Button[]; size: number }[] = [];
  // A shortened command would do something else, so one that Slack cannot carry gets no button.
  const usable = actions.filter(({ command }) => command !== "" && command.length <= LIMITS.value);
  for (const [position, action] of usable.entries()) {
    const size = action.command.length + LIMITS.label;
    let row = rows.at(-1);
    if (!row || row.buttons.length === LIMITS.buttons || row.size + size > LIMITS.text) {
      row = { buttons: [], size: 0 };
      rows.push(row);
    }
    row.buttons.push(button(action.label, `${COMMAND_ACTION}:${position}`, action.command));
    row.size += size;
  }
  return rows.map(({ buttons, size }) => ({ block: buttonRow(buttons), size }));
}

/** Fills messages in order. A heading moves on with what follows it, and an entry with its small print. */
function paginate(pieces: Piece[]): types.KnownBlock[][] {
  const pages: Piece[][] = [];
  let page: Piece[] = [];
  for (const piece of pieces) {
    if (!fits([...page, piece])) {
      const kept = page.splice(page.findLastIndex(({ keepWithNext }) => !keepWithNext) + 1);
      const movesOn = fits([...kept, piece]);
      pages.push(movesOn ? page : [...page, ...kept]);
      page = movesOn ? kept : [];
    }
    page.push(piece);
  }
  return [...pages, page].filter((full) => full.length > 0).map(assemble);
}

function fits(pieces: Piece[]): boolean {
  const size = pieces.reduce((sum, piece) => sum + piece.size, 0);
  const room = LIMITS.messageBlocks - FOOTER.blocks;
  return (
    size <= LIMITS.messageCharacters - FOOTER.characters &&
    (pieces.length <= room || assemble(pieces).length <= room)
  );
}

function assemble(pieces: Piece[]): types.KnownBlock[] {
  const parts: (string | types.KnownBlock)[] = [];
  for (const [position, piece] of pieces.entries()) {
    const last = parts.at(-1);
    if ("block" in piece) {
      parts.push(piece.block);
      continue;
    }
    const continues = pieces[position - 1]?.keepWithNext;
    const gap = continues ? "\n" : piece.gap;
    const opensSection = piece.keepWithNext && !continues;
    if (typeof last === "string" && !opensSection && last.length + piece.size <= LIMITS.text) {
      parts[parts.length - 1] = last + gap + piece.text;
    } else {
      parts.push(piece.text);
    }
  }
  return parts.map((part) => (typeof part === "string" ? section(part) : part));
}
