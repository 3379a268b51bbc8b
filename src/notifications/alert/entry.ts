import { groupBy, unique } from "../../base/collections.js";
import { capitalised } from "../../base/text.js";
import type { Catalog } from "../../model/catalog.js";
import { subjectsEndedBy } from "../../model/citations.js";
import type { Cluster } from "../../model/cluster.js";
import type { Event } from "../../model/event.js";
import { featureOfGate } from "../../model/features.js";
import type { Proposal } from "../../model/lifecycle-facts.js";
import { type Mention, needsAction } from "../../model/mentions.js";
import { arrivalOf, isUpcoming } from "../../model/minors.js";
import { isBreaking } from "../../model/note.js";
import { plannedRemoval } from "../../model/removal.js";
import { replacementAt } from "../../model/replacement.js";
import { camelCaseIn, isApi, type Subject } from "../../model/subject.js";
import { eventsOf } from "../../model/timeline.js";
import { firstOnEachBranch, isPatch, isPrerelease, minorOf } from "../../model/versions.js";
import { mainPrLink, revertLine, versionsLine } from "../../reply/change.js";
import { removalPhrase, replacementAdvice, sourceLink, subjectNames } from "../../reply/event.js";
import { firstSentence, gistOf, quoted } from "../../reply/gist.js";
import { inlineList } from "../../reply/lists.js";
import { asMentioned } from "../../reply/mentions.js";
import { bold, cited, code, joined, link, plainText, type Rich, rich } from "../../reply/reply.js";
import type { Entry } from "../entries.js";
import { distanceLines } from "./distance.js";
import { type AlertItem, isCollective } from "./items.js";

/** In a lead, and in a thread. */
const SHORT = { words: 140, advice: 110, names: 4 };
const LONG = { words: 400, advice: 200, names: Number.POSITIVE_INFINITY };
const WORDS_IN_A_GROUP = 110;

type Size = typeof SHORT;

const LABELS = {
  removed: "Removed",
  "turned-off": "Turned off",
  deprecated: "Deprecated",
  security: "Security fixes",
};
const GROUPS = {
  gates: "Feature gates",
  developers: "For Go developers",
  postponed: "Postponed or reverted",
};

const asSentence = (text: Rich): Rich =>
  text.length === 0 || /[.…!]\W?$/.test(plainText(text)) ? text : rich(text, ".");

function sectionOf({ type, mentions: [mention], events: [event] }: AlertItem): string {
  if (!(type in LABELS)) return "Also";
  const versions = mention?.change.versions.filter(
    (version) => !isPrerelease(version) || mention.notes.some((note) => note.version === version),
  );
  const arrival = mention && versions ? arrivalOf({ ...mention.change, versions }) : (event?.version ?? "");
  const backports = firstOnEachBranch(versions ?? []).filter(
    (version) => isPatch(version) && version !== arrival,
  );
  const where = [isPatch(arrival) ? arrival : minorOf(arrival), ...backports].join(", ");
  return `${LABELS[type as keyof typeof LABELS]} in ${where}`;
}

/** A gate stands for what it turns off, which the title of its KEP or its page says. */
function gateWords(catalog: Catalog, [gate, ...others]: [Event, ...Event[]], proposal?: Proposal): Rich {
  const { subject, locked, onByDefault } = gate;
  const side = onByDefault ? "on" : "off";
  const names = joined(
    [gate, ...others].map((event) => code(event.subject.name)),
    " and ",
  );
  const state = rich(
    names,
    others.length > 0 ? " are " : " is ",
    locked ? `locked ${side}.` : `now ${side} by default.`,
  );
  if (proposal)
    return rich(
      link(proposal.title.replace(/^(?:(?:remov|deprecat|drop|retir)\w*|and|&| )+|\.$/gi, ""), proposal.url),
      ": ",
      state,
    );
  const page = featureOfGate(catalog, subject.name)?.gates.find(
    ({ name }) => name === subject.name,
  )?.description;
  return joined([state, page && asSentence(quoted(firstSentence(page.text), WORDS_IN_A_GROUP))], " ");
}

/** What the tables say goes. */
function tabledWords(catalog: Catalog, { events, proposal }: AlertItem, { names }: Size): Rich {
  const [gate, ...gates] = events.filter(({ subject }) => subject.type === "gate");
  if (gate) return gateWords(catalog, [gate, ...gates], proposal);
  const lists = groupBy(
    events.map(({ subject }) => subject),
    (subject) => `${subject.type} ${isApi(subject) && subject.name}`,
  );
  const [first, ...rest] = joined(
    [...lists.values()].map((subjects) => subjectNames(subjects, names)),
    "; ",
  );
  const isWord = first && !first.code && events[0]?.subject.type === "plugin";
  return rich(
    isWord ? capitalised(first.text) : first,
    rest,
    events[0]?.step === "ineffective" && ": no effect any more",
  );
}

/** Where all that goes has one replacement. */
function adviceOf(catalog: Catalog, subjects: readonly Subject[], removedIn?: string): Rich {
  const all = subjects.map((subject) => replacementAt(catalog, subject, removedIn));
  const advice = all.map((one) =>
    one.name && one.available ? rich("Use ", code(one.name), ".") : replacementAdvice(one),
  );
  return unique(advice.map(plainText)).length === 1 ? (advice[0] ?? []) : [];
}

/** When what is deprecated goes. */
function outlook(
  catalog: Catalog,
  { type, mentions: [mention], events: [event] }: AlertItem,
  size: Size,
): Rich {
  if (type !== "deprecated") return [];
  if (mention && size === LONG) return removalPhrase(catalog, mention.change);
  const removal = event && eventsOf(catalog, event.subject).findLast(({ step }) => step === "removed");
  const { removedIn, isForecast } = mention
    ? plannedRemoval(catalog, mention.change)
    : { removedIn: removal?.version, isForecast: removal?.forecast };
  if (!removedIn || (isForecast && !isUpcoming(catalog, removedIn))) return [];
  return rich(`${isForecast ? "removal planned for" : "removed in"} ${removedIn}`);
}

function sourcesOf(catalog: Catalog, { mentions, events: [event] }: AlertItem): Rich {
  const prs = mentions.flatMap(
    ({ notes, change }) => mainPrLink(catalog, asMentioned({ change, notes })) ?? [],
  );
  const [mention] = mentions;
  if (prs.length > 0) return joined(prs, " ");
  return mention ? versionsLine(catalog, asMentioned(mention)) : rich(event && sourceLink(event));
}

/** The sentence of a note that says what goes. */
function endingWords(mention: Mention, length: number): Rich {
  const sentence = mention.change.reading?.ending?.sentence;
  return sentence ? quoted(sentence, length) : gistOf(asMentioned(mention), length);
}

function lineOf(catalog: Catalog, item: AlertItem, size: Size): Rich {
  const { mentions, events } = item;
  const mention = mentions.find(({ change }) => change.prs.length > 0) ?? mentions[0];
  const isWhole = size === LONG && mentions.length === 1 && mention?.notes.some(isBreaking);
  const words =
    mention && isWhole
      ? gistOf(asMentioned(mention), size.words)
      : mention && events.length === 0
        ? endingWords(mention, size.words)
        : tabledWords(catalog, item, size);
  const subjects =
    mention && events.length === 0
      ? subjectsEndedBy(catalog, mention.change)
      : events.map(({ subject }) => subject);
  const removedIn = events.find(({ step }) => step === "removed")?.version;
  const advice = adviceOf(
    catalog,
    subjects.filter(({ type }) => type !== "gate"),
    removedIn,
  );
  const isSaid = advice.some((span) => span.code && words.some(({ text }) => text === span.text));
  const inNote =
    !isWhole &&
    !events.some(({ subject }) => subject.type === "gate") &&
    mention?.change.reading?.ending?.advice;
  return rich(
    joined(
      [asSentence(words), advice.length > 0 ? !isSaid && advice : inNote && quoted(inNote, size.advice)],
      " ",
    ),
    cited(
      joined([
        mentions.some(needsAction) && bold("action required"),
        outlook(catalog, item, size),
        mention && revertLine(catalog, mention.change),
        sourcesOf(catalog, item),
      ]),
    ),
  );
}

/** The gates that a note retires, by name, or its words where it names none. */
function gatesOfNote(catalog: Catalog, mention: Mention): Rich {
  const { reading, text } = mention.change;
  const ended = subjectsEndedBy(catalog, mention.change).map(({ name }) => name);
  const known = camelCaseIn(text).filter((name) => featureOfGate(catalog, name));
  const names = [ended, reading?.gates ?? [], known].find((list) => list.length > 0);
  return names ? joined(unique(names).map(code), ", ") : gistOf(asMentioned(mention), WORDS_IN_A_GROUP);
}

function groupLine(catalog: Catalog, item: AlertItem): Rich {
  const { type, mentions, events } = item;
  const withSource = (words: Rich, mention: Mention) =>
    rich(
      words,
      cited(
        joined([
          needsAction(mention) && bold("action required"),
          sourcesOf(catalog, { ...item, mentions: [mention] }),
        ]),
      ),
    );
  const title = bold(`${GROUPS[type as keyof typeof GROUPS]}: `);
  if (type !== "gates" || (mentions.length === 1 && events.length === 0)) {
    const words = (mention: Mention) =>
      mentions.length > 1 ? endingWords(mention, WORDS_IN_A_GROUP) : gistOf(asMentioned(mention), LONG.words);
    return rich(
      title,
      joined(
        mentions.map((mention) => withSource(words(mention), mention)),
        " ",
      ),
    );
  }
  const isRemoval = ({ notes }: Mention) => notes.some(({ alerts }) => alerts.includes("removal"));
  const named = (some: Mention[]) =>
    some.map((mention) => withSource(gatesOfNote(catalog, mention), mention));
  const inNotes = plainText(named(mentions).flat());
  const onlyTabled = events
    .map(({ subject }: Event) => subject.name)
    .filter((name) => !camelCaseIn(inNotes).includes(name));
  const part = (label: string, parts: Rich[]) =>
    parts.length > 0 && rich(label, inlineList(parts, parts.length), ".");
  return rich(
    title,
    joined(
      [
        part("Removed, so no longer accepted: ", [
          ...named(mentions.filter(isRemoval)),
          ...onlyTabled.map((name) => rich(code(name))),
        ]),
        part("Locked or deprecated: ", named(mentions.filter((mention) => !isRemoval(mention)))),
      ],
      " ",
    ),
  );
}

/** One line that says what goes and what replaces it. */
export function alertEntry(catalog: Catalog, item: AlertItem, clusters: readonly Cluster[]): Entry {
  const lineAt = (size: Size) =>
    isCollective(item) ? groupLine(catalog, item) : lineOf(catalog, item, size);
  return {
    section: sectionOf(item),
    line: () => lineAt(SHORT),
    fullLine: () => lineAt(LONG),
    below: distanceLines(catalog, item, clusters),
    changes: item.mentions.map(({ change }) => change),
    subjects: item.events.map(({ subject }) => subject),
  };
}
