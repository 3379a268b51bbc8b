import type { Catalog } from "../model/catalog.js";
import type { Change } from "../model/note.js";
import { mainPrLink } from "./change.js";
import { excerpt, oneLine, withoutUrgencyMark } from "./excerpt.js";
import { markdownToRich } from "./markdown.js";
import { cited, joined, type Rich, rich } from "./reply.js";

/** Spelt out, an address would take the room of the words around it. */
const BARE_ADDRESS = /(?<=(?:^|\s)\(?)https?:\/\/[^\s()<>`]*[\w/]/g;

const shortLink = (address: string) =>
  `[${/([a-z][\w-]{2,40})\/?$/i.exec(address.replace(/#.*/, ""))?.[1] ?? "link"}](${address})`;

/** Some of a note's Markdown on one line of about this length. */
export function quoted(markdown: string, length: number): Rich {
  const text = markdown.length > length ? markdown.replace(BARE_ADDRESS, shortLink) : markdown;
  return excerpt(oneLine(markdownToRich(withoutUrgencyMark(text))), { length });
}

export const firstSentence = (markdown: string) => markdown.split(/(?<=\w[`)]?)\.(?:\s|$)/, 1)[0] ?? "";

/** A note on one line. Of a long one, the sentences that say what goes and what to do. */
export function gistOf({ text, reading = {}, actionRequired }: Change, length: number): Rich {
  if (text.length <= length) return quoted(text, length);
  if (!actionRequired) return quoted(reading.gist ?? text, length);
  if (!reading.action) return quoted(text, length);
  return joined([quoted(text, length / 3), quoted(reading.action, (length * 2) / 3)], " ");
}

/** A note's gist with its PR. */
export const citedGist = (catalog: Catalog, change: Change, length: number): Rich =>
  rich(gistOf(change, length), cited(mainPrLink(catalog, change)));
