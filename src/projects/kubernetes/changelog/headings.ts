import { labelOf } from "../../../derive/markdown/items.js";
import type { NoteDefaults } from "../../../derive/markdown/note.js";
import { sigNamed } from "./sig-names.js";

/** The first match decides. */
const KINDS: readonly [RegExp, string][] = [
  [/^other \(/i, "cleanup"],
  [/^(?:general fixes|bug or regression$|bug ?fixes$)/i, "bug"],
  [
    /^(?:(?:new|other|removed) )?deprecations?(?: and removals)?$|^removed and deprecated metrics$/i,
    "deprecation",
  ],
  [/^(?:other )?api changes?$|^changes to api resources$|^new api /i, "api-change"],
  [
    /^(?:(?:new|notable|experimental|new alpha) )?features?$|^additional notable feature|^(?:features )?graduated to/i,
    "feature",
  ],
  [/^documentation$/i, "documentation"],
  [/^failing test$/i, "failing-test"],
  [/^design$/i, "design"],
  [/^regression$/i, "regression"],
  [/^flake$/i, "flake"],
  [/^(?:external )?dependenc(?:y|ies)\b/i, "dependency"],
  [/\bknown issues\b/i, "known-issue"],
  [/\bthemes\b|what.s new|^highlights$|^introduction to/i, "theme"],
  [/^security content$/i, "security"],
];

const URGENT = /urgent upgrade notes|action.required|before upgrading|before you upgrade|^warning:/i;
/** Headings that only divide a list, and so say nothing about a note in it. */
const DIVIDER =
  /\b(?:notable|changes?|changelog|changed|notes|other|misc|general|various|uncategorized|additional|metrics|improvements|commands)\b|^(?:added|removed|unchanged|alpha|beta|stable|security|[\d.]+)$/i;

const nameOf = (title: string) => title.replace(/:$/, "");

/** Whether a heading sorts notes, as opposed to being the title of one. */
export function isCategory(title: string): boolean {
  return (
    KINDS.some(([pattern]) => pattern.test(nameOf(title))) ||
    /before you upgrade|^urgent|^action|notable|^change/i.test(title)
  );
}

/** What a heading or a grouping bullet adds to the context around it. */
export function under(outer: NoteDefaults, title: string): NoteDefaults {
  const name = nameOf(title);
  const sig = sigNamed(name);
  if (sig) return { ...outer, sigs: [sig], subject: undefined };
  // Their bullets are bare names.
  if (/^(?:removed|deprecated) metrics$/i.test(name))
    return { ...outer, kinds: ["deprecation"], subject: name };
  const kind = KINDS.find(([pattern]) => pattern.test(name))?.[1];
  const urgent = URGENT.test(name);
  // 1.11 lists its new features below "Before Upgrading".
  if (kind)
    return {
      ...outer,
      kinds: [kind],
      actionRequired: urgent || (outer.actionRequired && kind !== "feature"),
    };
  if (urgent) return { ...outer, actionRequired: true };
  return DIVIDER.test(name) ? outer : { ...outer, subject: labelOf(name) };
}
