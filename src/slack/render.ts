import type { types } from "@slack/bolt";
import { type Action, type Block, bold, type Reply, type Rich, rich } from "../reply/reply.js";
import { button, buttonRow, fitted, header, LIMITS, section, smallPrint } from "./elements.js";
import { escaped, toMrkdwn } from "./mrkdwn.js";

export interface Message {
  /** What a notification shows. */
  text: string;
  blocks: types.KnownBlock[];
}

export const COMMAND_ACTION = "command";
const SUMMARY_LENGTH = 300;
/** Left free in each message for the small print and the button that are added later. */
const FOOTER = { blocks: 3, characters: 200 };

/** The smallest thing that is never split between messages. */
type Piece = { size: number; isHeading?: boolean } & (
  | { block: types.KnownBlock }
  /** Text that shares a section with its neighbours, `gap` away from the one before. */
  | { text: string; gap: string }
);

/** The lead first, then its thread. What does not fit in the lead opens the thread. */
export function renderReply(reply: Reply): [Message, ...Message[]] {
  const roomy = paginate(roomyPieces(reply.blocks));
  const [lead = [section(fitted(reply.summary, SUMMARY_LENGTH))], ...spilled] =
    roomy.length > 1 ? paginate(reply.blocks.flatMap(compactPieces)) : roomy;
  const thread = [...spilled, ...paginate((reply.thread ?? []).flatMap(compactPieces))];
  const text = fitted(reply.summary, SUMMARY_LENGTH);
  return [
    { text, blocks: spilled.length > 0 ? [...lead, smallPrint("Continued in the next message.")] : lead },
    ...thread.map((blocks, position) => ({ text: `${text} (${position + 2}/${thread.length + 1})`, blocks })),
  ];
}

/** Blocks for a modal or the Home tab. A view has no thread, so it says when it had to stop. */
export function renderView(blocks: Block[], room: number): types.KnownBlock[] {
  const rendered = paginate(roomyPieces(blocks)).flat();
  if (rendered.length <= room) return rendered;
  return [...rendered.slice(0, room - 1), smallPrint("The rest does not fit here.")];
}

/** A block or two for each thing said, which is easiest to scan. */
function roomyPieces(blocks: Block[]): Piece[] {
  return blocks.flatMap((block, position): Piece[] => {
    if (block.type === "heading" && position === 0 && fitsHeader(block.text)) {
      return [{ block: header(block.text), size: block.text.length }];
    }
    if (block.type === "entry")
      return [...standalone(block.text, section), ...standalone(block.details, smallPrint)];
    return compactPieces(block);
  });
}

function fitsHeader(text: string): boolean {
  return text.trim() !== "" && escaped(text).length <= LIMITS.header;
}

/** Entries as bullets in shared sections, so that a long digest takes few messages. */
function compactPieces(block: Block): Piece[] {
  switch (block.type) {
    case "heading":
      return flowing([bold(block.text)], "\n\n").map((piece) => ({ ...piece, isHeading: true }));
    case "text":
      return flowing(block.text, "\n\n");
    case "list":
      return block.items.flatMap((item) => flowing(rich("• ", item), "\n"));
    case "entry":
      return flowing(rich("• ", block.text, block.details.length > 0 && " — ", block.details), "\n");
    case "aside":
      return standalone(block.text, smallPrint);
    case "actions":
      return buttonRows(block.actions);
  }
}

function flowing(text: Rich, gap: string): Piece[] {
  return toMrkdwn(text, LIMITS.text).map((part) => ({ text: part, gap, size: part.length + gap.length }));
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

/** Fills messages in order. A heading moves on with the piece that follows it. */
function paginate(pieces: Piece[]): types.KnownBlock[][] {
  const pages: Piece[][] = [];
  let page: Piece[] = [];
  for (const piece of pieces) {
    if (!fits([...page, piece])) {
      const headings = page.splice(page.findLastIndex(({ isHeading }) => !isHeading) + 1);
      const movesOn = fits([...headings, piece]);
      pages.push(movesOn ? page : [...page, ...headings]);
      page = movesOn ? headings : [];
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
    const followsHeading = pieces[position - 1]?.isHeading;
    const gap = followsHeading ? "\n" : piece.gap;
    const opensSection = piece.isHeading && !followsHeading;
    if (typeof last === "string" && !opensSection && last.length + piece.size <= LIMITS.text) {
      parts[parts.length - 1] = last + gap + piece.text;
    } else {
      parts.push(piece.text);
    }
  }
  return parts.map((part) => (typeof part === "string" ? section(part) : part));
}
