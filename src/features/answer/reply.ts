import type { Catalog } from "../../model/catalog.js";
import type { Change } from "../../model/note.js";
import { changeEntry } from "../../reply/change.js";
import { excerpt, oneLine } from "../../reply/excerpt.js";
import {
  type Action,
  type Block,
  footnote,
  joined,
  paragraph,
  plainText,
  type Reply,
  sentence,
  stacked,
} from "../../reply/reply.js";
import { highlighter } from "../../search/highlight.js";
import type { SearchResult } from "../../search/search.js";
import type { Lead } from "../feature.js";
import { prefaceOf, readAs } from "./wording.js";

export interface AnswerPage {
  catalog: Catalog;
  /** For quoting a name as it was typed. */
  message: string;
  page: number;
  lead?: Lead;
  searched?: SearchResult;
  changes: Change[];
  showProject: boolean;
  /** The changes answer better than the lead does. */
  notesFirst: boolean;
  /** The first change is what was asked for, and is given in full. */
  isDetailed?: boolean;
  /** For the next page, or the next step. */
  action?: Action;
}

const FULL_LENGTH = 1_500;
const FIRST_LENGTH = 450;
const OTHER_LENGTH = 200;
const SUMMARY_LENGTH = 140;

export function answerReply({
  catalog,
  message,
  page,
  searched,
  changes,
  showProject,
  notesFirst,
  isDetailed,
  action,
  ...rest
}: AnswerPage): Reply {
  const lead = page === 1 ? rest.lead : undefined;
  const isPastEnd = page > 1 && changes.length === 0;
  const preface = isPastEnd
    ? "There are no more results."
    : searched && !rest.lead
      ? prefaceOf(searched, message)
      : undefined;
  const isMatch = searched && highlighter(searched);
  // A lead gives a security advisory in full.
  const isInLead = (change: Change) =>
    lead?.changes?.includes(change) && change.kinds.includes("security") && change.prs.length === 0;
  const firstLength = isDetailed ? FULL_LENGTH : searched?.type === "list" ? OTHER_LENGTH : FIRST_LENGTH;
  const entries = changes
    .filter((change) => !isInLead(change))
    .map((change, place) =>
      changeEntry(catalog, change, {
        length: place === 0 ? firstLength : OTHER_LENGTH,
        isMatch,
        showProject,
      }),
    );
  const parts = searched && !lead?.verdict ? readAs(searched, message) : [];
  const blocks = stacked(
    !notesFirst && lead?.blocks,
    paragraph(sentence(preface ?? "")),
    entries,
    notesFirst && lead?.blocks,
    parts.length > 0 && footnote("Read as: ", joined(parts.map(sentence))),
    action && { type: "actions", actions: [action] },
  );
  if (!lead || notesFirst) return { summary: summaryOf(preface, blocks), blocks };
  return {
    summary: lead.summary ?? firstLineOf(blocks),
    blocks,
    ...(lead.thread && { thread: lead.thread }),
    ...(lead.listed && { listed: lead.listed }),
  };
}

function firstLineOf([first]: Block[]): string {
  const text =
    !first || !("text" in first) ? "" : first.type === "heading" ? first.text : plainText(first.text);
  return text.split("\n", 1)[0] ?? "";
}

function summaryOf(preface: string | undefined, [best]: Block[]): string {
  if (preface || best?.type !== "entry") return plainText(sentence(preface ?? "")).replace(/:$/, ".");
  return plainText(excerpt(oneLine(best.text), { length: SUMMARY_LENGTH }));
}
