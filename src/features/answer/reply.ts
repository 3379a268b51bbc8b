import type { Catalog } from "../../model/catalog.js";
import type { Change } from "../../model/note.js";
import { changeEntry } from "../../reply/change.js";
import { excerpt, oneLine } from "../../reply/excerpt.js";
import {
  type Block,
  footnote,
  joined,
  paragraph,
  plainText,
  type Reply,
  sentence,
} from "../../reply/reply.js";
import type { Lead } from "../feature.js";

export interface AnswerView {
  catalog: Catalog;
  /** A sentence before the changes, in which backticks mark code. */
  lead?: string;
  story?: Lead;
  /** The changes of this page. */
  changes: Change[];
  isMatch(word: string): boolean;
  showProject: boolean;
  /** How the question was read, part by part. */
  readAs: string[];
  /** The command for the next page. */
  more?: string;
}

const FIRST_LENGTH = 500;
const OTHER_LENGTH = 280;
const SUMMARY_LENGTH = 140;

export function answerReply(view: AnswerView): Reply {
  const { catalog, lead, story, changes, isMatch, showProject, readAs, more } = view;
  const blocks: Block[] = [...(story?.blocks ?? [])];
  if (lead) blocks.push(paragraph(sentence(lead)));
  changes.forEach((change, place) => {
    const length = place === 0 && !story ? FIRST_LENGTH : OTHER_LENGTH;
    blocks.push(changeEntry(catalog, change, { length, isMatch, showProject }));
  });
  if (readAs.length > 0) blocks.push(footnote("Read as: ", joined(readAs.map(sentence))));
  if (more) blocks.push({ type: "actions", actions: [{ label: "More results", command: more }] });
  if (!story) return { summary: summaryOf(lead, blocks), blocks };
  return {
    summary: story.summary ?? firstLineOf(blocks),
    blocks,
    ...(story.thread && { thread: story.thread }),
  };
}

function firstLineOf([first]: Block[]): string {
  const text =
    !first || !("text" in first) ? "" : first.type === "heading" ? first.text : plainText(first.text);
  return text.split("\n", 1)[0] ?? "";
}

function summaryOf(lead: string | undefined, [best]: Block[]): string {
  if (lead || best?.type !== "entry") return plainText(sentence(lead ?? "")).replace(/:$/, ".");
  return plainText(excerpt(oneLine(best.text), { length: SUMMARY_LENGTH }));
}
