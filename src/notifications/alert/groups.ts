import { groupBy, unique } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import { subjectsEndedBy } from "../../model/citations.js";
import { featureOfGate } from "../../model/features.js";
import { type Mention, needsAction } from "../../model/mentions.js";
import { compareMinors } from "../../model/minors.js";
import { camelCaseIn } from "../../model/subject.js";
import { eventsOf } from "../../model/timeline.js";
import { noteLink } from "../../reply/change.js";
import { endingOf, gistOf } from "../../reply/gist.js";
import { asMentioned } from "../../reply/mentions.js";
import { bold, cited, code, joined, type Rich, rich } from "../../reply/reply.js";
import type { AlertItem } from "./items.js";

const ALONE = 400;
const AMONG_OTHERS = 110;

const TITLES: Partial<Record<AlertItem["type"], string>> = {
  gates: "Feature gates",
  developers: "For Go developers",
  postponed: "Postponed or reverted",
};

export const endingWords = (mention: Mention, length: number) => endingOf(asMentioned(mention), length);

const withSource = (catalog: Catalog, words: Rich, mention: Mention) =>
  rich(
    words,
    cited(joined([needsAction(mention) && bold("action required"), noteLink(catalog, asMentioned(mention))])),
  );

function gatesNamedBy(catalog: Catalog, { change }: Mention): string[] {
  const ended = subjectsEndedBy(catalog, change).map(({ name }) => name);
  const known = camelCaseIn(change.text).filter((name) => featureOfGate(catalog, name));
  return unique([ended, change.reading?.gates ?? [], known].find((names) => names.length > 0) ?? []);
}

/** The tables have the last word: a note on "the gate" often means its check in one place, or a plan that slipped. */
function fateOf(
  catalog: Catalog,
  names: readonly string[],
  { notes }: Mention,
): "removed" | "locked" | undefined {
  const steps = names.map((name) =>
    eventsOf(catalog, { type: "gate", name }).filter(
      ({ version, forecast }) =>
        !forecast && notes.some((note) => compareMinors(note.version, version) === 0),
    ),
  );
  if (names.length === 0) return undefined;
  if (steps.every((own) => own.some(({ step }) => step === "removed"))) return "removed";
  return steps.every((own) =>
    own.some(({ step, locked }) => locked || step === "stable" || step === "deprecated"),
  )
    ? "locked"
    : undefined;
}

function gateWords(catalog: Catalog, { mentions, events }: AlertItem): Rich[] {
  const named = mentions.map((mention) => ({ mention, names: gatesNamedBy(catalog, mention) }));
  const byFate = groupBy(named, ({ mention, names }) => fateOf(catalog, names, mention));
  const listOf = (fate: "removed" | "locked") =>
    (byFate.get(fate) ?? []).map(({ mention, names }) =>
      withSource(catalog, joined(names.map(code), ", "), mention),
    );
  const listed = new Set(byFate.get("removed")?.flatMap(({ names }) => names));
  const tabled = unique(events.map(({ subject }) => subject.name)).filter((name) => !listed.has(name));
  const sentenceOf = (parts: Rich[], ending: string) =>
    parts.length > 0 ? rich(joined(parts, ", "), ending) : [];
  return [
    sentenceOf(
      [...listOf("removed"), ...tabled.map((name) => rich(code(name)))],
      ": removed, and no longer accepted.",
    ),
    sentenceOf(listOf("locked"), ": now stable, locked or deprecated."),
    ...(byFate.get(undefined) ?? []).map(({ mention }) =>
      withSource(catalog, endingWords(mention, 2 * AMONG_OTHERS), mention),
    ),
  ];
}

/** The one entry for all retired gates, all changes for Go developers or all postponements. */
export function groupLine(catalog: Catalog, item: AlertItem): Rich {
  const { type, mentions, events } = item;
  const [only, other] = mentions;
  const words =
    only && !other && events.length === 0
      ? [withSource(catalog, gistOf(asMentioned(only), ALONE), only)]
      : type === "gates"
        ? gateWords(catalog, item)
        : mentions.map((mention) => withSource(catalog, endingWords(mention, AMONG_OTHERS), mention));
  return joined([bold(`${TITLES[type]}.`), ...words], " ");
}
