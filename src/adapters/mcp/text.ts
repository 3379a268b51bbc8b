import type { Block } from "../../reply/reply.js";
import { renderText } from "../terminal/render.js";

/** As `ask` prints it. Buttons are chat commands, which no tool takes. */
export const textOf = (blocks: Block[]) =>
  renderText({ summary: "", blocks: blocks.filter(({ type }) => type !== "actions") });

export function linksIn(block: Block): string[] {
  if (block.type === "heading" || block.type === "actions") return [];
  const spans = block.type === "list" ? block.items.flat() : block.text;
  return [...spans, ...(block.type === "entry" ? block.details : [])].flatMap(({ href }) => href ?? []);
}
