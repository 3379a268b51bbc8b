import { blocksOf } from "../../derive/markdown/blocks.js";
import { LINK, plainText, withHeading, wordCount } from "../../derive/markdown/inline.js";
import { groupLabelOf, type Item, itemsOf, labelOf } from "../../derive/markdown/items.js";
import { textOf } from "../../derive/markdown/lines.js";
import { type Context, NO_CONTEXT, withoutRepeats } from "../../derive/markdown/note.js";
import { inContext, LONGEST_HEADING, type Section } from "../../derive/markdown/outline.js";
import type { ParsedNote } from "../../model/note.js";
import { dateIn } from "./dates.js";
import { entryOf, PLACEHOLDER } from "./entry.js";
import { holdsChanges, namesList } from "./non-notes.js";
import { blocksAndTablesOf, type Row } from "./tables.js";
import { versionHeading } from "./version-heading.js";
import { type Areas, meaningOf, under } from "./vocabulary.js";

/** What a preset knows of its project beyond the changelog's own words. */
export interface Dialect {
  /** A heading that only repeats the project's name is no area. */
  name: string;
  areas?: Areas;
}

const POINTER =
  /^\W*(?:full (?:changelog|diff|commit list)|(?:see|read|view) [^.]{0,60}(?:change ?log|release notes|code changes|for (?:more|details)))/i;

interface Place extends Context {
  skipped?: boolean;
}

function notesOfItem(item: Item, context: Context, areas: Areas): ParsedNote[] {
  const label = groupLabelOf(item);
  if (!label) return entryOf(item.text, context, areas);
  const texts = item.children.map(({ text }) => text);
  if (namesList(label) && !holdsChanges(label, texts, context)) return [];
  const isComponent = meaningOf(label).others.length > 0;
  const subject = isComponent ? [context.subject ?? [], label].flat().join(" ") : context.subject;
  return item.children.flatMap((child) =>
    notesOfItem(child, { ...under(context, label, areas), subject }, areas),
  );
}

/**
 * Generators put commit tables after the "Breaking Changes" and "Deprecations" sections with no heading to close
 * those, so a row that states its own type takes no warning from further up than the table's own heading.
 */
function notesOfRow({ text, type, area }: Row, heading: string, outer: Context, areas: Areas): ParsedNote[] {
  const placed = area ? { ...outer, sigs: under({ ...outer, sigs: [] }, area, areas).sigs } : outer;
  if (!type) return entryOf(text, placed, areas);
  const kinds = placed.kinds.filter((kind) => kind === "security");
  const { actionRequired } = meaningOf(heading);
  return entryOf(text, under({ ...placed, kinds, actionRequired }, type, areas), areas);
}

/** `**Security fixes for the upload endpoint**` says too much for a label, and still heads its list. */
function securityLabelOf(paragraph: string): string | undefined {
  const isLeadIn =
    paragraph.length <= LONGEST_HEADING && /^\*\*[^*\n]+\*\*:?$|^Security [^\n]+:$/.test(paragraph);
  return isLeadIn && meaningOf(paragraph).kinds.includes("security") ? paragraph : undefined;
}

/** A date, a link to the full list, or the line that introduces the bullets below it. */
function isAside(prose: string, introduces: boolean): boolean {
  const own = prose.replace(LINK, "").replace(/https?:\S+|<[^<>]*>/g, "");
  const words = own.match(/\p{L}+/gu)?.length ?? 0;
  if (words > 30) return false;
  return (
    words < 2 ||
    (introduces && prose.endsWith(":")) ||
    POINTER.test(plainText(prose)) ||
    (words < 6 && dateIn(own) !== undefined)
  );
}

function notesOfSection({ heading, lines }: Section, outer: Context, areas: Areas): ParsedNote[] {
  const blocks = blocksAndTablesOf(lines.filter(({ text }) => !PLACEHOLDER.test(text)));
  const { others } = meaningOf(heading);
  const hasTitle = others.length > 0 && !versionHeading(plainText(heading));
  let context = outer;
  let titled = false;
  const notes = blocks.flatMap((block, place) => {
    if (block.type === "table") return block.rows.flatMap((row) => notesOfRow(row, heading, context, areas));
    if (block.type === "bullet")
      return itemsOf(block.lines).flatMap((item) => notesOfItem(item, context, areas));
    const paragraphs = textOf(block.lines)
      .trim()
      .split(/\n\s*\n/);
    const introduces = place < blocks.length - 1;
    const hasCode = block.lines.some(({ code }) => code);
    const last = paragraphs.at(-1) ?? "";
    // `**Bug fixes**` or `Parser:` above a list serves as its heading.
    const label = introduces ? (labelOf(last) ?? securityLabelOf(last)) : undefined;
    const prose = paragraphs
      .slice(0, label ? -1 : undefined)
      .filter(
        (paragraph, number) => hasCode || !isAside(paragraph, introduces && number === paragraphs.length - 1),
      )
      .join("\n\n");
    const found = prose
      ? entryOf(hasTitle ? withHeading(heading, prose) : prose, label ? outer : context, areas)
      : [];
    titled ||= found.length > 0;
    if (label) context = under(outer, label, areas);
    return found;
  });
  // A heading that is a whole sentence is a note itself.
  const isStatement = hasTitle && others.length > 3 && wordCount(heading) > 4 && !titled;
  return isStatement ? [...entryOf(heading, outer, areas), ...notes] : notes;
}

/** The notes below a release's heading, which is the first section's. */
export function notesOfRelease(sections: readonly Section[], { name, areas = {} }: Dialect): ParsedNote[] {
  const placed = inContext<Place>(sections, NO_CONTEXT, (outer, section) => {
    const { title, heading } = section;
    if (title.toLowerCase() === name || section === sections[0] || versionHeading(title)?.named === false)
      return outer;
    const isList = outer.skipped || (wordCount(title) <= 6 && namesList(title));
    const skipped =
      isList &&
      !holdsChanges(
        title,
        blocksOf(section.lines).map(({ lines }) => textOf(lines)),
        outer,
      );
    return { ...under(outer, heading, areas), skipped };
  });
  return withoutRepeats(
    placed.flatMap(({ section, context }, place) => {
      const isPlain = place === 0 || section.title.toLowerCase() === name;
      return context.skipped
        ? []
        : notesOfSection(isPlain ? { ...section, heading: "" } : section, context, areas);
    }),
  );
}
