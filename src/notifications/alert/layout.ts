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
import { entryBlocks, fitEntries, inFull, isAbridged, LEAD_ROOM, listedOf } from "../entries.js";
import type { Draft } from "./reply.js";

/** What of a release is used in the channel's clusters. */
export interface Personal {
  title: string;
  lines: Rich[];
  basis: Block;
}

const ENOUGH_ENTRIES = 8;
const MOST_ENTRIES = 14;
/** So few are given at length, and need no thread. */
const MOST_IN_FULL = 4;

const asParagraph = (line: Rich) => [paragraph(line)];

function pointerToThread(usedLater: number, allLater: number, hasEntries: boolean): string {
  if (usedLater > 0) return `${usedLater} more that are used here, and all the rest, follow in the thread.`;
  return allLater > 0 && hasEntries
    ? `${allLater} more follow in the thread.`
    : "Details follow in the thread.";
}

/** One screen: what is used here, then patch advice, then the alerts that hit the most. The rest is in the thread. */
export function alertsReply(draft: Draft, personal?: Personal): Reply {
  const { catalog, title, summary, advice, cves, entries, rest, footer } = draft;
  const { lines: used = [], basis } = personal ?? {};
  const isUsed = used.length > 0;
  // Advice is its own headline.
  const opening = isUsed ? personal?.title : advice.length === 0 && title;
  const head = opening ? heading(opening) : undefined;
  const subtitle = title && title !== opening ? paragraph(bold(title)) : undefined;

  const room = new Room(LEAD_ROOM - visibleLength(stacked(head, basis, subtitle, footer)));
  const [usedFirst, usedLater] = room.split(used, asParagraph);
  const [adviceFirst, adviceLater] = room.split(advice, asParagraph);
  // Beside what is used here, the alerts that touch nothing would only be noise.
  const [cvesFirst, cvesLater] = room.split(cves, ({ blocks }) => blocks, isUsed ? 0 : undefined);
  const isFull = !isUsed && entries.length <= MOST_IN_FULL && room.admits(entryBlocks(entries, true));
  const candidates = entries.filter(({ isMinor }, place) => !isMinor || place < ENOUGH_ENTRIES);
  const [first] = isFull ? [entries] : fitEntries(room, candidates, isUsed ? 0 : MOST_ENTRIES);
  const later = entries.filter((entry) => !first.includes(entry));
  const isWhole = later.length + cvesLater.length === 0 && room.admits(rest);

  const thread = stacked(
    list(usedLater),
    list(adviceLater),
    ...cvesLater.map(({ blocks }) => blocks),
    entryBlocks(later, true),
    !isFull && inFull(first.filter(isAbridged)),
    !isWhole && rest,
  );
  const left = usedLater.length + adviceLater.length + cvesLater.length + later.length;
  const [headline] = [...used, ...advice];
  return {
    summary: headline
      ? plainText(headline)
      : (summary ?? "Nothing here names what this channel's clusters are known to use."),
    blocks: stacked(
      head,
      isUsed && stacked(list(usedFirst), basis),
      adviceFirst.flatMap(asParagraph),
      subtitle,
      !isUsed && basis,
      ...cvesFirst.map(({ blocks }) => blocks),
      entryBlocks(first, isFull),
      isWhole && rest,
      thread.length > 0 &&
        footnote(pointerToThread(usedLater.length, left, first.length + cvesFirst.length > 0)),
      footer,
    ),
    ...(thread.length > 0 && { thread }),
    listed: listedOf(catalog, cvesFirst, first, cvesLater, later),
  };
}
