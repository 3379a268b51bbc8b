import { unique } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import { changesCitedBy } from "../../model/citations.js";
import { compareMinors, newestMinor, upgradesBetween } from "../../model/minors.js";
import { isApi, type Subject } from "../../model/subject.js";
import { eventsOf, type State, stateAt, subjectsOfType } from "../../model/timeline.js";
import type { Asking } from "../../question/asking.js";
import { PROGRAM_WORDS } from "../../question/programs.js";
import type { Question } from "../../question/question.js";
import { API_VERSION, isWordOf } from "../../question/subjects.js";

/** A deprecation that only a note tells of may have ended in a removal that none does, once it is this many minors old. */
const MINORS_OF_GRACE = 3;
const STAYS = /\b(?:not|never|no (?:current )?plans? to) (?:\w+ ){0,2}remove/i;

/** The words of a question that are no part of its subjects' names. */
export function unexplainedBy({ subjects, claimWords }: Question): string[] {
  return claimWords.filter(
    (word) => word.replace(PROGRAM_WORDS, "") && !subjects.some((subject) => isWordOf(subject, word)),
  );
}

/** Whether a source would have shown it, had the subject gone by this version. */
function isSurelyThere(catalog: Catalog, subject: Subject, state: State, version: string): boolean {
  const events = eventsOf(catalog, subject);
  const isWatched = events.some(({ source }) => source.type !== "note") && state.certainty !== "beyond";
  const goesLater = events.some(
    ({ step, version: at }) => step === "removed" && compareMinors(at, version) > 0,
  );
  return (
    isWatched ||
    goesLater ||
    (state.last !== undefined && upgradesBetween(state.last.version, version) <= MINORS_OF_GRACE)
  );
}

function answerAt(
  catalog: Catalog,
  subject: Subject,
  version: string,
  { claim, isOfStep }: Asking,
  isNamed: boolean,
): string | undefined {
  const state = stateAt(catalog, subject, version);
  if (!state || state.certainty === "span" || state.certainty === "forecast") return undefined;
  const end = state.removed ?? state.ineffective;
  const isThere = state.exists && !end && isSurelyThere(catalog, subject, state, version);
  // "Was it removed in 1.25?" of what went in 1.24 would mislead either way.
  const yesSince = (step: { version: string }) =>
    isOfStep && isNamed && compareMinors(step.version, version) !== 0 ? undefined : "Yes";
  const events = eventsOf(catalog, subject);
  switch (claim) {
    case "gone":
      return end ? yesSince(end) : isThere ? "No" : undefined;
    case "works":
      return end || state.arrives
        ? "No"
        : !isThere
          ? undefined
          : state.deprecated
            ? "Yes, but it is deprecated"
            : "Yes";
    case "deprecated":
      if (state.deprecated) return yesSince(state.deprecated);
      return !end && events.some(({ step }) => step === "deprecated") ? "No" : undefined;
    case "ending": {
      if (isNamed) return end ? yesSince(end) : isThere ? "No" : undefined;
      if (end) return "Yes, it is already gone";
      if (events.some(({ step }) => step === "removed")) return "Yes";
      const stays =
        state.deprecated && changesCitedBy(catalog, state.deprecated).some(({ text }) => STAYS.test(text));
      return stays ? "No, but it is deprecated" : state.deprecated && "Yes";
    }
    default:
      return undefined;
  }
}

/** "Is CronJob gone?" is not answered by the end of `batch/v1beta1`. */
function livesOn(catalog: Catalog, { subjects, claimWords }: Question, version: string): boolean {
  const kinds = subjects.filter(isApi).map(({ owner }) => owner);
  if (
    kinds.length === 0 ||
    claimWords.length === 0 ||
    claimWords.some((word) => API_VERSION.test(word) || /\/v\d/.test(word))
  )
    return false;
  const others = [...subjectsOfType(catalog, "api"), ...subjectsOfType(catalog, "config")].filter(
    (api) => kinds.includes(api.owner) && !subjects.includes(api),
  );
  return others.some((api) => stateAt(catalog, api, version)?.exists);
}

/** Yes or no, where every subject gives the same answer at every version. With no version, at the newest. */
export function answerTo(
  catalog: Catalog,
  question: Question,
  versions: readonly string[],
): string | undefined {
  const targets = versions.length > 0 ? versions : [newestMinor(catalog) ?? ""];
  if (targets.some((version) => livesOn(catalog, question, version))) return undefined;
  const isNamed = question.versions.length > 0;
  const answers = targets.flatMap((version) => {
    // Of a kind's versions, one that is still served is the kind.
    const served = question.subjects.filter(
      (subject) => isApi(subject) && stateAt(catalog, subject, version)?.exists,
    );
    const isOneKind = unique(question.subjects.map(({ owner }) => owner)).length === 1;
    return (served.length > 0 && isOneKind ? served : question.subjects).map((subject) =>
      answerAt(catalog, subject, version, question.asking, isNamed),
    );
  });
  return unique(answers).length === 1 ? answers[0] : undefined;
}
