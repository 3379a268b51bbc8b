import { sentencesOf } from "../../base/sentences.js";
import { announcementsIn } from "../../derive/english/announcements.js";
import { warns } from "../../derive/english/warnings.js";
import type { Block } from "../../derive/markdown/blocks.js";
import { plainText, wordCount } from "../../derive/markdown/inline.js";
import { labelOf } from "../../derive/markdown/items.js";
import { isBlank, type Line, textOf } from "../../derive/markdown/lines.js";
import { LONGEST_HEADING } from "../../derive/markdown/outline.js";
import { isBoilerplate, isSentence, onlyInstalls } from "./non-notes.js";
import type { ChangeTable } from "./tables.js";
import { meaningOf } from "./vocabulary.js";

const paragraphsOf = (lines: readonly Line[]) =>
  textOf(lines)
    .trim()
    .split(/\n\s*\n|\n(?=> ?\[!)/);

/** `**Bug fixes**`, `Parser:` or `It has these breaking changes:` above a list serves as its heading. */
function headingIn(paragraph: string): string | undefined {
  const label = labelOf(paragraph.replace(/<\/?(?:details|h\d)>/g, ""));
  if (label || paragraph.length > LONGEST_HEADING) return label;
  const { kinds, actionRequired } = meaningOf(paragraph);
  if (/^\*\*[^*\n]+\*\*:?$|^Security [^\n]+:$/.test(paragraph) && kinds.includes("security"))
    return paragraph;
  const opensList = /^(?:[^.]+ changes[^.]{0,30}|\W*actions? required (?:if|when|for|before) .{1,60}):$/i;
  return actionRequired && opensList.test(paragraph) ? "Breaking changes" : undefined;
}

const announcesRemoval = (text: string) => warns(text) || announcementsIn(text).length > 0;

/** Names below "These flags are removed:", like numbered steps, complete their sentence and say nothing alone. */
function completionOf({ lines }: Block): (bullet: string) => boolean {
  const last = paragraphsOf(lines).at(-1) ?? "";
  const isOpen = last.endsWith(":") && !headingIn(last);
  const isLoss = isOpen && announcesRemoval(sentencesOf(last.replaceAll("\n", " ")).at(-1) ?? "");
  return (bullet) =>
    isOpen &&
    !/(?:#|pull\/)\d/.test(bullet) &&
    (/^ *\d/.test(bullet) || (isLoss && !announcesRemoval(bullet)));
}

export function withListsJoined(blocks: readonly (Block | ChangeTable)[]): (Block | ChangeTable)[] {
  const joined: (Block | ChangeTable)[] = [];
  let open: { lines: Line[]; completes(bullet: string): boolean } | undefined;
  for (const block of blocks) {
    if (block.type === "bullet" && open?.completes(textOf(block.lines))) {
      while (isBlank(open.lines.at(-1)?.text ?? ".")) open.lines.pop();
      open.lines.push(...block.lines);
    } else {
      open = block.type === "prose" ? { lines: [...block.lines], completes: completionOf(block) } : undefined;
      joined.push(open ? { type: "prose", lines: open.lines } : block);
    }
  }
  return joined;
}

/** A callout, or a paragraph that opens with its kind, stands apart from those around it. */
function standsApart(paragraph: string): boolean {
  const { kinds, actionRequired, others } = meaningOf(/^[^:\n]{1,30}:/.exec(paragraph)?.[0] ?? "");
  return (
    paragraph.startsWith(">") ||
    warns(paragraph) ||
    (others.length === 0 && (kinds.length > 0 || actionRequired))
  );
}

/** The passages of a piece of prose, each a note, and the label with which it ends if it `introduces` a list. */
export function proseOf(lines: readonly Line[], introduces: boolean): { passages: string[]; label?: string } {
  const paragraphs = paragraphsOf(lines);
  const last = paragraphs.at(-1) ?? "";
  const label = introduces ? headingIn(last) : undefined;
  const isLeadIn = last.endsWith(":") && wordCount(plainText(last)) <= 12 && !announcesRemoval(last);
  if (label || isLeadIn) paragraphs.pop();
  if (lines.some(({ code }) => code)) {
    const whole = paragraphs.join("\n\n");
    return { passages: onlyInstalls(whole) ? [] : [whole], label };
  }

  const passages: string[][] = [];
  for (const paragraph of paragraphs.filter((it) => warns(it) || !isBoilerplate(it))) {
    const open = passages.at(-1);
    const previous = open?.at(-1) ?? ">";
    // A warning of a few words is the title of what follows.
    const isTitled = open?.length === 1 && warns(previous) && !isSentence(previous);
    if (isTitled || !(previous.startsWith(">") || standsApart(paragraph))) open?.push(paragraph);
    else passages.push([paragraph]);
  }
  return { passages: passages.map((passage) => passage.join("\n\n")), label };
}
