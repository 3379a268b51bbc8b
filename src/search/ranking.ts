import { perCatalog } from "../notes/catalog.js";
import type { Change } from "../notes/model.js";
import { compareVersions, isPatch, minorOf } from "../notes/versions.js";
import type { Reading } from "./concepts.js";
import { glossary, type Phrase } from "./glossary.js";
import { INTENTS, type Intent } from "./intent.js";
import { type Match, matcher, scoreAll } from "./matching.js";
import type { Question } from "./question.js";
import { inRange } from "./scope.js";
import type { Shelf } from "./search-index.js";

/** What each signal adds to a change's rank. */
export const WEIGHTS = {
  score: 6.1,
  coverage: 0.4,
  breadth: 3.5,
  closeness: 0.8,
  focus: 5.0,
  opening: 2.2,
  recency: 2.0,
  backported: 1.0,
  prose: -2.5,
  fix: 1.0,
  feature: 0.9,
  retirement: 2.2,
  stage: 3.4,
  inVersion: 1.5,
  laterVersion: 2.5,
  otherPlatform: -2.0,
  otherComponent: 0,
  sameComponent: 1.0,
  inStory: 0.5,
  actionRequired: 0.6,
};

export type Signals = Record<keyof typeof WEIGHTS, number>;

export interface Ranked {
  change: Change;
  match: Match;
  signals: Signals;
  rank: number;
}

const RERANKED = 100;

/** Each minor's place in the project's history, from 0 to 1 for the newest. */
const recencyOf = perCatalog((catalog) => {
  const minors = [...new Set([...catalog.releases.keys()].map(minorOf))];
  return new Map(minors.map((minor, age) => [minor, 1 - age / Math.max(minors.length, 20)]));
});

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
  question: Question,
  reading: Reading,
  options: { allowed(change: Change): boolean; story: ReadonlySet<Change> },
): Ranked[] {
  const changeAt = (document: number) => catalog.changes[document] as Change;
  const scores = scoreAll(index, reading.concepts);
  const documents = bestDocuments(scores, (document) => options.allowed(changeAt(document)));
  const match = matcher(index, reading.concepts);
  const topScore = scores[documents[0] ?? 0] ?? 1;

  const { components, platforms } = glossary().lists;
  const isAsked = (term: Phrase) =>
    reading.phrases.has(term) || reading.concepts.some(({ alternatives }) => alternatives.has(term));
  const idsOf = (terms: Phrase[]) => new Set(terms.map((term) => index.idOf(term)));
  const otherPlatforms = idsOf([...platforms].filter((term) => !isAsked(term)));
  const askedComponents = idsOf([...components].filter(isAsked));
  const allComponents = idsOf([...components]);
  const { intents, hints } = question;

  return documents
    .map((document) => {
      const change = changeAt(document);
      const found = match(document, scores[document] as number);
      const sequence = index.sequenceOf(document);
      const has = (ids: Set<number>) => sequence.some((id) => ids.has(id));
      const tells = (...wanted: Intent[]) =>
        Number(wanted.some((intent) => intents.includes(intent) && INTENTS[intent].told(change)));
      const newest = change.versions.at(-1) as string;
      const signals: Signals = {
        score: found.score / topScore,
        coverage: found.coverage,
        breadth: found.breadth,
        closeness: found.closeness,
        focus: found.focus,
        opening: found.opening,
        recency: recencyOf(catalog).get(minorOf(newest)) ?? 0,
        backported: Number(change.versions.some(isPatch)),
        prose: Number(change.prs.length === 0 && !change.kinds.includes("security")),
        fix: tells("fix"),
        feature: tells("feature"),
        retirement: tells("retirement"),
        stage: tells("stable", "beta", "alpha"),
        inVersion: Number(
          hints.some(({ from, to = from }) => {
            const range = { from: from && minorOf(from), to: to && minorOf(to) };
            return (
              change.versions.some((version) => inRange(version, range)) ||
              (from && change.text.includes(from))
            );
          }),
        ),
        laterVersion: Number(
          hints.some(({ from }) => from && compareVersions(minorOf(newest), minorOf(from)) >= 0),
        ),
        otherPlatform: Number(has(otherPlatforms)),
        otherComponent: Number(askedComponents.size > 0 && !has(askedComponents) && has(allComponents)),
        sameComponent: Number(has(askedComponents)),
        inStory: Number(options.story.has(change)),
        actionRequired: Number(change.actionRequired),
      };
      let rank = 0;
      for (const name of SIGNALS) rank += WEIGHTS[name] * signals[name];
      return { change, match: found, signals, rank };
    })
    .sort((a, b) => b.rank - a.rank);
}

const SIGNALS = Object.keys(WEIGHTS) as (keyof Signals)[];
