import { groupBy, once } from "../base/collections.js";
import type { Catalog } from "../model/catalog.js";
import { type Mention, needsAction } from "../model/mentions.js";
import type { Change } from "../model/note.js";
import type { Subject } from "../model/subject.js";
import { gistOf, quoted } from "../reply/gist.js";
import type { Room } from "../reply/length.js";
import { asMentioned, mentionLinks, versionsOf } from "../reply/mentions.js";
import {
  type Block,
  bold,
  cited,
  footnote,
  type Listed,
  list,
  paragraph,
  plainText,
  type Rich,
  rich,
  section,
  stacked,
} from "../reply/reply.js";

/** One line of a post, under the title of its section. Its words are worked out only where they are shown. */
export interface Entry {
  section: string;
  line(): Rich;
  /** Where there is room. By default, the same. */
  fullLine?(): Rich;
  /** Small print, which the entries of a section share where it is the same. */
  below?: Rich;
  needsAction?: boolean;
  changes: Change[];
  subjects?: Subject[];
}

/** In visible characters: 2,000, less the line that points to the thread. */
export const LEAD_ROOM = 1_900;
const LINE_LENGTH = 150;
const FULL_LENGTH = 400;

/** A note in its own words. `releases` are those that the post's title gives. */
export function noteEntry(
  catalog: Catalog,
  section: string,
  mention: Mention,
  releases: readonly string[] = [],
): Entry {
  const change = () => asMentioned(mention);
  const own = versionsOf(mention.notes);
  const line = () => {
    const { text } = change();
    // An advisory's heading says it all.
    const words = text.startsWith("#")
      ? quoted(text.replace(/^#+ |\n[\s\S]*/g, ""), LINE_LENGTH)
      : gistOf(change(), LINE_LENGTH);
    const here = { change: { ...mention.change, versions: own }, notes: mention.notes };
    return rich(words, cited(mentionLinks(catalog, here, releases.join())));
  };
  const fullLine = () =>
    rich(
      gistOf(change(), FULL_LENGTH),
      cited(mentionLinks(catalog, mention, releases.length === 1 ? releases[0] : undefined)),
    );
  return {
    section,
    line: once(line),
    fullLine: once(fullLine),
    needsAction: needsAction(mention),
    changes: [mention.change],
  };
}

type Placed = Pick<Entry, "changes"> & Partial<Entry>;

const smallPrint = ({ below = [] }: Placed) => plainText(below);

const sectionsOf = <T extends Placed>(entries: readonly T[]) =>
  [...groupBy(entries, ({ section }) => section).values()].map((all) => [
    ...groupBy(all, smallPrint).values(),
  ]);

/** The section of the first entry comes first. */
export function entryBlocks(entries: readonly Entry[], isFull = false): Block[] {
  return sectionsOf(entries).flatMap((lists) =>
    stacked(
      paragraph(bold(lists[0]?.[0].section ?? "")),
      ...lists.map((alike) => [
        list(alike.map((entry) => (isFull && entry.fullLine ? entry.fullLine() : entry.line()))),
        footnote(alike[0].below),
      ]),
    ),
  );
}

const wordsOf = (line: Rich) => plainText(line).replace(/ \([^()]*\)$/, "");

/** A required action, a cut sentence or a shortened list. */
export const isAbridged = ({ needsAction, line }: Entry) =>
  needsAction || /…| and \d+ more\b/.test(plainText(line()));

/** For the thread, those of a lead's entries that say more at length. */
export function inFull(entries: readonly Entry[]): Block[] {
  const lines = entries.flatMap(({ line, fullLine = line }) =>
    wordsOf(fullLine()) !== wordsOf(line()) ? [fullLine()] : [],
  );
  return section("From the first message, in full", lines);
}

/** Takes entries up to the first that does not fit, and gives them and the others. */
export function fitEntries(room: Room, entries: readonly Entry[], most = entries.length): [Entry[], Entry[]] {
  return room.split(
    [...entries],
    (entry) => {
      const siblings = entries
        .slice(0, entries.indexOf(entry))
        .filter(({ section }) => section === entry.section);
      return stacked(
        siblings.length === 0 && paragraph(entry.section),
        list([entry.line()]),
        !siblings.some((other) => smallPrint(other) === smallPrint(entry)) && footnote(entry.below),
      );
    },
    most,
  );
}

/** The entries of each part in the order in which `entryBlocks` shows them. */
export const listedOf = ({ project }: Catalog, ...parts: (readonly Placed[])[]): Listed[] =>
  parts
    .flatMap((entries) => sectionsOf(entries).flat(2))
    .map(({ changes, subjects = [] }) => ({
      project: project.name,
      changes: changes.map(({ id }) => id),
      ...(subjects.length > 0 && { subjects }),
    }));
