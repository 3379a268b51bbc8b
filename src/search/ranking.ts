import { minorsOf, perCatalog } from "../model/catalog.js";
import type { Change } from "../model/note.js";
import { isPrerelease, minorOf } from "../model/versions.js";
import { glossary, type Phrase } from "../question/glossary.js";
import { INTENTS, type Intent } from "../question/intent.js";
import type { Question } from "../question/question.js";
import { inRange } from "../question/scope.js";
import { type Candidate, candidatesFor } from "./candidates.js";
import type { Reading } from "./concepts.js";
import { contextReader } from "./context.js";
import { type Match, matcher } from "./matching.js";
import type { Shelf } from "./search-index.js";
import { subjectAmong } from "./subject.js";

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
  family: 3.7,
  /** This and the signals down to `opening` are those of `Match`. */
  reach: 2.9,
  breadth: 2.6,
  closeness: 1.3,
  verbatim: 1.3,
  focus: 3,
  opening: 6.1,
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
  askedFix: 1,
  askedFeature: 1,
  askedRetirement: 2,
  askedStage: 4.2,
  unaskedFix: -1,
  inNamedVersion: 1.6,
  /** "Fixed a 1.29 regression". */
  namesVersion: 1.9,
  /** The fix for a symptom cannot be older than the version that shows it. */
  notBeforeNamedVersion: 3.2,
  /** Whoever names only a subject wants its news and milestones. These three are set by reading replies. */
  recencyForSubject: 2,
  milestoneForSubject: 1.5,
  namesSubject: 3,
  /** A flag as typed beats prose, by as much as the question is about that flag. Set by reading replies too. */
  spellsFlag: 16,
  askedComponent: 0.9,
  unaskedPlatform: -1.4,
  unaskedSideline: -1.4,
};

/** Context costs the most to judge, so it is added only for the changes that lead without it. */
const CONTEXT = { ofMissing: 5.5, ofFound: -2.6, changes: 40 };

type Signals = Record<keyof typeof WEIGHTS, number>;

function weighed(signals: Signals): number {
  let sum = 0;
  for (const key in signals) {
    const name = key as keyof Signals;
    if (signals[name] !== 0) sum += WEIGHTS[name] * signals[name];
  }
  return sum;
}

export interface Ranked {
  change: Change;
  match: Match;
  rank: number;
  /** The share of the question's subject that it has. */
  onSubject: number;
}

const WORDS_OF_A_NAME = 6;
const OPENING_LENGTH = 200;
const MILESTONES: Intent[] = ["stable", "beta", "retirement"];

/** Each minor's place in the project's history, from 0 to 1 for the newest. */
const recencyOf = perCatalog((catalog) => {
  const minors = [...minorsOf(catalog)];
  return new Map(minors.map((minor, age) => [minor, 1 - age / Math.max(minors.length, 20)]));
});

const hasPrs = perCatalog(
  ({ changes }) => changes.filter(({ prs }) => prs.length > 0).length > changes.length * 0.8,
);

const byRank = (a: Ranked, b: Ranked) => b.rank - a.rank;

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
  const minorsWhere = (test: (minor: string) => boolean) => new Set([...minorsOf(catalog)].filter(test));
  const namedMinors = minorsWhere((minor) => hinted.some((range) => inRange(minor, range)));
  const namedMinorIds = idsOf([...namedMinors]);
  const laterMinors = minorsWhere((minor) => hinted.some(({ from }) => inRange(minor, { from })));

  const subject = subjectAmong(reading.concepts);
  const isBareSubject =
    intents.length === 0 && subject.size <= 2 && reading.concepts.length <= WORDS_OF_A_NAME;
  const asksIfRetired = intents.includes("retirement") && subject.size === 1;
  const wantsNoFix =
    !intents.includes("fix") && (intents.length > 0 || (isBareSubject && subject.size === 1));

  function signalsOf(candidate: Candidate, match: Match): Signals {
    const { change, document, score, familyScore, flagWeight } = candidate;
    const newest = minorOf(change.versions.at(-1) as string);
    const recency = recencyOf(catalog).get(newest) ?? 0;
    const names = (ids: ReadonlySet<number>) =>
      ids.size > 0 && index.sequenceOf(document).some((id) => ids.has(id));
    const tells = (...wanted: Intent[]) =>
      Number(wanted.some((intent) => intents.includes(intent) && INTENTS[intent].told(change)));
    return {
      relativeScore: score / topScore,
      score,
      family: (familyScore - score) / topScore,
      reach: match.reach,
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
      unaskedFix: Number(wantsNoFix && INTENTS.fix.told(change)),
      inNamedVersion: Number(
        namedMinors.size > 0 && change.versions.some((v) => namedMinors.has(minorOf(v))),
      ),
      namesVersion: Number(names(namedMinorIds)),
      notBeforeNamedVersion: Number(laterMinors.has(newest)),
      recencyForSubject: isBareSubject || asksIfRetired ? recency : 0,
      milestoneForSubject: Number(isBareSubject && MILESTONES.some((intent) => INTENTS[intent].told(change))),
      namesSubject: Number(subject.isNamedIn(change.text.slice(0, OPENING_LENGTH))),
      spellsFlag: flagWeight && (flagWeight / Math.max(flagWeight, subject.weight)) ** 2,
      askedComponent: Number(names(askedComponents)),
      unaskedSideline: Number(names(unaskedSidelines)),
      unaskedPlatform: Number(names(unaskedPlatforms)),
    };
  }

  return candidates
    .flatMap((candidate) => {
      const match = matchOf(candidate.document);
      const onSubject = candidate.familyScore > candidate.score ? 1 : subject.shareIn(match);
      // However well it fits otherwise, the promotion of another feature is no answer.
      if (onSubject === 0) return [];
      return { change: candidate.change, match, rank: weighed(signalsOf(candidate, match)), onSubject };
    })
    .sort(byRank)
    .slice(0, CONTEXT.changes)
    .map((ranked) => {
      const { ofMissing, ofFound } = contextOf(ranked.match);
      ranked.rank += CONTEXT.ofMissing * ofMissing + CONTEXT.ofFound * ofFound;
      return ranked;
    })
    .sort(byRank);
}
