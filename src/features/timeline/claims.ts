import { unique } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import { changesCitedBy } from "../../model/citations.js";
import type { Event } from "../../model/event.js";
import { compareMinors, upgradesBetween } from "../../model/minors.js";
import type { Change } from "../../model/note.js";
import { replacementAt } from "../../model/replacement.js";
import { isApi, type Subject } from "../../model/subject.js";
import { eventsOf, type State, stateAt, subjectsOfType } from "../../model/timeline.js";
import { isOfEnd } from "../../question/asking.js";
import { PROGRAM_WORDS } from "../../question/programs.js";
import type { Question } from "../../question/question.js";
import { API_VERSION, isWordOf } from "../../question/subjects.js";

/** A thing at one version, with its whole history and the notes that tell it. */
interface Life {
  version: string;
  state?: State;
  events: readonly Event[];
  changes: readonly Change[];
}

/** A deprecation that only a note tells of may have ended in a removal that none does, once it is this many minors old. */
const MINORS_OF_GRACE = 3;
const STAYS = /\b(?:not|never|no (?:current )?plans? to) (?:\w+ ){0,2}remove/i;

/** The words of a question that are no part of its subjects' names. */
export function unexplainedBy({ subjects, claimWords }: Question): string[] {
  return claimWords.filter(
    (word) => word.replace(PROGRAM_WORDS, "") && !subjects.some((subject) => isWordOf(subject, word)),
  );
}

/** Whether a source would have shown it, had the thing gone by this version. */
function isSurelyThere({ version, state, events }: Life): boolean {
  if (!state?.exists || state.ineffective) return false;
  const isWatched = events.some(({ source }) => source.type !== "note") && state.certainty !== "beyond";
  const endsLater = events.some(
    ({ step, version: at }) =>
      (step === "removed" || step === "deprecated") && compareMinors(at, version) > 0,
  );
  return (
    isWatched ||
    endsLater ||
    (state.last !== undefined && upgradesBetween(state.last.version, version) <= MINORS_OF_GRACE)
  );
}

/** Yes or no in the direction of the question, or neither where the sources leave a doubt. */
export function answerFrom(life: Life, { asking, versions }: Question): string | undefined {
  const { version, state, events, changes } = life;
  if (!state || state.certainty === "span" || state.certainty === "forecast") return undefined;
  const end = state.removed ?? state.ineffective;
  // "Was it removed in 1.25?" of what went in 1.24 would mislead either way.
  const yesBy = (step: Event) =>
    asking.isOfStep && versions[0] && compareMinors(step.version, version) !== 0 ? undefined : "Yes";
  const isGone = end ? yesBy(end) : isSurelyThere(life) ? "No" : undefined;
  switch (asking.claim) {
    case "gone":
      return isGone;
    case "works":
      if (end || state.arrives) return "No";
      return isSurelyThere(life) ? `Yes${state.deprecated ? ", but it is deprecated" : ""}` : undefined;
    case "deprecated":
      if (state.deprecated) return yesBy(state.deprecated);
      return !end && events.some(({ step }) => step === "deprecated") ? "No" : undefined;
    case "ending":
      if (versions[0]) return isGone;
      if (end) return "Yes, it is already gone";
      if (events.some(({ step }) => step === "removed")) return "Yes";
      return (
        state.deprecated &&
        (changes.some(({ text }) => STAYS.test(text)) ? "No, but it is deprecated" : "Yes")
      );
    default:
      return undefined;
  }
}

/** The other version under which a kind is served, if the question names none: the end of `batch/v1beta1` is not CronJob's. */
export function servedAs(
  catalog: Catalog,
  { subjects, claimWords }: Question,
  version: string,
): Subject | undefined {
  const kinds = subjects.filter(isApi).map(({ owner }) => owner);
  if (claimWords.length === 0 || claimWords.some((word) => API_VERSION.test(word) || /\/v\d/.test(word)))
    return undefined;
  const served = [...subjectsOfType(catalog, "api"), ...subjectsOfType(catalog, "config")].filter(
    (api) => kinds.includes(api.owner) && !subjects.includes(api) && stateAt(catalog, api, version)?.exists,
  );
  const successors = subjects.map((subject) => replacementAt(catalog, subject, version).name);
  return served.find(({ name }) => successors.includes(name)) ?? served[0];
}

/** The subjects that decide. Of a kind's versions, one that is still served stands for the kind. */
function deciding(catalog: Catalog, subjects: readonly Subject[], version: string): readonly Subject[] {
  const served = subjects.filter((subject) => isApi(subject) && stateAt(catalog, subject, version)?.exists);
  return served.length > 0 && unique(subjects.map(({ owner }) => owner)).length === 1 ? served : subjects;
}

/** Yes or no, where every subject gives the same answer at every version. */
export function answerTo(
  catalog: Catalog,
  question: Question,
  versions: readonly string[],
): string | undefined {
  const served = versions.map((version) => servedAs(catalog, question, version));
  if (served.some(Boolean)) {
    const { asking } = question;
    return served.includes(undefined)
      ? undefined
      : isOfEnd(asking)
        ? "No"
        : asking.claim === "works"
          ? "Yes"
          : undefined;
  }
  const answers = versions.flatMap((version) =>
    deciding(catalog, question.subjects, version).map((subject) => {
      const events = eventsOf(catalog, subject);
      const changes = events.flatMap((event) => changesCitedBy(catalog, event));
      return answerFrom({ version, state: stateAt(catalog, subject, version), events, changes }, question);
    }),
  );
  return unique(answers).length === 1 ? answers[0] : undefined;
}
