import { cached } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import { BEGINNING, type Event } from "../../model/event.js";
import { compareMinors, isUpcoming } from "../../model/minors.js";
import { replacementAt } from "../../model/replacement.js";
import { isApi, type Subject, subjectKey } from "../../model/subject.js";
import { stateAfter } from "../../model/timeline.js";
import type { Use } from "../../model/use.js";
import { minorOf } from "../../model/versions.js";
import type { Finding, Rule, Status } from "../finding.js";
import { historyOf } from "../history.js";
import { describeLifecycle, type Reason } from "../lifecycle-wording.js";

const STATUS_OF: Record<Reason, Status> = {
  removed: "removed",
  ineffective: "removed",
  "too new": "unsupported",
  locked: "unsupported",
  uncertain: "at-risk",
  ignored: "deprecated",
  deprecated: "deprecated",
};

/** A note deprecated a flag that later builds take without a warning: it meant one value, or the name was reused. */
const isOutdated = ({ subject, version, knownThrough }: Event, events: readonly Event[]) =>
  subject.type === "flag" &&
  !knownThrough &&
  events.some((event) => event.knownThrough && compareMinors(version, event.knownThrough) < 0);

/** A program starts as before when one of these loses its effect. */
const isSetting = ({ type }: Subject) => type === "flag" || type === "gate";

function reasonOf(
  catalog: Catalog,
  { subject, value }: Use,
  events: readonly Event[],
  target: string,
): [Reason, Event] | undefined {
  const { removed, arrives, ineffective, deprecated, next, certainty, ...gate } = stateAfter(events, target);
  if (removed) {
    // Notes often announce a removal that then slips, so one that a released minor passed in silence is no fact.
    const hasSlipped =
      removed.forecast && removed.source.type === "note" && !isUpcoming(catalog, removed.version);
    return [hasSlipped ? "deprecated" : "removed", removed];
  }
  if (certainty === "span" && next?.step === "removed") return ["uncertain", next];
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
  if (ineffective) return [isSetting(subject) ? "ignored" : "ineffective", ineffective];
  const removal = events.find(({ step }) => step === "removed");
  if (deprecated) return !removal && isOutdated(deprecated, events) ? undefined : ["deprecated", deprecated];
  // The guide calls all its APIs deprecated without saying since when; that matters once there is a replacement.
  const isUndated = isApi(subject) && removal && !events.some(({ step }) => step === "deprecated");
  return isUndated && replacementAt(catalog, removal.subject, target).available
    ? ["deprecated", removal]
    : undefined;
}

function judge(catalog: Catalog, use: Use, target: string): Omit<Finding, "use"> | undefined {
  const events = historyOf(catalog, use.subject);
  const [reason, event] = reasonOf(catalog, use, events, target) ?? [];
  if (!reason || !event) return undefined;
  const since = minorOf(event.version);
  const stop = events.findLast(({ step }) => step === "ineffective" && !isSetting(use.subject));
  const end =
    reason === "ineffective" || event.step === "removed"
      ? event
      : (stop ?? events.findLast(({ step }) => step === "removed"));
  const deprecation = events.findLast(({ step }) => step === "deprecated");
  const replacement = reason === "too new" ? undefined : replacementAt(catalog, event.subject, target);
  return {
    // Nothing refuses a toleration, and one for a taint that is gone stops no pod that runs.
    status: use.evidence === "toleration" && STATUS_OF[reason] === "removed" ? "at-risk" : STATUS_OF[reason],
    since,
    deprecatedIn: deprecation && minorOf(deprecation.version),
    removedIn: end && minorOf(end.version),
    availableIn: reason === "too new" ? since : undefined,
    replacement,
    isUncertain: reason === "uncertain",
    ...describeLifecycle(catalog, { use, reason, event, end, replacement }),
  };
}

/** What has been deprecated, removed, locked or not yet added, by the catalog's events. */
export const lifecycle: Rule = {
  findings({ catalog, inventory, target }) {
    const judged = new Map<string, ReturnType<typeof judge>>();
    return inventory.uses.flatMap((use) => {
      const { subject, value, evidence, object } = use;
      const key = `${subjectKey(subject)} ${value} ${evidence} ${object?.kind === subject.owner}`;
      const finding = cached(judged, key, () => judge(catalog, use, target));
      return finding ? { use, ...finding } : [];
    });
  },
  changedIn: ({ events }, minor) =>
    events
      .filter(({ version, forecast, earliest }) => version === minor && !forecast && earliest !== BEGINNING)
      .filter(({ step, locked }) => ["deprecated", "ineffective", "removed"].includes(step) || locked)
      .map(({ subject }) => subject),
};
