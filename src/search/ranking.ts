import type { Change } from "../model/note.js";
import { type Candidate, candidatesFor } from "./candidates.js";
import { contextReader } from "./context.js";
import { type Match, matcher } from "./matching.js";
import type { Query } from "./query.js";
import { type Signals, signalReader, weighed } from "./signals.js";
import { WEIGHTS } from "./weights.js";

export interface Ranked extends Candidate {
  match: Match;
  signals: Signals;
  /** A log-odds. */
  rank: number;
  /** The share of the question's topic that it has. */
  onTopic: number;
}

/**
 * Weights that are not fitted, because few labelled questions are a bare name. Whoever types one wants its news
 * and milestones, and a name or flag as typed beats prose.
 */
export const BY_HAND: Signals = { news: 2, milestone: 1.5, namesTopic: 3, spellsFlag: 16 };

/** Context costs the most to judge, so it is added only for the changes that lead without it. */
const MOST_RANKED = 40;

const byRank = (a: Ranked, b: Ranked) => b.rank - a.rank;

/** The changes that may answer the question, best first. */
export function rank(query: Query, allowed: (change: Change) => boolean): Ranked[] {
  const { index, reading, topic } = query;
  const weights = { ...WEIGHTS.order, ...BY_HAND };
  const candidates = candidatesFor(query, allowed);
  const matchOf = matcher(index, reading);
  const signalsOf = signalReader(query, candidates);
  const contextOf = contextReader(index, reading.concepts);

  const ranked = candidates.flatMap((candidate) => {
    const match = matchOf(candidate.document);
    const onTopic = candidate.familyScore > candidate.score ? 1 : topic.shareIn(match);
    // However well it fits otherwise, the promotion of another feature is no answer.
    if (onTopic === 0) return [];
    const signals = signalsOf(candidate, match);
    return { ...candidate, match, signals, onTopic, rank: weighed(signals, weights) };
  });
  const leading = ranked.sort(byRank).slice(0, MOST_RANKED);
  for (const one of leading) one.rank = weighed(Object.assign(one.signals, contextOf(one.match)), weights);
  return leading.sort(byRank);
}
