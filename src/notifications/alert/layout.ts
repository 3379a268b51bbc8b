import { Room, visibleLength } from "../../reply/length.js";
import {
  type Block,
  bold,
  footnote,
  heading,
  list,
  paragraph,
  plainText,
  type Reply,
  type Rich,
  stacked,
} from "../../reply/reply.js";
import type { Draft } from "./reply.js";

/** What of a release is used in the channel's clusters. */
export interface Personal {
  title: string;
  lines: Rich[];
  basis: Block;
}

/** In visible characters: 2,000, less the line that points to the thread. */
const ROOM = 1_900;
const MOST_ITEMS = 4;

const asParagraph = (line: Rich) => [paragraph(line)];

/** Beside what is used here, the alerts that touch nothing would only be noise. A last one is not worth a thread. */
function itemsInLead(items: readonly unknown[], isUsed: boolean): number {
  if (isUsed) return 0;
  return items.length > MOST_ITEMS + 1 ? MOST_ITEMS : items.length;
}

function pointerToThread(usedLater: number, allLater: number, hasItems: boolean): string {
  if (usedLater > 0) return `${usedLater} more that are used here, and all the rest, follow in the thread.`;
  return allLater > 0 && hasItems
    ? `${allLater} more follow in the thread.`
    : "Details follow in the thread.";
}

/** One screen: what is used here, then patch advice, then the most serious alerts. The rest is in the thread. */
export function alertsReply(
  { title, summary, advice, items, rest, footer }: Draft,
  personal?: Personal,
): Reply {
  const { lines: used = [], basis } = personal ?? {};
  const isUsed = used.length > 0;
  // Advice is its own headline.
  const opening = isUsed ? personal?.title : advice.length === 0 && title;
  const head = opening ? heading(opening) : undefined;
  const subtitle = title && title !== opening ? paragraph(bold(title)) : undefined;

  const room = new Room(ROOM - visibleLength(stacked(head, basis, subtitle, footer)));
  const [usedFirst, usedLater] = room.split(used, asParagraph);
  const [adviceFirst, adviceLater] = room.split(advice, asParagraph);
  const [itemsFirst, itemsLater] = room.split(items, (blocks) => blocks, itemsInLead(items, isUsed));
  const isWhole = itemsLater.length === 0 && room.admits(rest);

  const thread = stacked(list(usedLater), list(adviceLater), ...itemsLater, !isWhole && rest);
  const later = usedLater.length + adviceLater.length + itemsLater.length;
  const [first] = [...used, ...advice];
  return {
    summary: first
      ? plainText(first)
      : (summary ?? "Nothing here names what this channel's clusters are known to use."),
    blocks: stacked(
      head,
      isUsed && stacked(list(usedFirst), basis),
      adviceFirst.flatMap(asParagraph),
      subtitle,
      !isUsed && basis,
      ...itemsFirst,
      isWhole && rest,
      thread.length > 0 && footnote(pointerToThread(usedLater.length, later, itemsFirst.length > 0)),
      footer,
    ),
    ...(thread.length > 0 && { thread }),
  };
}
