import { union } from "../../base/collections.js";
import { OPERATED } from "../../derive/english/announcements.js";
import { fixesSecurity, WARNING_SIGN, warns } from "../../derive/english/warnings.js";
import { withoutComments, withSubject } from "../../derive/markdown/inline.js";
import { labelOf } from "../../derive/markdown/items.js";
import { type NoteDefaults, noteOf } from "../../derive/markdown/note.js";
import type { ParsedNote } from "../../model/note.js";
import { takeCredits } from "./credits.js";
import { isNoNote, isPointer } from "./non-notes.js";
import { type Areas, areasIn, meaningOf, under } from "./vocabulary.js";

/** `<DOCUMENT BREAKING CHANGES HERE>`. */
export const PLACEHOLDER = /^[ *-]{0,12}<[A-Z]{3}[^<>a-z]{2,300}>/;

/** What changesets and commit lists put first: `a1b2c3d: `, or links to the PR and commit and a word of thanks. */
const LEADING_CREDITS =
  /^(?:(?:\\?\[){0,2}`?(?=[a-f]{0,39}\d)[\da-f]{7,40}`?(?:\]\([^()\s]+\))?\]?:? (?:- )?|\[#\d+\]\([^()\s]+\):? (?:- )?|Thanks (?:\[@[^[\]]+\]\([^()\s]+\)[, ]{0,2}){1,9}! - ){1,6}/;
/** `[BUGFIX]`, `**[Breaking]**`, `(SEMVER-MAJOR)`. */
const TAG = /^(?:\*\*)?(?:\[([^[\]]{1,30})\](?![([][^A-Z])|\(([A-Z-]{3,20})\))(?:\*\*)?:? */;
/** `TSDB: `, `**deps:** `, `feat(parser)!: `. */
const SCOPE = /^(?:\*\*)?([\w`@][\w`@./ -]{0,30})(?:\(([^()]{1,30})\))?(!)?(?::\*\*|\*\*:|:) +/;
/** `**Removed** the old flag`. */
const BOLD_VERB = /^\*\*([A-Z][a-z]+ed)\*\* /;
/** What only draws the eye: warning signs, and the marks of a callout. A code block is matched to be kept. */
const DECORATION = new RegExp(
  String.raw`(\x60{3}[\s\S]*?\x60{3})|(?:${WARNING_SIGN.source}) ?| (?:${WARNING_SIGN.source})(?=\*)|^ {0,8}>(?: |$)|\[![A-Za-z]+\]\s*|^(?::::|!!! )\w*|\{\{[<%][^{}]*\}\}`,
  "gmu",
);
const NO_SCOPE = /^(?:nb|example|see|todo|experimental|caution|breaking)/i;
const MOST_MARKS = 3;

/** Reads the tags and scopes that open a note. Those that name a kind leave the text; a component's name stays. */
function takeMarks(
  written: string,
  outer: NoteDefaults,
  areas: Areas,
): { text: string; context: NoteDefaults } {
  let text = written;
  let context = outer;
  for (let count = 0; count < MOST_MARKS; count++) {
    const tag = TAG.exec(text);
    const [mark, label = tag?.[2], scope, bang] = tag
      ? [tag[0], tag[1]]
      : (SCOPE.exec(text) ?? BOLD_VERB.exec(text) ?? []);
    if (!mark || !label || !labelOf(label)) break;
    const { kinds, others, actionRequired } = meaningOf(label);
    if (bang) context = { ...context, actionRequired: true };
    const isKind =
      others.length === 0 && (kinds.length > 0 || actionRequired || tag !== null || scope !== undefined);
    // Below "Bug Fixes", `**deps:**` is a scope, though it reads like a kind.
    const isScope =
      !isKind ||
      (!tag &&
        !actionRequired &&
        !scope &&
        mark.startsWith("**") &&
        outer.kinds.length > 0 &&
        /^[a-z]/.test(label));
    if (isScope) {
      const isName =
        others.length <= 2 &&
        (isKind || kinds.length === 0 || label.includes("/")) &&
        !NO_SCOPE.test(label) &&
        !(tag && /^[A-Z]{5,}$|^.$/.test(label));
      const [name = ""] = label.startsWith("@") ? [label] : label.split("/");
      const sigs = isKind ? [name] : under({ ...context, sigs: [] }, name, areas).sigs;
      return { text, context: isName && context.sigs.length === 0 ? { ...context, sigs } : context };
    }
    context = under(context, label, areas);
    // "Removed: the old flag" says nothing without its first word.
    if (!tag && !scope && /^[A-Z]/.test(label)) break;
    text = `${scope ? `${scope}: ` : ""}${text.slice(mark.length)}`;
  }
  return { text, context };
}

/** Changelogs that list every commit file refactorings beside the cleanups that users notice. */
const isChore = ({ kinds }: NoteDefaults, text: string) =>
  kinds.length > 0 &&
  kinds.every((kind) => kind === "documentation" || (kind === "cleanup" && !OPERATED.test(text)));

/** The note that a bullet or a piece of prose makes, if it says anything. */
export function entryOf(markdown: string, outer: NoteDefaults, areas: Areas): ParsedNote[] {
  const written = withoutComments(markdown).trim();
  if (PLACEHOLDER.test(written)) return [];
  const bare = written.replace(DECORATION, "$1").trim();
  const leading = LEADING_CREDITS.exec(bare)?.[0] ?? "";
  const { text: marked, context } = takeMarks(bare.slice(leading.length), outer, areas);
  const { text, ...credits } = takeCredits(marked.trim());
  const isWarning = warns(written);
  if (isNoNote(bare) || isNoNote(text) || (!isWarning && credits.prs.length === 0 && isPointer(text)))
    return [];
  const first = takeCredits(leading);
  return [
    {
      ...noteOf(withSubject(context.subject, text), context),
      ...credits,
      ...(first.prUrl && { prUrl: first.prUrl, prs: union(first.prs, credits.prs) }),
      kinds: union(context.kinds, fixesSecurity(written) ? ["security"] : []),
      sigs: context.sigs.some((sig) => Object.hasOwn(areas, sig))
        ? context.sigs
        : union(context.sigs, areasIn(text, areas)),
      actionRequired: context.actionRequired || isWarning,
      ...(isChore(context, text) && { isChore: true }),
    },
  ];
}
