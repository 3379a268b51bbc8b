import { unique } from "../../base/collections.js";
import { kindNoun } from "../../model/kinds.js";
import { sigTitle } from "../../model/sigs.js";
import type { VersionRange } from "../../question/scope.js";
import { counted } from "../../reply/reply.js";
import type { SearchResult } from "../../search/search.js";

const MOST_NAMES_SHOWN = 3;
const LONGEST_NAME = 80;

const KIND_PHRASES: Record<string, string | undefined> = {
  "action-required": "action required",
  stable: "promotions to stable",
  beta: "promotions to beta",
  alpha: "alpha features",
  default: "features turned on by default",
};

function rangeWords({ from, to, exclusive }: VersionRange): string {
  if (exclusive) return from ? `after ${from}` : `before ${to}`;
  if (from === to) return `${from}`;
  return from && to ? `${from} to ${to}` : from ? `${from} and later` : `${to} and earlier`;
}

function scopeParts({ catalog, question: { scope } }: SearchResult): string[] {
  return [
    scope.sigs.map((sig) => sigTitle(catalog, sig)),
    ...[scope.alsoKinds ?? [], scope.kinds].map((kinds) =>
      kinds.map((kind) => KIND_PHRASES[kind] ?? kindNoun([kind]).many),
    ),
    scope.ranges.map(rangeWords),
  ].flatMap((choices) => unique(choices).join(" or ") || []);
}

/** The search knows names in lower case only. */
function asTyped(name: string, text: string): string {
  const at = text.toLowerCase().indexOf(name);
  return (at < 0 ? name : text.slice(at, at + name.length)).slice(0, LONGEST_NAME);
}

function quoted(names: string[], text: string): string {
  return names
    .slice(0, MOST_NAMES_SHOWN)
    .map((name) => `\`${asTyped(name, text)}\``)
    .join(" or ");
}

/** The typos that were repaired and the filters that were applied, so that the asker can see a misreading. */
export function readAs(result: SearchResult, text: string): string[] {
  const { reading, type, doubt } = result;
  if (type === "look-up" || type === "list" || doubt) return [];
  return [
    ...[...reading.repairs]
      .filter(([typed]) => reading.concepts.some(({ word, isPart }) => word === typed && !isPart))
      .slice(0, MOST_NAMES_SHOWN)
      .map(([typed, word]) => `${word} (for “${asTyped(typed, text)}”)`),
    ...(type === "elsewhere" ? [] : scopeParts(result).map((part) => `only ${part}`)),
  ];
}

/** What must be said before the changes, where they are not simply the best matches. */
export function prefaceOf(result: SearchResult, text: string): string | undefined {
  const { catalog, question, type, doubt, changes } = result;
  const { title } = catalog.project;
  const scope = scopeParts(result).join(", ");
  if (question.problem) return question.problem;
  if (doubt) {
    const nothing = `I found nothing on that in the ${title} release notes${scope && ` (${scope})`}.`;
    const verdict =
      doubt.reason === "unknown-name"
        ? `No ${title} release note names ${quoted(doubt.names, text)}.`
        : doubt.reason === "other-software"
          ? `That seems to be about ${quoted([doubt.name], text)}. ${nothing}`
          : nothing;
    return doubt.reason === "weak-match"
      ? `${verdict} Try the name of a flag, field or feature, or paste the error.`
      : verdict;
  }
  if (type === "elsewhere") return `Nothing on that for ${scope}. From the other notes:`;
  if (type !== "list") return undefined;
  const subject = [question.topic && `“${question.topic}”`, scope].filter(Boolean).join(", ");
  if (question.scope.among) {
    if (!scope && !question.topic) return undefined;
    return changes.length === 0
      ? `None of those is listed under ${subject}.`
      : `${counted(changes.length, "change")} of those, for ${subject}:`;
  }
  if (changes.length === 0) return `The ${title} release notes have no changes for ${subject}.`;
  return `${counted(changes.length, "change")} in ${title} for ${subject}:`;
}
