import { groupBy } from "../base/collections.js";
import type { Subject } from "./subject.js";
import { compareVersions, minorOf } from "./versions.js";

export type Step =
  | "added"
  | "alpha"
  | "beta"
  | "stable"
  /** Only a gate's default or lock changes. */
  | "default"
  | "deprecated"
  | "undeprecated"
  /** Still accepted, and does nothing. */
  | "ineffective"
  /** Refused or gone. A gate that goes after it was stable leaves its feature on. */
  | "removed";

/** Most trusted first. */
export const SOURCE_ORDER = ["binary", "code", "guide", "page", "table", "note"] as const;

export interface EventSource {
  type: (typeof SOURCE_ORDER)[number];
  url?: string;
  /** By way of the history table, in which the sources are already weighed against each other. */
  shipped?: boolean;
}

/** What happened to a subject, or is planned for it. */
export interface Event {
  subject: Subject;
  step: Step;
  /** A minor (`1.31`), or a patch where the step was taken in one (`1.31.1`). */
  version: string;
  /** Where only a span is known, its first minor; `version` is then the first in which the step is certain. */
  earliest?: string;
  /** The newest minor up to which the source would also have shown the subject's coming, going or next stage. */
  knownThrough?: string;
  /** Said of a version that was not out yet. */
  forecast?: boolean;
  /** Of a gate, from this version on. */
  onByDefault?: boolean;
  locked?: boolean;
  /** What to move to, the preferred one first. */
  replacements?: { name: string; since?: string }[];
  /** In Markdown, what to do where the name of a replacement does not say enough. */
  advice?: string;
  source: EventSource;
  /** In the shipped catalog, in place of `told`: the PR of the first note. */
  pr?: number;
  /** The notes that cite it, whichever source dates it: a change's id and its sentence, in Markdown. */
  told?: { change: string; sentence: string }[];
}

/** What to move to from a subject, whichever source records its end. */
export type KnownReplacement = Pick<Event, "subject" | "replacements" | "advice">;

type Dated = Pick<Event, "version" | "earliest">;

export const earliestOf = ({ earliest, version }: Dated) => earliest ?? version;

const startsBy = (a: Dated, b: Dated) => compareVersions(minorOf(earliestOf(a)), minorOf(b.version)) <= 0;

/** Whether two events can have happened in the same minor. */
export const overlap = (a: Dated, b: Dated) => startsBy(a, b) && startsBy(b, a);

/** The `earliest` of a step that was taken before its source begins. */
export const BEGINNING = "1.0";

/** Tells only that the subject was there when its source begins, which is not a change in that version. */
export const isOpening = ({ step, earliest }: Event) => step === "added" && earliest === BEGINNING;

/** `groupBy` on a key of the subject, which is made once for each run of events that share one. */
export function groupBySubject(events: readonly Event[], keyOf: (subject: Subject) => string) {
  let last: Subject | undefined;
  let key = "";
  return groupBy(events, ({ subject }) => {
    if (subject !== last) key = keyOf(subject);
    last = subject;
    return key;
  });
}
