import { cached, groupBy } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import { changesCitedBy } from "../../model/citations.js";
import type { Event } from "../../model/event.js";
import { compareMinors, isUpcoming } from "../../model/minors.js";
import { type Replacement, replacementAt } from "../../model/replacement.js";
import { isApi, subjectKey } from "../../model/subject.js";
import { stateAfter } from "../../model/timeline.js";
import { TOLERATION, type Use } from "../../model/use.js";
import { minorOf } from "../../model/versions.js";
import { mainPrLink } from "../../reply/change.js";
import type { Span } from "../../reply/reply.js";
import { historyOf } from "./history.js";

/** What is the matter with a use, and the status that this gives it. */
const STATUSES = {
  removed: "removed",
  /** Still accepted, but what it asks for no longer happens. */
  dead: "removed",
  "too new": "unsupported",
  locked: "unsupported",
  skew: "unsupported",
  /** It goes within a span that holds the target. */
  unsure: "deprecated",
  /** A flag or gate that is accepted and changes nothing. */
  ignored: "deprecated",
  deprecated: "deprecated",
} as const;

export type Trouble = keyof typeof STATUSES;

export interface Finding {
  use: Use;
  trouble: Trouble;
  status: (typeof STATUSES)[Trouble];
  /** The minor from which the trouble holds or, for what is too new, in which it ends. */
  since: string;
  /** What decides it. */
  event: Event;
  deprecated?: Event;
  /** Also where it is still to come. */
  removal?: Event;
  replacement?: Replacement;
  /** The pull request of a note that tells of it. */
  pr?: Span;
  /** The downloads of the release that shows it. */
  releaseUrl?: string;
}

type Judgement = Omit<Finding, "use">;

export const isBlocking = ({ status }: Pick<Finding, "status">) => status !== "deprecated";

/** It blocks, or it may be gone already. */
export const mayBreak = (finding: Finding) => isBlocking(finding) || finding.trouble === "unsure";

/** A note deprecated a flag that later builds take without a warning: it meant one value, or the name was reused. */
const isOutlived = ({ subject, version, knownThrough }: Event, events: readonly Event[]) =>
  subject.type === "flag" &&
  !knownThrough &&
  events.some((event) => event.knownThrough && compareMinors(version, event.knownThrough) < 0);

function troubleOf(catalog: Catalog, { subject, value }: Use, target: string): [Trouble, Event] | undefined {
  const events = historyOf(catalog, subject);
  const { removed, arrives, ineffective, deprecated, next, certainty, ...gate } = stateAfter(events, target);
  if (removed) {
    // Notes often announce a removal that then slips, so one that a released minor passed in silence is no fact.
    const hasSlipped =
      removed.forecast && removed.source.type === "note" && !isUpcoming(catalog, removed.version);
    return [hasSlipped ? "deprecated" : "removed", removed];
  }
  if (certainty === "span" && next?.step === "removed") return ["unsure", next];
  if (arrives) {
    // Queries and selectors name old and new side by side, and a note's "added" is often a new use of an old name.
    const isRefused = subject.type !== "metric" && subject.type !== "label" && arrives.source.type !== "note";
    return isRefused && certainty !== "span" ? ["too new", arrives] : undefined;
  }
  const lock = events.find(
    ({ locked }, position) => locked && events.slice(position).every((later) => later.locked !== false),
  );
  if (gate.locked && value !== undefined && gate.onByDefault !== undefined) {
    return value === String(gate.onByDefault) ? undefined : ["locked", lock ?? (gate.last as Event)];
  }
  if (ineffective)
    return [subject.type === "flag" || subject.type === "gate" ? "ignored" : "dead", ineffective];
  const removal = events.find(({ step }) => step === "removed");
  if (deprecated) return !removal && isOutlived(deprecated, events) ? undefined : ["deprecated", deprecated];
  // The guide calls all its APIs deprecated without saying since when; that matters once there is a way out.
  const isUndated = isApi(subject) && removal && !events.some(({ step }) => step === "deprecated");
  return isUndated && replacementAt(catalog, removal.subject, target).available
    ? ["deprecated", removal]
    : undefined;
}

function judge(catalog: Catalog, use: Use, target: string): Judgement | undefined {
  const [trouble, event] = troubleOf(catalog, use, target) ?? [];
  if (!trouble || !event) return undefined;
  const events = historyOf(catalog, use.subject);
  const [change] = changesCitedBy(catalog, event);
  const { releaseUrl } = catalog.project;
  const shownBy = minorOf((event.forecast && event.knownThrough) || event.version);
  return {
    trouble,
    status: STATUSES[trouble],
    since: minorOf(event.version),
    event,
    deprecated: events.findLast(({ step }) => step === "deprecated"),
    removal:
      trouble === "dead" || event.step === "removed"
        ? event
        : events.findLast(({ step }) => step === "removed"),
    replacement: trouble === "too new" ? undefined : replacementAt(catalog, event.subject, target),
    pr: change && mainPrLink(catalog, change),
    releaseUrl: releaseUrl && `${releaseUrl}${shownBy}.0`,
  };
}

/** Judges each subject once, however many objects use it. */
export function judgeAt(catalog: Catalog, target: string): (use: Use) => Judgement | undefined {
  const judged = new Map<string, Judgement | undefined>();
  return (use) =>
    cached(judged, `${subjectKey(use.subject)} ${use.value}`, () => judge(catalog, use, target));
}

const placeOf = ({ file, object }: Use) => `${file} ${object?.kind} ${object?.namespace} ${object?.name}`;

/** Uses joined with what has happened to their subjects up to a target, in the order of the uses. */
export function findingsFor(catalog: Catalog, uses: readonly Use[], target: string): Finding[] {
  const judgementOf = judgeAt(catalog, target);
  const tolerations = groupBy(
    uses.filter(({ evidence }) => evidence === TOLERATION),
    placeOf,
  );
  return uses.flatMap((use) => {
    const judgement = judgementOf(use);
    if (!judgement) return [];
    const beside = use.evidence === TOLERATION ? (tolerations.get(placeOf(use)) ?? []) : [];
    const isHarmless = beside.some(({ subject }) => subject.name === judgement.replacement?.name);
    return isHarmless ? [] : { use, ...judgement };
  });
}
