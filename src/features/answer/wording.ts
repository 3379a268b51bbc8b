import { unique } from "../../base/collections.js";
import { sigTitle } from "../../model/sigs.js";
import { INTENTS } from "../../question/intent.js";
import type { VersionRange } from "../../question/scope.js";
import { counted } from "../../reply/reply.js";
import type { SearchResult } from "../../search/search.js";

const MOST_WORDS_SHOWN = 10;
const MOST_NAMES_SHOWN = 3;
const LONGEST_NAME = 80;

function rangeWords({ from, to, exclusive }: VersionRange): string {
  if (exclusive) return from ? `after ${from}` : `before ${to}`;
  if (from === to) return `${from}`;
  return from && to ? `${from} to ${to}` : from ? `${from} and later` : `${to} and earlier`;
}

function scopeParts({ catalog, question: { scope } }: SearchResult): string[] {
  return [
    scope.sigs.map((sig) => sigTitle(catalog, sig)),
    scope.kinds.map((kind) => `kind ${kind}`),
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

/** How the question was read, so that the asker can see a misreading. */
export function readAs(result: SearchResult, text: string): string[] {
  const { question, reading, type, doubt } = result;
  if (type === "look-up" || type === "list" || (doubt && result.changes.length === 0)) return [];
  const typed = reading.concepts.filter(({ isPart, alternatives }) => !isPart && alternatives.size > 0);
  const heaviest = typed.toSorted((a, b) => b.weight - a.weight).slice(0, MOST_WORDS_SHOWN);
  const words = typed
    .filter((concept) => heaviest.includes(concept))
    .map(({ word }) =>
      reading.repairs.has(word)
        ? `${reading.repairs.get(word)} (for “${asTyped(word, text)}”)`
        : asTyped(word, text),
    );
  const unknown = doubt ? [] : [...reading.unknownNames.keys()];
  return [
    words.join(", "),
    ...question.intents.slice(-1).map((intent) => `about ${INTENTS[intent].label}`),
    ...(type === "elsewhere" ? [] : scopeParts(result).map((part) => `only ${part}`)),
    question.hints.length > 0 &&
      `near ${question.hints.slice(0, MOST_NAMES_SHOWN).map(rangeWords).join(", ")}`,
    unknown.length > 0 && `no note names ${quoted(unknown, text)}`,
  ].flatMap((part) => part || []);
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
    if (changes.length > 0) return `${verdict} These are only near matches:`;
    return doubt.reason === "weak-match"
      ? `${verdict} Try the name of a flag, field or feature, or paste the error. \`help\` has examples.`
      : verdict;
  }
  if (type === "elsewhere") return `Nothing on that for ${scope}. From the other notes:`;
  if (type !== "list") return undefined;
  if (changes.length === 0) return `The ${title} release notes have no changes for ${scope}.`;
  return `${counted(changes.length, "change")} in ${title} for ${scope}:`;
}
