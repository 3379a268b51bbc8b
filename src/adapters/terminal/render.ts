import wrapAnsi from "wrap-ansi";
import type { Reply } from "../../reply/reply.js";
import { layOut } from "./layout.js";

export interface TextOptions {
  colour?: boolean;
  /** Lines are not wrapped without it. */
  width?: number;
}

const WIDEST = 110;

/** How to write to this stream: colour and wrapping on a terminal, and no colour under `NO_COLOR`. */
export function textOptionsFor(stream: NodeJS.WriteStream): TextOptions {
  return stream.isTTY ? { colour: stream.hasColors(), width: Math.min(stream.columns || 80, WIDEST) } : {};
}

export const renderText = (reply: Reply, { colour, width }: TextOptions = {}): string =>
  layOut(reply, {
    colour,
    wrap: width ? (text, indent) => wrapAnsi(text, Math.max(20, width - indent)) : undefined,
  });
