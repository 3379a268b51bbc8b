import { groupBy, unique } from "../base/collections.js";
import { type Catalog, perCatalog } from "../model/catalog.js";
import { changesCitedBy, forecastOf } from "../model/citations.js";
import { BEGINNING, type Event } from "../model/event.js";
import { compareMinors, isUpcoming, nextMinor } from "../model/minors.js";
import type { Change } from "../model/note.js";
import { plannedRemoval } from "../model/removal.js";
import { replacementAt } from "../model/replacement.js";
import { isApi, type Subject } from "../model/subject.js";
import { coveredThrough, eventsOf, stateAt } from "../model/timeline.js";
import { compareVersions, FAR_FUTURE } from "../model/versions.js";
import { noteLink } from "./change.js";
import { evidenceOf } from "./event.js";
import { excerpt, oneLine } from "./excerpt.js";
import { headlineOf, stepWords } from "./lifecycle.js";
import { markdownToRich } from "./markdown.js";
import { type Block, bold, code, footnote, joined, list, paragraph, type Rich, rich } from "./reply.js";

export interface Timeline {
  blocks: Block[];
  /** The notes that it rests on, the latest step's first. */
  changes: Change[];
}

const MOST_STEPS = 8;
const MOST_HEADLINES = 4;
const QUOTE_LENGTH = 170;

function stepLine(catalog: Catalog, event: Event): Rich {
  const { subject, version, earliest, source, told } = event;
  // What is read from a note's wording is shown with that wording, so the reader can judge it.
  const sentence = source.type === "note" && told?.[0]?.sentence;
  const isMatch = (word: string) => word === subject.name;
  return joined([
    rich(
      bold(earliest === BEGINNING ? `by ${version}` : earliest ? `${earliest} to ${version}` : version),
      isApi(subject) && rich(" ", code(subject.name)),
      ` ${stepWords(catalog, event)}`,
      sentence && rich(": ", excerpt(oneLine(markdownToRich(sentence)), { length: QUOTE_LENGTH, isMatch })),
    ),
    evidenceOf(catalog, event),
  ]);
}

const stepList = (catalog: Catalog, events: readonly Event[]): Block[] =>
  events.length > 0 ? [list(events.slice(-MOST_STEPS).map((event) => stepLine(catalog, event)))] : [];

const removalOf = (catalog: Catalog, subject: Subject) =>
  eventsOf(catalog, subject).findLast(({ step }) => step === "removed");

/** The removals for which a note has named another version, each with such a note. */
const outdatedForecasts = perCatalog((catalog) =>
  catalog.changes.flatMap((change) => {
    const forecast = forecastOf(change);
    const removal = forecast && plannedRemoval(catalog, change).removal;
    return removal && removal.version !== forecast ? [{ change, removal }] : [];
  }),
);

function movedDates(catalog: Catalog, events: readonly Event[]): Rich {
  const notes = outdatedForecasts(catalog)
    .filter(({ removal }) => events.includes(removal))
    .map(({ change }) => noteLink(catalog, change));
  return notes.length > 0 ? rich("Earlier notes (", joined(notes, ", "), ") forecast another version.") : [];
}

/** Where what is known of a subject that is still there ends. */
function limitOf(catalog: Catalog, subject: Subject, target?: string): string | undefined {
  const removal = removalOf(catalog, subject);
  if (removal && !removal.forecast) return undefined;
  const covered = coveredThrough(catalog, subject.type);
  const isTabled =
    stateAt(catalog, subject, FAR_FUTURE)?.certainty === "beyond" ||
    eventsOf(catalog, subject).some(({ source }) => source.type !== "note");
  if (!covered || !isTabled)
    return "No table covers this, so what the release notes leave out is missing here.";
  const isBehind = !isUpcoming(catalog, nextMinor(covered)) || (target && compareMinors(target, covered) > 0);
  return isBehind
    ? `The tables cover versions up to ${covered}. Later changes are known only from release notes.`
    : undefined;
}

function remarks(catalog: Catalog, subjects: readonly Subject[], target?: string): Block[] {
  const events = subjects.flatMap((subject) => eventsOf(catalog, subject));
  const limits = unique(subjects.map((subject) => limitOf(catalog, subject, target)));
  const text = joined([movedDates(catalog, events), ...limits], " ");
  return text.length > 0 ? [footnote(text)] : [];
}

/** APIs with the same end share a headline, and the versions of one kind share their steps. */
function apiBlocks(catalog: Catalog, apis: readonly Subject[], target?: string): Block[] {
  if (apis.length === 0) return [];
  const isOneKind = unique(apis.map(({ owner }) => owner)).length === 1;
  const endOf = (api: Subject) => removalOf(catalog, api)?.version ?? FAR_FUTURE;
  const groups = groupBy(
    apis.toSorted((a, b) => compareVersions(endOf(b), endOf(a))),
    (api) => `${endOf(api)} ${replacementAt(catalog, api).name} ${isOneKind || api.name}`,
  );
  const successors = apis.flatMap((api) =>
    eventsOf(catalog, api)
      .flatMap(({ replacements = [] }) => replacements)
      .flatMap(({ name }) => eventsOf(catalog, { ...api, name }).filter(({ step }) => step === "added")),
  );
  const steps = unique([...apis.flatMap((api) => eventsOf(catalog, api)), ...successors]);
  return [
    ...[...groups.values()]
      .slice(0, MOST_HEADLINES)
      .map((group) => paragraph(headlineOf(catalog, group, target))),
    ...(isOneKind
      ? stepList(
          catalog,
          steps.sort((a, b) => compareVersions(a.version, b.version)),
        )
      : []),
    ...remarks(catalog, apis, target),
  ];
}

/** The lives of some subjects. `target` is a version that the question names. */
export function timelineOf(catalog: Catalog, subjects: readonly Subject[], target?: string): Timeline {
  const latest = (subject: Subject) => eventsOf(catalog, subject).at(-1)?.version ?? "0.0";
  const others = subjects
    .filter((subject) => !isApi(subject))
    // A flag that several programs have leads with the one whose flag has changed last.
    .sort((a, b) => (a.name === b.name ? compareVersions(latest(b), latest(a)) : 0))
    .slice(0, MOST_HEADLINES);
  const apis = subjects.filter(isApi);
  return {
    blocks: [
      ...apiBlocks(catalog, apis, target),
      ...others.flatMap((subject) => [
        paragraph(headlineOf(catalog, [subject], target)),
        ...stepList(catalog, eventsOf(catalog, subject)),
      ]),
      ...remarks(catalog, others, target),
    ],
    changes: unique(
      [...apis, ...others].flatMap((subject) =>
        eventsOf(catalog, subject)
          .toReversed()
          .flatMap((event) => changesCitedBy(catalog, event)),
      ),
    ),
  };
}
