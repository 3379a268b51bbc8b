import { perCatalog } from "../notes/catalog.js";
import type { Change } from "../notes/model.js";
import { isPrerelease, minorOf } from "../notes/versions.js";
import { type Candidate, candidatesFor } from "./candidates.js";
import type { Reading } from "./concepts.js";
import { contextReader } from "./context.js";
import { glossary, type Phrase } from "./glossary.js";
import { INTENTS, type Intent, isLifecycleWord } from "./intent.js";
import { type Match, matcher } from "./matching.js";
import type { Question } from "./question.js";
import { inRange } from "./scope.js";
import type { Shelf } from "./search-index.js";

/**
 * What each signal adds to a change's rank, which is a log-odds. The weights were fitted by softmax regression
 * on the labelled questions that are not set aside, then tempered, because those are few.
 */
const WEIGHTS = {
  /** BM25 as a share of the best. */
  relativeScore: 4.8,
  /** BM25 itself, so that words count for more against the rest in a long question. */
  score: 0.11,
  /** How much better a note on the same feature gate scores. */
  family: 4,
  reach: 2.4,
  contextOfMissing: 5.5,
  contextOfFound: -2.6,
  breadth: 3,
  closeness: 1.1,
  verbatim: 1.3,
  focus: 3,
  opening: 5.8,
  logLength: -0.45,
  recency: 3.2,
  /** What was worth a backport has hurt many people. */
  logPrs: 2,
  actionRequired: 0.7,
  /** A large feature touches many SIGs. */
  manySigs: 1.5,
  onlyPrereleases: -0.7,
  /** Themes and known issues repeat what a note with a PR says more exactly. */
  prose: -3,
  askedFix: 0.7,
  askedFeature: 0.8,
  askedRetirement: 2,
  askedStage: 4.2,
  unaskedFix: -1,
  inNamedVersion: 1.3,
  /** "Fixed a 1.29 regression". */
  namesVersion: 1.7,
  /** The fix for a symptom cannot be older than the version that shows it. */
  notBeforeNamedVersion: 3.2,
  /** Whoever names only a subject wants its news and milestones. These two are set by reading replies. */
  recencyForSubject: 2,
  milestoneForSubject: 1.5,
  askedComponent: 0.9,
  unaskedPlatform: -1.6,
  unaskedSideline: -1.4,
};

type Signals = Record<keyof typeof WEIGHTS, number>;
const SIGNALS = Object.keys(WEIGHTS) as (keyof Signals)[];

export interface Ranked {
  change: Change;
  match: Match;
  rank: number;
  /** How much of the subject it has: the question without words such as "removed" and "GA". */
  onSubject: number;
}

const MILESTONES: Intent[] = ["stable", "beta", "retirement"];

/** Each minor's place in the project's history, from 0 to 1 for the newest. */
const recencyOf = perCatalog((catalog) => {
  const minors = [...new Set([...catalog.releases.keys()].map(minorOf))];
  return new Map(minors.map((minor, age) => [minor, 1 - age / Math.max(minors.length, 20)]));
});

const hasPrs = perCatalog(
  ({ changes }) => changes.filter(({ prs }) => prs.length > 0).length > changes.length * 0.8,
);

/** The changes that share words with the question, best first. */
export function rank(
  shelf: Shelf,
  { intents, hints }: Question,
  reading: Reading,
  allowed: (change: Change) => boolean,
): Ranked[] {
  const { catalog, index } = shelf;
  const candidates = candidatesFor(shelf, reading.concepts, allowed);
  const topScore = candidates[0]?.score ?? 1;
  const contextOf = contextReader(index, reading.concepts);
  const matchOf = matcher(index, reading);

  const { components, platforms, sidelines } = glossary().lists;
  const isAsked = (term: Phrase) =>
    reading.phrases.has(term) || reading.concepts.some(({ alternatives }) => alternatives.has(term));
  const idsOf = (terms: Phrase[]) => new Set(terms.map((term) => index.idOf(term)));
  const askedComponents = idsOf([...components].filter(isAsked));
  const unaskedPlatforms = idsOf([...platforms].filter((term) => !isAsked(term)));
  const unaskedSidelines = idsOf([...sidelines].filter((term) => !isAsked(term)));
  const hinted = hints.map(({ from, to }) => ({ from: from && minorOf(from), to: to && minorOf(to) }));
  const minorsWhere = (test: (minor: string) => boolean) =>
    new Set([...recencyOf(catalog).keys()].filter(test));
  const namedMinors = minorsWhere((minor) => hinted.some((range) => inRange(minor, range)));
  const namedMinorIds = idsOf([...namedMinors]);
  const laterMinors = minorsWhere((minor) => hinted.some(({ from }) => inRange(minor, { from })));

  const subject = [...reading.concepts.entries()].filter(([, { word }]) => !isLifecycleWord(word));
  const subjectWeight = subject.reduce((sum, [, { weight }]) => sum + weight, 0) || 1;
  const subjectWords = subject.filter(([, { isPart }]) => !isPart).length;
  const isBareSubject = intents.length === 0 && subjectWords <= 2;
  const asksIfRetired = intents.includes("retirement") && subjectWords === 1;

  function signalsOf({ change, document, score, familyScore }: Candidate, match: Match): Signals {
    const context = contextOf(match);
    const minors = change.versions.map(minorOf);
    const newest = minors.at(-1) as string;
    const recency = recencyOf(catalog).get(newest) ?? 0;
    const names = (ids: ReadonlySet<number>) =>
      ids.size > 0 && index.termsOf(document).some((id) => ids.has(id));
    const tells = (...wanted: Intent[]) =>
      Number(wanted.some((intent) => intents.includes(intent) && INTENTS[intent].told(change)));
    return {
      relativeScore: score / topScore,
      score,
      family: (familyScore - score) / topScore,
      reach: match.reach,
      contextOfMissing: context.ofMissing,
      contextOfFound: context.ofFound,
      breadth: match.breadth,
      closeness: match.closeness,
      verbatim: match.verbatim,
      focus: match.focus,
      opening: match.opening,
      logLength: Math.log(index.sequenceOf(document).length),
      recency: Math.sqrt(recency),
      logPrs: Math.log(1 + change.prs.length),
      actionRequired: Number(change.actionRequired),
      manySigs: Number(change.sigs.length >= 5),
      onlyPrereleases: Number(change.versions.every(isPrerelease)),
      prose: Number(hasPrs(catalog) && change.prs.length === 0 && !change.kinds.includes("security")),
      askedFix: tells("fix"),
      askedFeature: tells("feature"),
      askedRetirement: tells("retirement"),
      askedStage: tells("stable", "beta", "alpha"),
      unaskedFix: Number(intents.length > 0 && !intents.includes("fix") && INTENTS.fix.told(change)),
      inNamedVersion: Number(minors.some((minor) => namedMinors.has(minor))),
      namesVersion: Number(names(namedMinorIds)),
      notBeforeNamedVersion: Number(laterMinors.has(newest)),
      recencyForSubject: isBareSubject || asksIfRetired ? recency : 0,
      milestoneForSubject: Number(isBareSubject && MILESTONES.some((intent) => INTENTS[intent].told(change))),
      askedComponent: Number(names(askedComponents)),
      unaskedSideline: Number(names(unaskedSidelines)),
      unaskedPlatform: Number(names(unaskedPlatforms)),
    };
  }

  return candidates
    .map((candidate) => {
      const match = matchOf(candidate.document);
      const signals = signalsOf(candidate, match);
      const rank = SIGNALS.reduce((sum, name) => sum + WEIGHTS[name] * signals[name], 0);
      const worth = subject.reduce((sum, [position]) => sum + (match.worths[position] as number), 0);
      const onSubject = signals.family > 0 ? 1 : worth / subjectWeight;
      return { change: candidate.change, match, rank, onSubject };
    })
    .sort((a, b) => b.rank - a.rank);
}
