import { groupBy } from "../base/collections.js";
import { type Catalog, perCatalog } from "./catalog.js";
import { BEGINNING, type Event, groupBySubject, isOpening } from "./event.js";
import { compareMinors } from "./minors.js";
import { type Subject, type SubjectType, subjectKey } from "./subject.js";
import { compareVersions, isMinor, minorOf, newestOf } from "./versions.js";

export type Stage = "alpha" | "beta" | "stable" | "deprecated";

/** A subject at one version. */
export interface State {
  /** False before it comes and after it goes. */
  exists: boolean;
  /** The last that it had, also once it is gone: a gate that went when stable left its feature on. */
  stage?: Stage;
  onByDefault?: boolean;
  locked?: boolean;
  deprecated?: Event;
  ineffective?: Event;
  removed?: Event;
  /** The event that brings it, where it is still to come. */
  arrives?: Event;
  /** The last event up to this version, and the first after it. */
  last?: Event;
  next?: Event;
  /**
   * `span`: `next` may have happened already. `forecast`: `last` was a plan that nothing confirms.
   * `beyond`: the version is newer than any source that would have shown a further step.
   */
  certainty: "sure" | "span" | "forecast" | "beyond";
}

const bySubject = perCatalog(({ events }) => groupBySubject(events, subjectKey));
const subjects = perCatalog((catalog) => [...bySubject(catalog).values()].map(([{ subject }]) => subject));
const byName = perCatalog((catalog) => groupBy(subjects(catalog), ({ name }) => name.toLowerCase()));
const byType = perCatalog((catalog) => groupBy(subjects(catalog), ({ type }) => type));

/** One subject's events, oldest first. */
export function eventsOf(catalog: Catalog, subject: Subject): readonly Event[] {
  return (bySubject(catalog).get(subjectKey(subject)) ?? []).filter((event) => !isOpening(event));
}

/** In any letter case, of every type and owner. */
export function subjectsNamed(catalog: Catalog, name: string): readonly Subject[] {
  return byName(catalog).get(name.toLowerCase()) ?? [];
}

export function subjectsOfType(catalog: Catalog, type: SubjectType): readonly Subject[] {
  return byType(catalog).get(type) ?? [];
}

/** Whether a step of version `step` has been taken at `version`. A minor stands for its newest patch. */
export function isTakenAt(step: string, version: string): boolean {
  const order = compareMinors(step, version);
  if (order !== 0) return order < 0;
  return isMinor(step) || isMinor(version) || compareVersions(step, version) <= 0;
}

/** The events that an upgrade from one version to another passes, or may pass where only a span is known. */
export function eventsBetween(catalog: Catalog, from: string, to: string): Event[] {
  return catalog.events.filter(
    (event) =>
      event.earliest !== BEGINNING &&
      !isTakenAt(event.version, from) &&
      isTakenAt(event.earliest ?? event.version, to),
  );
}

const coverageByType = perCatalog(({ events }) => {
  const tabled = events.filter(({ source, forecast }) => source.type !== "note" && !forecast);
  return new Map(
    [...groupBy(tabled, ({ subject }) => subject.type)].map(([type, ofType]) => [
      type,
      newestOf(ofType.map(({ knownThrough, version }) => knownThrough ?? minorOf(version))),
    ]),
  );
});

/** The newest minor that anything but notes covers for this type of subject. */
export function coveredThrough(catalog: Catalog, type: SubjectType): string | undefined {
  return coverageByType(catalog).get(type);
}

const ARRIVALS: readonly Event["step"][] = ["added", "alpha", "beta", "stable"];

function after(state: State, event: Event): State {
  const { step, onByDefault = state.onByDefault, locked = state.locked } = event;
  const next = { ...state, onByDefault, locked, last: event };
  switch (step) {
    case "added":
      return { ...next, exists: true, removed: undefined, ineffective: undefined };
    case "alpha":
    case "beta":
    case "stable": {
      // A beta can be on or off, so an earlier default says nothing of it.
      const usual = { alpha: false, beta: undefined, stable: true }[step];
      const staged = { ...next, exists: true, removed: undefined, stage: step };
      if (event.subject.type !== "gate") return staged;
      return { ...staged, onByDefault: event.onByDefault ?? usual, deprecated: undefined };
    }
    case "default":
      return next;
    case "deprecated":
      return { ...next, exists: !state.removed, stage: step, deprecated: event };
    case "undeprecated":
      return { ...next, stage: undefined, deprecated: undefined };
    case "ineffective":
      return { ...next, ineffective: event };
    case "removed":
      return { ...next, exists: false, removed: event };
  }
}

/** What one subject's events, oldest first, make of it at a version. */
export function stateAfter(events: readonly Event[], version: string): State {
  const [first] = events;
  // A note on a thing's new stage, or a source that begins late, does not say that it was missing before.
  const hasArrival =
    first !== undefined &&
    !isOpening(first) &&
    (first.source.type === "note"
      ? first.step === "added" || first.step === "alpha"
      : ARRIVALS.includes(first.step) || (first.subject.type === "gate" && first.step !== "removed"));
  const past = events.filter((event) => isTakenAt(event.version, version));
  const coming = events.filter((event) => !past.includes(event));
  const state = past.reduce(after, { exists: !hasArrival, certainty: "sure" });
  const unsure = coming.find(({ earliest }) => earliest && isTakenAt(earliest, version));
  const knownThrough = newestOf(events.flatMap((event) => event.knownThrough ?? []));
  if (state.last?.forecast) state.certainty = "forecast";
  else if (unsure) state.certainty = "span";
  else if (!state.removed && knownThrough && !isTakenAt(minorOf(version), knownThrough)) {
    state.certainty = "beyond";
  }
  return { ...state, next: unsure ?? coming[0], arrives: hasArrival && !state.last ? first : undefined };
}

/** Undefined for a subject of which nothing is known. */
export function stateAt(catalog: Catalog, subject: Subject, version: string): State | undefined {
  const events = bySubject(catalog).get(subjectKey(subject));
  return events && stateAfter(events, version);
}
