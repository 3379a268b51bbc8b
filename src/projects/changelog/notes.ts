import { type Block, blocksOf } from "../../derive/markdown/blocks.js";
import { plainText, withHeading, wordCount } from "../../derive/markdown/inline.js";
import { groupLabelOf, type Item, itemsOf } from "../../derive/markdown/items.js";
import { type Line, textOf } from "../../derive/markdown/lines.js";
import { NO_DEFAULTS, type NoteDefaults, withoutRepeats } from "../../derive/markdown/note.js";
import { inContext, type Section, sectionOf } from "../../derive/markdown/outline.js";
import type { ParsedNote } from "../../model/note.js";
import { compareVersions } from "../../model/versions.js";
import { entryOf, PLACEHOLDER } from "./entry.js";
import { holdsChanges, namesList } from "./non-notes.js";
import { proseOf, withListsJoined } from "./prose.js";
import { blocksAndTablesOf, type ChangeTable, type Row } from "./tables.js";
import { versionHeading } from "./version-heading.js";
import { type Areas, type Dialect, meaningOf, under } from "./vocabulary.js";

interface SectionDefaults extends NoteDefaults {
  skipped?: boolean;
  isAboutUpgrading?: boolean;
}

/** Such a heading also stands over links and the command that installs, so a note's words must ask for something. */
const UPGRADE_HEADING =
  /^\W*(?:how to |notes? (?:on|for) )?(?:upgrad(?:e|ing)|updating|migrat(?:ion|ing))\b/i;
const INSTRUCTION =
  /\b(?:must|should|needs? to|ha(?:s|ve) to|make sure|ensure|manually|(?:before|after) (?:you )?upgrad)|(?:^|[.,] )(?:first,? )?(?:delete|remove|rename|replace|re-?create|re-?apply|migrate|back up|set) (?!of\b)/im;

function notesOfItem(item: Item, context: NoteDefaults, areas: Areas): ParsedNote[] {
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
function notesOfRow(
  { text, type, area }: Row,
  heading: string,
  outer: NoteDefaults,
  areas: Areas,
): ParsedNote[] {
  const placed = area ? { ...outer, sigs: under({ ...outer, sigs: [] }, area, areas).sigs } : outer;
  if (!type) return entryOf(text, placed, areas);
  const kinds = placed.kinds.filter((kind) => kind === "security");
  const { actionRequired } = meaningOf(heading);
  return entryOf(text, under({ ...placed, kinds, actionRequired }, type, areas), areas);
}

/** Authors who put a space before a bullet still indent its sub-bullets by two, and mean them as such. */
const atMargin = (lines: readonly Line[]) =>
  lines.map((line) => (line.code ? line : { ...line, text: line.text.replace(/^ (?=[-*+] )/, "") }));

const textsOf = (blocks: readonly (Block | ChangeTable)[]) =>
  blocks.flatMap((block) => (block.type === "table" ? [] : textOf(block.lines)));

function notesOfSection({ heading, lines }: Section, outer: NoteDefaults, areas: Areas): ParsedNote[] {
  const { others, kinds, actionRequired } = meaningOf(heading);
  const isWarning = actionRequired || kinds.includes("removal") || kinds.includes("deprecation");
  const written = lines.filter(({ text }) => !PLACEHOLDER.test(text));
  const blocks = withListsJoined(blocksAndTablesOf(written, isWarning ? plainText(heading) : undefined));
  const hasTitle = others.length > 0 && !versionHeading(plainText(heading));
  let context = outer;
  let titled = false;
  let isList = false;
  const notes = blocks.flatMap((block, place) => {
    if (block.type === "table") return block.rows.flatMap((row) => notesOfRow(row, heading, context, areas));
    if (block.type === "bullet")
      return isList
        ? []
        : itemsOf(atMargin(block.lines)).flatMap((item) => notesOfItem(item, context, areas));
    const { passages, label } = proseOf(block.lines, place < blocks.length - 1);
    const texts = hasTitle && passages.length > 0 ? [withHeading(heading, passages.join("\n\n"))] : passages;
    const found = texts.flatMap((text) => entryOf(text, label ? outer : context, areas));
    titled ||= found.length > 0;
    isList =
      label !== undefined &&
      namesList(label) &&
      !holdsChanges(label, textsOf(blocks.slice(place + 1, place + 2)), outer);
    if (label) context = under(outer, label, areas);
    return found;
  });
  // A heading that is a whole sentence is a note itself, unless it is a remark in brackets.
  const isStatement = hasTitle && others.length > 3 && wordCount(heading) > 4 && !/^\(|\?$/.test(heading);
  return isStatement && !titled ? [...entryOf(heading, outer, areas), ...notes] : notes;
}

/** Whether a heading says no more than whose notes these are. */
function namesRelease({ title }: Section, version: string): boolean {
  const heading = versionHeading(title);
  const { kinds, actionRequired } = meaningOf(title);
  return (
    heading !== undefined &&
    compareVersions(heading.version, version) === 0 &&
    kinds.length === 0 &&
    !actionRequired
  );
}

/** The notes of a release. The first section's heading is the release's own. */
export function notesOfRelease(
  sections: readonly Section[],
  version: string,
  { name, areas = {} }: Dialect,
): ParsedNote[] {
  const headed = sections.map((section, place) => {
    if (place === 0 || namesRelease(section, version)) return { ...sectionOf(0, ""), lines: section.lines };
    return section.title.toLowerCase() === name ? { ...section, heading: "" } : section;
  });
  const placed = inContext<SectionDefaults>(headed, NO_DEFAULTS, (outer, { title, heading, lines }) => {
    if (!heading || versionHeading(title)?.named === false) return outer;
    const isList = outer.skipped || (wordCount(title) <= 6 && namesList(title));
    const skipped = isList && !holdsChanges(title, textsOf(blocksOf(lines)), outer);
    const isAboutUpgrading = outer.isAboutUpgrading || UPGRADE_HEADING.test(title);
    // In any other release, major changes are just the big ones.
    const breaks = /^major changes$/i.test(title) && /^\d+\.0\.0\b/.test(version);
    return { ...under(outer, breaks ? "Breaking" : heading, areas), skipped, isAboutUpgrading };
  });
  return withoutRepeats(
    placed.flatMap(({ section, context }) =>
      (context.skipped ? [] : notesOfSection(section, context, areas)).map((note) =>
        context.isAboutUpgrading && INSTRUCTION.test(note.text) ? { ...note, actionRequired: true } : note,
      ),
    ),
  );
}
