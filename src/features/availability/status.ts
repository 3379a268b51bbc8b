import type { Catalog } from "../../model/catalog.js";
import type { Event } from "../../model/event.js";
import { type Gate, gateIn, renameOf } from "../../model/gates.js";
import { isUpcoming } from "../../model/minors.js";
import { eventsOf, isTakenAt, type State, stateAt } from "../../model/timeline.js";
import type { FeatureStage } from "../../model/verdict.js";

/** A feature's stage and default at one version. */
export interface FeatureStatus {
  /** Under the name that it has there. */
  gate: Gate;
  version: string;
  /** Absent where the gate's life does not tell the feature's. */
  stage?: FeatureStage;
  onByDefault: boolean;
  state: State;
  /** The feature's steps after this version. */
  coming: Event[];
}

function stageOf(
  { exists, removed, ineffective, stage, onByDefault, arrives }: State,
  past: Event[],
): FeatureStage | undefined {
  const wasStable = onByDefault !== false && past.some(({ step }) => step === "stable");
  // A gate can be accepted for a while after its feature has gone.
  if (ineffective && stage === "deprecated" && onByDefault === false) return "removed";
  // Once a feature is stable, what is deprecated and removed is only its gate.
  if (exists) return wasStable && stage === "deprecated" ? "stable" : stage;
  // A gate that is deprecated from its first day was made to switch off something older than itself.
  if (!removed) return arrives?.step === "deprecated" ? undefined : "absent";
  if (wasStable) return "stable";
  // One that went while it was on may have left its feature behind, or taken it along.
  return onByDefault === false ? "removed" : undefined;
}

export const isSameStatus = (a: Pick<FeatureStatus, "stage" | "onByDefault">, b: typeof a) =>
  a.stage === b.stage && a.onByDefault === b.onByDefault;

/** A feature's steps, under both names of a gate that was renamed. */
export function historyOf(catalog: Catalog, gate: Gate): readonly Event[] {
  const rename = renameOf(catalog, gate);
  if (!rename) return eventsOf(catalog, gate.subject);
  return [
    ...eventsOf(catalog, rename.former.subject).slice(0, -1),
    ...eventsOf(catalog, rename.later.subject),
  ];
}

function asRecorded(catalog: Catalog, gate: Gate, version: string): FeatureStatus {
  const state = stateAt(catalog, gate.subject, version) as State;
  const events = historyOf(catalog, gate);
  const past = events.filter((event) => isTakenAt(event.version, version));
  const stage = stageOf(state, past);
  const onByDefault = stage !== "absent" && stage !== "removed" && (state.onByDefault ?? stage === "stable");
  return { gate, version, stage, onByDefault, state, coming: events.slice(past.length) };
}

/** What the gate's reference page says of a version. */
export const pageAt = ({ description }: Gate, version: string) =>
  description?.stages?.findLast((step) => isTakenAt(step.version, version));

export function featureStatus(catalog: Catalog, asked: Gate, version: string): FeatureStatus {
  const gate = gateIn(catalog, asked, version);
  const status = asRecorded(catalog, gate, version);
  const { stage, state } = status;
  const isFinal = stage === "stable" || stage === "removed";
  const isUnsure =
    (stage === "beta" && state.onByDefault === undefined) ||
    // The feature came earlier under another gate's name, or in a patch.
    (stage === "absent" && pageAt(gate, version)) ||
    (state.certainty === "span" &&
      !isSameStatus(status, asRecorded(catalog, gate, state.next?.version ?? version))) ||
    (state.certainty === "forecast" && !(stage === "stable" && state.last?.step !== "stable")) ||
    (isUpcoming(catalog, version) && !isFinal);
  return isUnsure ? { ...status, stage: undefined } : status;
}
