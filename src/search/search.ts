import { unique } from "../base/collections.js";
import type { Catalog } from "../model/catalog.js";
import type { Change } from "../model/note.js";
import type { Question } from "../question/question.js";
import { isUnlimited, within } from "../question/scope.js";
import { termOf, wholeOf } from "../question/words.js";
import { type Doubt, doubtAbout } from "./confidence.js";
import { byImportance, lookUp } from "./look-up.js";
import type { Match } from "./matching.js";
import { type Query, queryOf } from "./query.js";
import { type Ranked, rank } from "./ranking.js";

/** What one project's notes hold on a question. */
export interface SearchResult extends Query {
  /** Best first. With a doubt they are near matches, which only `ask --json` gives. */
  changes: Change[];
  /** Those of them that are too far from the topic to be shown. */
  offTopic: Change[];
  /** `elsewhere`: nothing within the question's scope answers it, so the changes are from outside it. */
  type: "matches" | "list" | "look-up" | "elsewhere";
  doubt?: Doubt;
  /** The share of the question that the best change covers. */
  coverage: number;
  /** By how much the best change leads the next, in log-odds. */
  margin?: number;
}

/** A change this far below the best in rank is thousands of times less likely to be the answer. */
const FAR_BEHIND = 9;
/** A near match must cover this much of the question to be worth reading. */
const NEAR = 0.4;
/** Beside the best change, one is shown if it has this share as much of the topic and is not far behind. */
const SHOWN = { onTopic: 0.5, behind: 7 };
/** A list on a topic holds the changes that have this much of it, and of what the best one has. */
const LISTED = { least: 0.4, ofBest: 0.6 };
const WORDS_BESIDE_A_PR = 3;
/** Matches within a scope that cover this much are good enough; else those outside it must cover this much more. */
const SCOPED = { enough: 0.7, margin: 0.25 };

export async function search(catalog: Catalog, question: Question): Promise<SearchResult> {
  const query = await queryOf(catalog, question);
  const { reading } = query;
  const found = { ...query, coverage: 1, offTopic: [] };
  const inScope = within(question.scope, catalog.releases.keys());

  if (question.problem) return { ...found, type: "list", changes: [], doubt: { reason: "weak-match" } };

  const named = lookUp(catalog, question);
  const direct = new Set([...named.values()].flat());
  if (direct.size > 0) {
    const ranked = rank(query, (change) => direct.has(change)).map(({ change }) => change);
    return { ...found, type: "look-up", changes: unique([...ranked, ...direct]) };
  }
  // A number such as "attempt #3" in a longer question need not be a PR.
  if (
    question.cves.length + question.keps.length > 0 ||
    (named.size > 0 && reading.concepts.length <= WORDS_BESIDE_A_PR)
  ) {
    return {
      ...found,
      type: "look-up",
      changes: [],
      doubt: { reason: "unknown-name", names: [...named.keys()] },
    };
  }

  if (question.topic === "" && !(isUnlimited(question.scope) && question.hints.length === 0)) {
    const changes = catalog.changes.filter(inScope);
    const isOneRelease = question.scope.ranges.some(({ from, to }) => from === to);
    return { ...found, type: "list", changes: isOneRelease ? byImportance(changes) : changes };
  }

  if (question.intent === "list") {
    const shares = rank(query, inScope).map(({ change, match }) => ({
      change,
      share: query.topic.shareIn(match),
    }));
    const best = Math.max(LISTED.least, ...shares.map(({ share }) => share));
    const onTopic = shares.filter(({ share }) => share >= Math.max(LISTED.least, best * LISTED.ofBest));
    const changes = onTopic.map(({ change }) => change);
    if (changes.length > 0 || question.scope.among)
      return {
        ...found,
        type: "list",
        changes: question.scope.ranges.length > 0 ? byImportance(changes) : changes,
      };
  }

  const judge = (ranked: Ranked[], type: SearchResult["type"]): SearchResult => {
    const doubt = doubtAbout(query, ranked);
    const floor = (ranked[0]?.rank ?? 0) - FAR_BEHIND;
    const isNear = ({ coverage }: Match) => coverage >= NEAR && query.topic.size > 0;
    const kept = ranked.filter(({ rank, match }) => rank >= floor && (!doubt || isNear(match)));
    const coverage = ranked[0]?.match.coverage ?? 0;
    const changes = kept.map(({ change }) => change);
    return {
      ...found,
      type,
      changes,
      offTopic: offTopicAmong(kept),
      doubt,
      coverage,
      margin: (ranked[0]?.rank ?? 0) - (ranked[1]?.rank ?? -Infinity),
    };
  };
  const scoped = judge(rank(query, inScope), "matches");
  if (
    isUnlimited(question.scope) ||
    question.hasFilters ||
    (!scoped.doubt && scoped.coverage > SCOPED.enough)
  )
    return scoped;
  const anywhere = judge(
    rank(query, () => true),
    "elsewhere",
  );
  const isBetter = !anywhere.doubt && (scoped.doubt || anywhere.coverage > scoped.coverage + SCOPED.margin);
  return isBetter ? anywhere : scoped;
}

/** Those of these changes that have every one of these words, or another name for it. */
export function withWords(
  { catalog, index, reading }: Query,
  changes: readonly Change[],
  words: readonly string[],
): Change[] {
  const spellings = words.map((word) => [
    termOf(wholeOf(word)),
    ...(reading.concepts.find((concept) => concept.word === word)?.alternatives.keys() ?? []),
  ]);
  return changes.filter((change) => {
    const document = catalog.changes.indexOf(change);
    return spellings.every((phrases) =>
      phrases.some((phrase) => phrase.split(" ").every((term) => index.holds(document, term))),
    );
  });
}

function offTopicAmong([best, ...others]: Ranked[]): Change[] {
  if (!best) return [];
  return others
    .filter(({ rank, onTopic }) => onTopic < best.onTopic * SHOWN.onTopic || rank < best.rank - SHOWN.behind)
    .map(({ change }) => change);
}
