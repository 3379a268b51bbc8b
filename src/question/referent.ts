import type { Catalog } from "../model/catalog.js";
import { eventsCiting } from "../model/citations.js";
import { distinctSubjects, type Subject } from "../model/subject.js";
import { subjectsNamed } from "../model/timeline.js";
import { textOf } from "./lexer.js";
import { type Entry, type Question, refined } from "./question.js";
import { wordsIn } from "./sentence.js";
import { chunksOf, wordsOf } from "./words.js";

const ORDINALS = ["first|1st|top", "second|2nd", "third|3rd", "fourth|4th", "fifth|5th"].map(
  (words, at) =>
    new RegExp(
      `\\b(?:the (?:${words})|(?:${words}) (?:one|item|result|note)|(?:number|item|result) ${at + 1})\\b(?! (?:version|release|patch))`,
    ),
);
const LAST = /\b(?:the last|last one)\b(?! (?:version|release|patch))/;
const ASKS_USAGE =
  /\b(?:affect|impact|touch|hit|appl|concern|matter)\w* (?:(?:to|for) )?(?:us|our|me|prod)\b|\bwe (?:affected|impacted|using)\b|\bdo we (?:still )?use\b/;
const ASKS_FOR_FIX = /\b(?:(?:the|that|this) fix|fix(?:ed|es)|back.?port\w*|cherry.?pick\w*)\b/;
const ASKS_FOR_GATE = /\b(?:enabl\w+|turn|gate)\b/;
const ASKS_FOR_BUGS = /\b(?:bugs?|issues|problems|regressions?)\b/;
const MOST_SUBJECTS = 20;
const NO_SCOPE = { sigs: [], kinds: [], ranges: [] };

/** Which entry of the previous reply "the second one" is, from 0. */
export function placeIn({ tokens }: Question, { shown = [] }: Question): number | undefined {
  const text = textOf(tokens);
  const place = LAST.test(text) ? shown.length - 1 : ORDINALS.findIndex((words) => words.test(text));
  return shown[place] ? place : undefined;
}

/** What the entries deprecate, remove or promote, or else the gates that they name. */
function subjectsOf(catalog: Catalog, entries: readonly Entry[]): Subject[] {
  const ids = new Set(entries.flatMap(({ changes }) => changes));
  const ofChanges = catalog.changes
    .filter(({ id }) => ids.has(id))
    .flatMap((change) => {
      const cited = eventsCiting(catalog, change).map(({ subject }) => subject);
      return cited.length > 0
        ? cited
        : (change.reading?.gates ?? []).flatMap((name) => subjectsNamed(catalog, name));
    });
  return distinctSubjects([...entries.flatMap(({ subjects = [] }) => subjects), ...ofChanges]).slice(
    0,
    MOST_SUBJECTS,
  );
}

/** Whether the message asks how a subject stands, which its timeline or its gate can tell. */
function asksOfSubject({ asking, versions, cluster, provider, tokens }: Question): boolean {
  const { isExplicit, stage, when, replacement } = asking;
  return (
    Boolean(isExplicit || stage || when || replacement || versions[0] || cluster || provider) ||
    ASKS_FOR_GATE.test(textOf(tokens))
  );
}

/** A follow-up under a list: about the entry at `place`, or else about them all. */
export function aboutEntries(catalog: Catalog, whole: Question, part: Question, place?: number): Question {
  const { shown = [] } = whole;
  const text = textOf(part.tokens);
  const narrows = part.topic || part.versions.length + part.scope.kinds.length + part.scope.sigs.length > 0;
  const entry = shown[place ?? (shown.length === 1 && !narrows ? 0 : -1)];
  if (ASKS_USAGE.test(text)) {
    const all = [...shown, { changes: whole.scope.among ?? [] }];
    const subjects = subjectsOf(catalog, entry ? [entry] : all);
    if (subjects.length > 0) return { ...whole, intent: "usage", subjects };
  }
  if (!entry)
    return refined({ ...whole, asking: { ...whole.asking, stage: part.asking.stage ?? whole.asking.stage } });

  const one = {
    ...whole,
    ...{
      topic: "",
      feature: [],
      claimWords: part.topic ? whole.claimWords : [],
      hints: [],
      prs: [],
      keps: [],
      cves: [],
    },
    versions: part.versions,
    scope: NO_SCOPE,
  };
  if (entry.cves) return { ...one, intent: "cves", cves: entry.cves, versions: whole.versions };
  const subjects = entry.subjects?.length ? entry.subjects : subjectsOf(catalog, [entry]);
  if (ASKS_FOR_FIX.test(text) && entry.changes[0])
    return { ...one, intent: "backport", scope: { ...NO_SCOPE, among: entry.changes } };
  if (subjects.length > 0 && (asksOfSubject(part) || (entry.subjects && entry.changes.length !== 1)))
    return refined({ ...one, intent: "search", subjects });
  return { ...one, intent: "list", subjects: [], scope: { ...NO_SCOPE, among: entry.changes } };
}

/** A follow-up to a question about one thing. Where that named no subject, its best result stands for one. */
export function aboutSubject(catalog: Catalog, whole: Question, part: Question): Question {
  const text = textOf(part.tokens);
  if (!whole.shown)
    return refined({ ...whole, intent: whole.intent === "backport" ? "search" : whole.intent });
  const [best] = whole.shown;
  const { subjects, intent } = whole;
  const words =
    part.topic ||
    (ASKS_FOR_BUGS.test(text) ? "bug" : "") ||
    (part.hasFilters ? "" : part.scope.sigs.join(" "));
  if (words) {
    const names = subjects.flatMap(({ name }) => chunksOf(name).flatMap(wordsOf).slice(0, 6));
    const topic = whole.topic === part.topic ? names.join(" ") : whole.topic;
    return {
      ...whole,
      intent: "search",
      subjects: [],
      topic: topic.includes(words) ? topic : `${topic} ${words}`,
      focus: wordsIn(part.topic),
      noteTypes: words === "bug" ? ["fix"] : [],
    };
  }
  const isOfFix = ASKS_FOR_FIX.test(text) || (intent === "backport" && part.versions.length > 0);
  if (best?.changes[0] && isOfFix)
    return {
      ...whole,
      intent: "backport",
      topic: "",
      versions: part.versions,
      scope: { ...NO_SCOPE, among: whole.scope.among ?? best.changes },
    };
  if (ASKS_USAGE.test(text) && subjects.length > 0) return { ...whole, intent: "usage" };

  const isOfFeature =
    !part.asking.replacement && (intent === "availability" || part.asking.stage || ASKS_FOR_GATE.test(text));
  if (subjects.length > 0 && (asksOfSubject(part) || whole.asking !== part.asking || !best))
    return intent === "usage" && !part.asking.isExplicit && part.cluster
      ? whole
      : refined({ ...whole, intent: isOfFeature ? "availability" : "search" });
  if (isOfFeature) return { ...whole, intent: "availability" };
  const repeats = part.hasFilters || (!part.asking.isExplicit && part.versions.length > 0);
  return repeats || !best ? refined({ ...whole, intent: "search" }) : aboutEntries(catalog, whole, part, 0);
}
