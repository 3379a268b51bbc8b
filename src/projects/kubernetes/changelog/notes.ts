import { type Block, blocksOf } from "../../../derive/markdown/blocks.js";
import { LINK, withHeading, wordCount } from "../../../derive/markdown/inline.js";
import { textOf } from "../../../derive/markdown/lines.js";
import { NO_DEFAULTS, type NoteDefaults, noteOf, withoutRepeats } from "../../../derive/markdown/note.js";
import { inContext, type Section, sourceOf } from "../../../derive/markdown/outline.js";
import type { ParsedNote } from "../../../model/note.js";
import { hasAttribution } from "./attribution.js";
import { editedNotes, generatedNotes } from "./bullets.js";
import { entryOf } from "./entry.js";
import { isCategory, under } from "./headings.js";

const LISTINGS =
  /^downloads\b|^\w+ binaries$|^source code$|^container images$|^previous releases|^table of contents/i;
const MODULE_LISTS = /^(?:dependencies|detailed go dependency changes)$/i;
const ADVISORY = /^CVE-\d{4}-\d+/;
const BOILERPLATE =
  /complete changelog for the release notes|^This release contains changes that|tracked via the use of|^Please see the \[Releases Page|^Populated via|^There are no \w+ |^[_*]{0,2}No notable changes|^filename \|/im;

interface SectionDefaults extends NoteDefaults {
  inModuleList?: boolean;
}

/** An advisory runs to the next one or to the end of its section: its own sub-headings come at any depth. */
function takeAdvisories(sections: readonly Section[]): { advisories: ParsedNote[]; others: Section[] } {
  const advisories: Section[][] = [];
  const others: Section[] = [];
  let open: Section[] | undefined;
  for (const section of sections) {
    if (ADVISORY.test(section.title)) {
      open = [];
      advisories.push(open);
    } else if (section.depth <= 2 || isCategory(section.title)) open = undefined;
    (open ?? others).push(section);
  }
  const context = { ...NO_DEFAULTS, kinds: ["security"] };
  return {
    advisories: advisories.map((parts) => noteOf(sourceOf(parts).replace(/\n{3,}/g, "\n\n"), context)),
    others,
  };
}

/** A theme may be a title line, with its details as the bullets below it. */
function withDetails(blocks: readonly Block[]): Block[] {
  const themes: Block[] = [];
  let open: Block | undefined;
  for (const block of blocks) {
    const text = textOf(block.lines).trim();
    if (open && block.type === "bullet") for (const line of block.lines) open.lines.push(line);
    else themes.push(block);
    if (block.type === "prose") open = wordCount(text) < 15 && !/[.:]$/.test(text) ? block : undefined;
  }
  return themes;
}

/** People break a bullet with unindented paragraphs, and attribute it at the end of the last. */
function rejoined(blocks: readonly Block[]): Block[] {
  const joined: Block[] = [];
  let unfinished: Block | undefined;
  for (const block of blocks) {
    const attributed = hasAttribution(textOf(block.lines));
    if (unfinished && block.type === "prose" && attributed)
      unfinished.lines = unfinished.lines.concat(block.lines);
    else joined.push(block);
    unfinished = block.type === "bullet" && !attributed ? block : undefined;
  }
  return joined;
}

function proseNotes(markdown: string, { heading }: Section, context: NoteDefaults): ParsedNote[] {
  const text = markdown.trim();
  if (hasAttribution(text)) return entryOf(text, context);
  const words = wordCount(text.replace(LINK, ""));
  if (words < 5 || (words < 60 && BOILERPLATE.test(text)) || (words < 25 && text.endsWith(":"))) return [];
  const kinds = context.kinds.length > 0 || context.actionRequired ? context.kinds : ["theme"];
  return entryOf(withHeading(heading.replaceAll("**", ""), text), { ...context, kinds, subject: undefined });
}

function notesOfSection(section: Section, place: SectionDefaults, isEdited: boolean): ParsedNote[] {
  const body = textOf(section.lines);
  // Old releases have real notes under "Dependencies" and "Container Images" too.
  const isListing = place.inModuleList || LISTINGS.test(section.title);
  const isNote = (text: string) => !isListing || text.includes("/kubernetes/kubernetes/pull/");
  if (!isNote(body)) return [];

  const blocks = rejoined(blocksOf(section.lines));
  const isArticle =
    blocks[0]?.type === "prose" && section.depth > 1 && !isCategory(section.title) && !hasAttribution(body);
  if (isArticle) return proseNotes(body, section, place);
  const isThemes = place.kinds.includes("theme") && !hasAttribution(body);
  return (isThemes ? withDetails(blocks) : blocks).flatMap(({ type, lines }) => {
    if (!isNote(textOf(lines))) return [];
    if (type === "prose") return proseNotes(textOf(lines), section, place);
    return isEdited ? editedNotes(lines, place) : generatedNotes(lines, place);
  });
}

export function notesOfRelease(version: string, sections: readonly Section[]): ParsedNote[] {
  const isEdited =
    /^\d+\.\d+\.0$/.test(version) && !sections.some(({ title }) => title === "Changes by Kind");
  const { advisories, others } = takeAdvisories(sections);
  const placed = inContext<SectionDefaults>(others, NO_DEFAULTS, (outer, { title, depth }) => ({
    ...under(outer, title),
    inModuleList: outer.inModuleList || MODULE_LISTS.test(title),
    ...(depth <= 2 && { subject: undefined }),
  }));
  return withoutRepeats([
    ...advisories,
    ...placed.flatMap(({ section, context }) => notesOfSection(section, context, isEdited)),
  ]);
}
