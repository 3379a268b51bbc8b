import { union } from "../../../base/collections.js";
import { withoutComments, withSubject } from "../../../derive/markdown/inline.js";
import { type NoteDefaults, saysNothing } from "../../../derive/markdown/note.js";
import type { ParsedNote } from "../../../model/note.js";
import { takeAttribution } from "./attribution.js";

const KEP_LINK =
  /https?:\/\/(?:github\.com\/kubernetes\/(?:enhancements|features)\/(?:issues|pull|tree|blob)|git\.k8s\.io\/enhancements|(?:kep|features)\.k8s\.io)\/[\w/.#-]*\w/g;
const ACTION_MARK = /(?<!\bno (?:\w{1,12} )?)\baction[ _-]required\b/i;
const STAGE_MARK = /^\W{0,3}\[(?:alpha|beta|stable|ga)\]/i;
/** Where the release tool ran on into the next part of the PR template. */
const TEMPLATE_REST = /^[ #*]{0,8}Additional documentation,? e\.g\., KEPs/m;
const FENCE_LINE = /^ *```[\w-]*$\n?/gm;

/** Undoes what the release tooling and a word processor left in the text. */
function tidied(written: string): string {
  const text = withoutComments(written.split(TEMPLATE_REST, 1)[0] ?? "")
    .replace(
      /<code>([^<`]*)<\/code>/g,
      (_, code: string) => `\`${code.trim()}\`${code.endsWith(" ") ? " " : ""}`,
    )
    .replace(
      /<strong>([^<]*)<\/strong>/g,
      (_, bold: string) => `**${bold.trim()}**${bold.endsWith(" ") ? " " : ""}`,
    )
    .trim()
    .replace(/^"([^"]+)"$|^'([^']+)'$/, "$1$2");
  const hasStrayFence = text.split("```").length === 2;
  return (hasStrayFence ? text.replace(FENCE_LINE, "") : text).replace(/\n{3,}/g, "\n\n").trim();
}

/** The note that a bullet or a piece of prose makes, if it says anything. */
export function entryOf(markdown: string, context: NoteDefaults): ParsedNote[] {
  const { prs, authors, sigs, text: written } = takeAttribution(markdown);
  const text = tidied(written);
  if (saysNothing(text)) return [];
  return [
    {
      text: withSubject(context.subject, text),
      prs,
      authors,
      sigs: union(context.sigs, sigs),
      kinds: context.kinds.length === 0 && STAGE_MARK.test(text) ? ["feature"] : context.kinds,
      keps: union(withoutComments(markdown).match(KEP_LINK) ?? []),
      actionRequired: context.actionRequired || ACTION_MARK.test(text),
    },
  ];
}
