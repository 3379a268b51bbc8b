import { groupBy, once } from "../../base/collections.js";
import { capitalised } from "../../base/text.js";
import type { Catalog } from "../../model/catalog.js";
import { forecastOf, subjectsEndedBy } from "../../model/citations.js";
import type { Cluster } from "../../model/cluster.js";
import type { Event } from "../../model/event.js";
import { featureOfGate } from "../../model/features.js";
import type { Proposal } from "../../model/lifecycle-facts.js";
import { type Mention, needsAction } from "../../model/mentions.js";
import { arrivalOf, isUpcoming } from "../../model/minors.js";
import { isBreaking } from "../../model/note.js";
import { plannedRemoval } from "../../model/removal.js";
import { replacementAt } from "../../model/replacement.js";
import { sigTitle } from "../../model/sigs.js";
import { isApi, type Subject } from "../../model/subject.js";
import { eventsOf } from "../../model/timeline.js";
import { firstOnEachBranch, isPatch, isPrerelease, minorOf } from "../../model/versions.js";
import { mainPrLink, revertLine, versionsLine } from "../../reply/change.js";
import { removalPhrase, replacementAdvice, sourceLink, subjectNames } from "../../reply/event.js";
import { firstSentence, gistOf, quoted, wholeSentences } from "../../reply/gist.js";
import { asMentioned } from "../../reply/mentions.js";
import { bold, cited, code, joined, link, plainText, type Rich, rich } from "../../reply/reply.js";
import type { Entry } from "../entries.js";
import { distanceLines } from "./distance.js";
import { endingWords, groupLine } from "./groups.js";
import { type AlertItem, isCollective } from "./items.js";

/** In a lead, and in a thread. */
const SHORT = { words: 140, advice: 110, names: 4 };
const LONG = { words: 400, advice: 200, names: Number.POSITIVE_INFINITY };
const PURPOSE_LENGTH = 110;

type Size = typeof SHORT;

const LABELS = {
  removed: "Removed",
  "turned-off": "Turned off",
  deprecated: "Deprecated",
  security: "Security fixes",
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
  return joined([state, page && asSentence(quoted(firstSentence(page.text), PURPOSE_LENGTH))], " ");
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
  const isWord = first && !first.code && ["plugin", "metric"].includes(events[0]?.subject.type ?? "");
  return rich(
    isWord ? capitalised(first.text) : first,
    rest,
    events[0]?.step === "ineffective" && ": no effect any more",
  );
}

/** What to use at a version. Where the subjects have different replacements, only a long line has room for them. */
function adviceOf(catalog: Catalog, subjects: readonly Subject[], at: string | undefined, size: Size): Rich {
  const all = subjects.map((subject) => {
    const one = replacementAt(catalog, subject, at);
    const advice = one.name
      ? rich(one.available && rich("Use ", code(one.name), "."))
      : replacementAdvice(one);
    return { subject, advice };
  });
  const alike = [...groupBy(all, ({ advice }) => plainText(advice)).values()];
  if (alike.length === 1) return all[0]?.advice ?? [];
  const each = alike.filter(([{ advice }]) => size === LONG && advice.length > 0);
  return joined(
    each.map((some) => rich(subjectNames(some.map(({ subject }) => subject)), ": ", some[0].advice)),
    " ",
  );
}

/** When what is deprecated goes. */
function removalDate(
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
  // The note's own words may give the date that held then.
  const announced = mention && forecastOf(mention.change);
  const plan = announced && announced !== removedIn ? "removal since moved to" : "removal planned for";
  return rich(`${isForecast ? plan : "removed in"} ${removedIn}`);
}

function sourcesOf(catalog: Catalog, { mentions, events: [event] }: AlertItem): Rich {
  const prs = mentions.flatMap(
    ({ notes, change }) => mainPrLink(catalog, asMentioned({ change, notes })) ?? [],
  );
  const [mention] = mentions;
  if (prs.length > 0) return joined(prs, " ");
  return mention ? versionsLine(catalog, asMentioned(mention)) : rich(event && sourceLink(event));
}

const sigOf = (catalog: Catalog, { change: { sigs } }: Mention) =>
  sigs.length === 1 && sigTitle(catalog, sigs.join());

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
  const at = events[0]?.version ?? (mention && minorOf(arrivalOf(mention.change)));
  const advice = adviceOf(
    catalog,
    subjects.filter(({ type }) => type !== "gate"),
    at,
    size,
  );
  const names = advice.filter((span) => span.code);
  const isSaid = names.length > 0 && names.every((span) => words.some(({ text }) => text === span.text));
  const inNote =
    !isWhole &&
    !events.some(({ subject }) => subject.type === "gate") &&
    mention?.change.reading?.ending?.advice;
  return rich(
    joined(
      [
        asSentence(words),
        advice.length > 0 ? !isSaid && advice : inNote && wholeSentences(inNote, size.advice),
      ],
      " ",
    ),
    cited(
      joined([
        mentions.some(needsAction) && bold("action required"),
        removalDate(catalog, item, size),
        // Of a note that names no program and no known thing, the SIG is all that says where it applies.
        mention && !mention.change.reading && events.length === 0 && sigOf(catalog, mention),
        mention && revertLine(catalog, mention.change),
        sourcesOf(catalog, item),
      ]),
    ),
  );
}

/** One line that says what goes and what replaces it. */
export function alertEntry(catalog: Catalog, item: AlertItem, clusters: readonly Cluster[]): Entry {
  const lineAt = (size: Size) =>
    isCollective(item) ? groupLine(catalog, item) : lineOf(catalog, item, size);
  return {
    section: sectionOf(item),
    // Channels that share a draft each lay it out around what they use.
    line: once(() => lineAt(SHORT)),
    fullLine: once(() => lineAt(LONG)),
    below: distanceLines(catalog, item, clusters),
    changes: item.mentions.map(({ change }) => change),
    subjects: item.events.map(({ subject }) => subject),
  };
}
