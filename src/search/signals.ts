import { minorsOf, perCatalog } from "../model/catalog.js";
import { minorOf } from "../model/versions.js";
import type { Phrase } from "../question/glossary.js";
import { NOTE_TYPES, type NoteType } from "../question/note-types.js";
import { inRange } from "../question/scope.js";
import type { Candidate } from "./candidates.js";
import type { Match } from "./matching.js";
import type { Query } from "./query.js";

/** Named measures of something, which `weighed` makes one number of. */
export type Signals = Record<string, number>;

export function weighed(signals: Signals, weights: Signals): number {
  let sum = 0;
  for (const name in signals) sum += (signals[name] as number) * (weights[name] ?? 0);
  return sum;
}

/** Each minor's place in the project's history, from 0 to 1 for the newest. */
const recencyOf = perCatalog((catalog) => {
  const minors = [...minorsOf(catalog)];
  return new Map(minors.map((minor, age) => [minor, 1 - age / Math.max(minors.length, 20)]));
});

const hasPrs = perCatalog(
  ({ changes }) => changes.filter(({ prs }) => prs.length > 0).length > changes.length * 0.8,
);

const WORDS_OF_A_NAME = 6;
const OPENING_LENGTH = 200;
const MILESTONES: NoteType[] = ["stable", "beta", "retirement"];

/** What speaks for and against each of the candidates as the answer. */
export function signalReader(query: Query, candidates: readonly Candidate[]) {
  const { catalog, index, glossary, question, reading, topic } = query;
  const topScore = candidates[0]?.score || 1;
  const isAsked = (term: Phrase) =>
    reading.phrases.has(term) || reading.concepts.some(({ alternatives }) => alternatives.has(term));
  const idsOf = (terms: Phrase[]) => terms.map((term) => index.idOf(term));
  const unasked = new Set(idsOf([...glossary.lists.sidelines].filter((term) => !isAsked(term))));
  const hinted = question.hints.map(({ from, to }) => ({
    from: from && minorOf(from),
    to: to && minorOf(to),
  }));
  const namedMinors = [...minorsOf(catalog)].filter((minor) => hinted.some((range) => inRange(minor, range)));
  const namedMinorIds = new Set(idsOf(namedMinors));
  const laterMinors = [...minorsOf(catalog)].filter((minor) =>
    hinted.some(({ from }) => inRange(minor, { from })),
  );
  const isBareName =
    question.noteTypes.length === 0 && topic.size <= 2 && reading.concepts.length <= WORDS_OF_A_NAME;
  const asksForNews = isBareName || (question.noteTypes.includes("retirement") && topic.size === 1);

  return ({ change, document, score, familyScore, flagWeight }: Candidate, match: Match): Signals => {
    const newest = minorOf(change.versions.at(-1) as string);
    const recency = recencyOf(catalog).get(newest) ?? 0;
    const holdsAny = (ids: Set<number>) =>
      ids.size > 0 && index.distinct[document]?.some((id) => ids.has(id));
    const tells = (...wanted: NoteType[]) =>
      Number(wanted.some((intent) => question.noteTypes.includes(intent) && NOTE_TYPES[intent].fits(change)));
    return {
      score: score / topScore,
      family: (familyScore - score) / topScore,
      reach: match.reach,
      closeness: match.closeness,
      opening: match.opening,
      recency: Math.sqrt(recency),
      // What was worth a backport has hurt many people, and a large feature touches many SIGs.
      backports: Math.log(1 + change.prs.length),
      manySigs: Number(change.sigs.length >= 5),
      // Themes and known issues repeat what a note with a PR says more exactly.
      prose: Number(hasPrs(catalog) && change.prs.length === 0 && !change.kinds.includes("security")),
      askedKind: tells("fix", "feature", "retirement"),
      askedStage: tells("stable", "beta", "alpha"),
      inNamedVersion: Number(
        (namedMinors.length > 0 &&
          change.versions.some((version) => namedMinors.includes(minorOf(version)))) ||
          holdsAny(namedMinorIds),
      ),
      // The fix for a symptom cannot be older than the version that shows it.
      notBeforeNamedVersion: Number(laterMinors.includes(newest)),
      sideline: Number(holdsAny(unasked)),
      news: asksForNews ? recency : 0,
      milestone: Number(isBareName && MILESTONES.some((intent) => NOTE_TYPES[intent].fits(change))),
      namesTopic: Number(topic.isNamedIn(change.text.slice(0, OPENING_LENGTH))),
      spellsFlag: flagWeight && (flagWeight / Math.max(flagWeight, topic.weight)) ** 2,
    };
  };
}
