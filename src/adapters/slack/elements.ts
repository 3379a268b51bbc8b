import type { types } from "@slack/bolt";
import { clipped, escaped } from "./mrkdwn.js";

/** Slack refuses a whole message or view that breaks one of these. */
export const LIMITS = {
  messageBlocks: 50,
  viewBlocks: 100,
  text: 3000,
  header: 150,
  label: 75,
  value: 2000,
  buttons: 25,
  options: 100,
  /** The real cap on a message's characters is unpublished; it has been hit from about 11,300. */
  messageCharacters: 8000,
};

/** Escaped plain text of at most `limit` characters. */
export function fitted(text: string, limit: number): string {
  return clipped(escaped(text.replace(/\s+/g, " ")).trim(), limit).replace(/&[a-z]*…$/, "…") || "…";
}

export function label(text: string, limit = LIMITS.label): types.PlainTextElement {
  return { type: "plain_text", text: fitted(text, limit), emoji: false };
}

/** Without `verbatim`, Slack would turn a bare `@here` into a ping. */
const mrkdwn = (text: string): types.MrkdwnElement => ({ type: "mrkdwn", text, verbatim: true });

/** `expand` keeps Slack from folding the text behind "see more". */
export const section = (text: string): types.SectionBlock => ({
  type: "section",
  text: mrkdwn(text),
  expand: true,
});

export const smallPrint = (text: string): types.ContextBlock => ({
  type: "context",
  elements: [mrkdwn(text)],
});

export const header = (text: string): types.HeaderBlock => ({
  type: "header",
  text: label(text, LIMITS.header),
});

export function button(text: string, actionId: string, value: string): types.Button {
  return { type: "button", text: label(text), action_id: actionId, value };
}

export const buttonRow = (elements: types.Button[]): types.ActionsBlock => ({ type: "actions", elements });
