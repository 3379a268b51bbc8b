import { dedented, isBullet } from "../../../derive/markdown/blocks.js";
import { plainText } from "../../../derive/markdown/inline.js";
import { groupLabelOf, type Item, itemsOf } from "../../../derive/markdown/items.js";
import { isBlank, type Line, textOf } from "../../../derive/markdown/lines.js";
import type { NoteDefaults } from "../../../derive/markdown/note.js";
import type { ParsedNote } from "../../../model/note.js";
import { endsWithAttribution, hasAttribution } from "./attribution.js";
import { entryOf } from "./entry.js";
import { under } from "./headings.js";

/**
 * The release tool indents raggedly, so Markdown would nest separate notes in one another. A note ends at its
 * attribution instead. Sub-bullets that follow the last one still belong to it: the older tool put them there.
 */
export function generatedNotes(lines: readonly Line[], context: NoteDefaults): ParsedNote[] {
  const starts = [0];
  if (lines.slice(1).some(isBullet)) {
    const lastAttributed = lines.findLastIndex(({ text }) => hasAttribution(text));
    let ended = false;
    lines.slice(0, lastAttributed + 1).forEach((line, number) => {
      if (ended && isBullet(line)) starts.push(number);
      if (!isBlank(line.text)) ended = endsWithAttribution(line.text);
    });
  }
  return starts.flatMap((start, index) =>
    entryOf(dedented(textOf(lines.slice(start, starts[index + 1]))), context),
  );
}

function notesOfItem(item: Item, context: NoteDefaults): ParsedNote[] {
  const { head, children } = item;
  const label = groupLabelOf(item);
  if (label) return children.flatMap((child) => notesOfItem(child, under(context, plainText(label))));

  const attributed = children.filter((child) => hasAttribution(child.text));
  const isOneNote = attributed.length === 0 || (attributed.length === 1 && !hasAttribution(head));
  if (isOneNote) return entryOf(item.text, context);

  const details = children.filter((child) => !hasAttribution(child.text));
  const isIntroduction =
    details.length === 0 && head.endsWith(":") && head.length < 200 && !hasAttribution(head);
  if (isIntroduction) {
    return attributed.flatMap((child) => notesOfItem(child, { ...context, subject: head.slice(0, -1) }));
  }
  const own = [head, ...details.map(({ text }) => `- ${text.replaceAll("\n", "\n  ")}`)].join("\n");
  return [...entryOf(own, context), ...attributed.flatMap((child) => notesOfItem(child, context))];
}

/** Up to 1.17 people edited each x.y.0, and nested its notes below bullets that name a SIG or a component. */
export function editedNotes(lines: readonly Line[], context: NoteDefaults): ParsedNote[] {
  return itemsOf(lines).flatMap((item) => notesOfItem(item, context));
}
