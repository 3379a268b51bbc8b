import type { Group } from "../../model/changes.js";
import type { Note } from "../../model/note.js";
import { camelCaseIn } from "../../model/subject.js";
import { compareVersions, minorOf } from "../../model/versions.js";

const REVERT = /\brevert(?<!partial(?:ly)? revert)(?:s|ed|ing)?\b/i;
/** What follows these words is the reason for a revert, and no longer what it takes back. */
const REASON =
  /\b(?:which|because|due to|since|as it|to (?:fix|resolve|avoid|give)|introduced|for a)\b|\.\s/i;
const PR_REFERENCE = /(?:#|\/pull\/)(\d{2,7})\b/g;
const QUOTED_TITLE = /\brevert(?:s|ed)?:? ["“]([^"”]{10,})["”]/i;
const DEMOTION = /\bto (?:alpha|beta|disabled|default-off|off|false)\b|\b(?:promotion|graduation)\b/i;
const PROMOTION = /\b(?:promot|graduat|(?:to|now) (?:beta|GA)\b|(?:enabled|on) by default)/i;

/** A PR number, a title or a gate's name. */
type Key = number | string;

/** Marks the changes that a later note takes back, naming their PR, their title or the gate they promoted. */
export function markReverts(groups: Group[], notes: readonly Note[]): Group[] {
  const groupOf: Group[] = new Array(notes.length);
  for (const group of groups) for (const position of group.notes) groupOf[position] = group;
  const reverts = [...notes.keys()].filter((position) => REVERT.test((notes[position] as Note).text));
  const mentions = new Map<Key, number[]>(
    reverts.flatMap((position) => targetsOf((notes[position] as Note).text).map((key) => [key, []])),
  );
  const titleLengths = new Set([...mentions.keys()].map((key) => String(key).length));
  notes.forEach(({ text, prs }, position) => {
    const keys: Key[] = [...prs];
    if (titleLengths.has(text.length) || titleLengths.has(text.length - 1)) keys.push(titleKey(text));
    if (PROMOTION.test(text) && !REVERT.test(text)) keys.push(...camelCaseIn(text));
    for (const key of keys) mentions.get(key)?.push(position);
  });

  for (const position of reverts) {
    const revert = notes[position] as Note;
    for (const key of targetsOf(revert.text)) {
      const [target] = (mentions.get(key) ?? [])
        .filter((other) => precedes(notes[other] as Note, revert, typeof key === "number"))
        .sort((a, b) => compareVersions((notes[b] as Note).version, (notes[a] as Note).version));
      const group = target === undefined ? undefined : groupOf[target];
      if (!group || group === groupOf[position]) continue;
      const known = group.revertedBy === undefined ? undefined : notes[group.revertedBy];
      if (!known || compareVersions(revert.version, known.version) < 0) group.revertedBy = position;
    }
  }
  return groups;
}

function titleKey(text: string): string {
  return text.toLowerCase().replace(/\.$/, "");
}

function targetsOf(text: string): Key[] {
  const title = QUOTED_TITLE.exec(text)?.[1];
  if (title) return [titleKey(title)];
  const at = text.search(REVERT);
  const [object = ""] = text.slice(at).split(REASON, 1);
  const prs = [...object.matchAll(PR_REFERENCE)].map(([, pr]) => Number(pr));
  if (prs.length > 0) return prs;
  const subject = text.slice(0, at).split(/\.\s/).at(-1);
  return DEMOTION.test(object) ? camelCaseIn(`${subject}${object}`) : [];
}

/** A PR number names its target beyond doubt. A title or a gate does so only within one minor. */
function precedes(target: Note, revert: Note, namedByPr: boolean): boolean {
  if (compareVersions(target.version, revert.version) > 0) return false;
  if (namedByPr) return true;
  return minorOf(target.version) === minorOf(revert.version) && (target.prs[0] ?? 0) <= (revert.prs[0] ?? 0);
}
