import { z } from "zod";
import { InputError } from "../../base/errors.js";
import { type Block, list, type Reply } from "../../reply/reply.js";
import { linksIn, textOf } from "./text.js";

/** One entry of a list, in both forms. */
export interface Row {
  list: string;
  json: object | string;
  block: Block;
  source?: string;
}

export const pageSchema = z.object({
  offset: z.number(),
  count: z.number(),
  total: z.number(),
  nextOffset: z
    .number()
    .nullable()
    .describe("Call again with this `offset` for more. Null on the last page."),
});

export type Page = z.output<typeof pageSchema>;

/** Of JSON: about 6,000 tokens, well below what clients cut off. */
const PAGE_CHARACTERS = 20_000;

const LEAD_CHARACTERS = 6_000;

/** A question may be answered by a whole runbook, so what passes a screen or two becomes rows. */
export function splitReply({ blocks, thread = [] }: Reply) {
  const all = [...blocks, ...thread];
  let length = 0;
  const end = all.findIndex((block, position) => {
    length += textOf([block]).length;
    return length > LEAD_CHARACTERS && position > 0;
  });
  const lines = (end < 0 ? [] : all.slice(end)).flatMap((block) =>
    block.type === "actions" ? [] : block.type === "list" ? block.items.map((item) => list([item])) : block,
  );
  return {
    lead: end < 0 ? all : all.slice(0, end),
    continued: lines.map(
      (block) => (): Row => ({ list: "continued", json: textOf([block]), block, source: linksIn(block)[0] }),
    ),
  };
}

/** The rows from `offset` on that fit one page, and always at least one. */
export function pageOf(all: readonly (() => Row)[], offset: number, most = Number.POSITIVE_INFINITY) {
  const total = all.length;
  if (offset > 0 && offset >= total)
    throw new InputError(`The offset is past the end, since the total is ${total}. Start again without one.`);
  const rows: Row[] = [];
  let length = 0;
  for (const render of all.slice(offset, offset + most)) {
    const row = render();
    length += JSON.stringify([row.json, row.source]).length;
    if (length > PAGE_CHARACTERS && rows.length > 0) break;
    rows.push(row);
  }
  const end = offset + rows.length;
  const page: Page = { offset, count: rows.length, total, nextOffset: end < total ? end : null };
  return { rows, page };
}

/** Nothing where one page holds it all. */
export function pageSentence({ offset, count, total, nextOffset }: Page): string {
  if (count === total) return "";
  const more = nextOffset === null ? "" : ` For more, call again with \`offset\` ${nextOffset}.`;
  return `This page has entries ${offset + 1} to ${offset + count} of ${total}.${more}`;
}
