import type { Event, EventSource } from "../model/event.js";
import type { Stage } from "../model/timeline.js";

/** A gate's state from one version on. */
export interface GateSpec {
  version: string;
  stage: Stage;
  onByDefault?: boolean;
  locked?: boolean;
}

/** The steps that lead through these states, which are oldest first. */
export function gateEvents(
  name: string,
  specs: readonly GateSpec[],
  origin: { source: EventSource; knownThrough?: string },
): Event[] {
  return specs.flatMap(({ stage, ...spec }, index): Event[] => {
    const before = specs[index - 1];
    const isNewStage = before?.stage !== stage;
    if (!isNewStage && before.onByDefault === spec.onByDefault && before.locked === spec.locked) return [];
    return [{ subject: { type: "gate", name }, step: isNewStage ? stage : "default", ...spec, ...origin }];
  });
}
