import { visibleLength } from "../../reply/length.js";
import {
  aside,
  type Block,
  bold,
  heading,
  list,
  paragraph,
  plainText,
  type Reply,
  type Rich,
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

const listOf = (lines: Rich[]) => (lines.length > 0 ? [list(lines)] : []);

/** One screen: what is used here, then patch advice, then the most serious alerts. The rest is in the thread. */
export function alertsReply(
  { title, summary, advice, items, rest, footer }: Draft,
  personal?: Personal,
): Reply {
  const used = personal?.lines ?? [];
  const opening = used.length > 0 ? personal?.title : advice.length > 0 ? undefined : title;
  const head = opening ? [heading(opening)] : [];
  const basis = personal ? [personal.basis] : [];
  const subtitle = title && title !== opening ? [paragraph(bold(title))] : [];

  let room = ROOM - visibleLength([...head, ...basis, ...subtitle, ...footer]);
  /** The first that fit, and the others. */
  function fitting<T>(parts: T[], blocksOf: (part: T) => Block[], most = parts.length): [T[], T[]] {
    let count = 0;
    for (const part of parts.slice(0, most)) {
      const length = visibleLength(blocksOf(part));
      if (length > room) break;
      room -= length;
      count++;
    }
    return [parts.slice(0, count), parts.slice(count)];
  }
  const [usedFirst, usedLater] = fitting(used, (line) => [paragraph(line)]);
  const [adviceFirst, adviceLater] = fitting(advice, (line) => [paragraph(line)]);
  // Beside what is used here, the alerts that touch nothing would only be noise.
  const most = used.length > 0 ? 0 : items.length > MOST_ITEMS + 1 ? MOST_ITEMS : items.length;
  const [itemsFirst, itemsLater] = fitting(items, (blocks) => blocks, most);
  const isWhole = itemsLater.length === 0 && visibleLength(rest) <= room;

  const thread = [
    ...listOf(usedLater),
    ...listOf(adviceLater),
    ...itemsLater.flat(),
    ...(isWhole ? [] : rest),
  ];
  const later = usedLater.length + adviceLater.length + itemsLater.length;
  const pointer =
    usedLater.length > 0
      ? `${usedLater.length} more that are used here, and all the rest, follow in the thread.`
      : later > 0 && itemsFirst.length > 0
        ? `${later} more follow in the thread.`
        : "Details follow in the thread.";
  const [first] = [...used, ...advice];
  return {
    summary: first
      ? plainText(first)
      : (summary ?? "Nothing here names what this channel's clusters are known to use."),
    blocks: [
      ...head,
      ...listOf(usedFirst),
      ...(used.length > 0 ? basis : []),
      ...adviceFirst.map((line) => paragraph(line)),
      ...subtitle,
      ...(used.length > 0 ? [] : basis),
      ...itemsFirst.flat(),
      ...(isWhole ? rest : []),
      ...(thread.length > 0 ? [aside(pointer)] : []),
      ...footer,
    ],
    ...(thread.length > 0 && { thread }),
  };
}
