import { perCatalog } from "../notes/catalog.js";
import type { Change } from "../notes/model.js";
import { isPatch, isPrerelease, minorOf } from "../notes/versions.js";
import type { Reading } from "./concepts.js";
import { glossary, type Phrase } from "./glossary.js";
import { INTENTS, type Intent } from "./intent.js";
import { type Match, matcher, scoreAll } from "./matching.js";
import type { Question } from "./question.js";
import { inRange } from "./scope.js";
import type { Shelf } from "./search-index.js";

/**
 * What each signal adds to a change's rank, which is a log-odds. The weights were fitted by softmax regression
 * on the labelled questions that are not set aside, then tempered, because those are few.
 */
const WEIGHTS = {
  /** BM25 as a share of the best. */
  relativeScore: 4.5,
  /** BM25 itself, so that words count for more against the rest in a long question. */
  score: 0.07,
  breadth: 4.2,
  closeness: 1.1,
  verbatim: 1,
  focus: 3.6,
  opening: 4.2,
  logLength: -0.35,
  recency: 2,
  /** What was worth a backport has hurt many people. */
  backported: 1.2,
  actionRequired: 0.8,
  /** A large feature touches many SIGs. */
  manySigs: 1.3,
  onlyPrereleases: -0.8,
  /** Themes and known issues repeat what a note with a PR says more exactly. */
  prose: -3,
  askedFix: 0.9,
  askedFeature: 0.7,
  askedRetirement: 1.7,
  askedStage: 3.6,
  unaskedFix: -1,
  inNamedVersion: 1.5,
  /** The fix for a symptom cannot be older than the version that shows it. */
  notBeforeNamedVersion: 2.8,
  /** Whoever names only a subject wants its news and milestones. These two are set by reading replies. */
  recencyForSubject: 2,
  milestoneForSubject: 1.5,
  askedComponent: 1,
  unaskedPlatform: -2,
};

type Signals = Record<keyof typeof WEIGHTS, number>;
const SIGNALS = Object.keys(WEIGHTS) as (keyof Signals)[];

export interface Ranked {
  change: Change;
  match: Match;
  rank: number;
}

const RERANKED = 100;
const MILESTONES: Intent[] = ["stable", "beta", "retirement"];

/** Each minor's place in the project's history, from 0 to 1 for the newest. */
const recencyOf = perCatalog((catalog) => {
  const minors = [...new Set([...catalog.releases.keys()].map(minorOf))];
  return new Map(minors.map((minor, age) => [minor, 1 - age / Math.max(minors.length, 20)]));
});

const hasPrs = perCatalog(
  ({ changes }) => changes.filter(({ prs }) => prs.length > 0).length > changes.length * 0.8,
);

function bestDocuments(scores: Float32Array, allowed: (document: number) => boolean): number[] {
  const documents: number[] = [];
  const byScore = (a: number, b: number) => (scores[b] as number) - (scores[a] as number) || a - b;
  let floor = 0;
  for (let document = 0; document < scores.length; document++) {
    if ((scores[document] as number) <= floor || !allowed(document)) continue;
    if (documents.push(document) < 3 * RERANKED) continue;
    documents.sort(byScore).length = RERANKED;
    floor = scores[documents.at(-1) as number] as number;
  }
  return documents.sort(byScore).slice(0, RERANKED);
}

/** The changes that share words with the question, best first. */
export function rank(
  { catalog, index }: Shelf,
  { intents, hints }: Question,
  reading: Reading,
  allowed: (change: Change) => boolean,
): Ranked[] {
  const changeAt = (document: number) => catalog.changes[document] as Change;
  const scores = scoreAll(index, reading.concepts);
  const documents = bestDocuments(scores, (document) => allowed(changeAt(document)));
  const topScore = scores[documents[0] ?? 0] ?? 1;
  const matchOf = matcher(index, reading);

  const { components, platforms } = glossary().lists;
  const isAsked = (term: Phrase) =>
    reading.phrases.has(term) || reading.concepts.some(({ alternatives }) => alternatives.has(term));
  const idsOf = (terms: Phrase[]) => new Set(terms.map((term) => index.idOf(term)));
  const askedComponents = idsOf([...components].filter(isAsked));
  const unaskedPlatforms = idsOf([...platforms].filter((term) => !isAsked(term)));
  const hinted = hints.map(({ from, to }) => ({ from: from && minorOf(from), to: to && minorOf(to) }));
  const minorsWhere = (test: (minor: string) => boolean) =>
    new Set([...recencyOf(catalog).keys()].filter(test));
  const namedMinors = minorsWhere((minor) => hinted.some((range) => inRange(minor, range)));
  const namedMinorIds = idsOf([...namedMinors]);
  const laterMinors = minorsWhere((minor) => hinted.some(({ from }) => inRange(minor, { from })));

  const isBareSubject = intents.length === 0 && reading.concepts.filter(({ isPart }) => !isPart).length <= 2;

  function signalsOf(change: Change, document: number, match: Match): Signals {
    const score = scores[document] as number;
    const minors = change.versions.map(minorOf);
    const newest = minors.at(-1) as string;
    const recency = recencyOf(catalog).get(newest) ?? 0;
    const names = (ids: ReadonlySet<number>) =>
      ids.size > 0 && index.sequenceOf(document).some((id) => ids.has(id));
    const tells = (...wanted: Intent[]) =>
      Number(wanted.some((intent) => intents.includes(intent) && INTENTS[intent].told(change)));
    return {
      relativeScore: score / topScore,
      score,
      breadth: match.breadth,
      closeness: match.closeness,
      verbatim: match.verbatim,
      focus: match.focus,
      opening: match.opening,
      logLength: Math.log(index.sequenceOf(document).length),
      recency,
      backported: Number(change.versions.some(isPatch)),
      actionRequired: Number(change.actionRequired),
      manySigs: Number(change.sigs.length >= 5),
      onlyPrereleases: Number(change.versions.every(isPrerelease)),
      prose: Number(hasPrs(catalog) && change.prs.length === 0 && !change.kinds.includes("security")),
      askedFix: tells("fix"),
      askedFeature: tells("feature"),
      askedRetirement: tells("retirement"),
      askedStage: tells("stable", "beta", "alpha"),
      unaskedFix: Number(intents.length > 0 && !intents.includes("fix") && INTENTS.fix.told(change)),
      inNamedVersion: Number(minors.some((minor) => namedMinors.has(minor)) || names(namedMinorIds)),
      notBeforeNamedVersion: Number(laterMinors.has(newest)),
      recencyForSubject: isBareSubject ? recency : 0,
      milestoneForSubject: Number(isBareSubject && MILESTONES.some((intent) => INTENTS[intent].told(change))),
      askedComponent: Number(names(askedComponents)),
      unaskedPlatform: Number(names(unaskedPlatforms)),
    };
  }

  return documents
    .map((document) => {
      const [change, match] = [changeAt(document), matchOf(document)];
      const signals = signalsOf(change, document, match);
      const rank = SIGNALS.reduce((sum, name) => sum + WEIGHTS[name] * signals[name], 0);
      return { change, match, rank };
    })
    .sort((a, b) => b.rank - a.rank);
}
