import { timelineOf } from "../../reply/timeline.js";
import type { Asked, Feature, Lead } from "../feature.js";

export function answerTimeline({
  question: { subjects, versions, cluster },
  catalog,
}: Asked): Lead | undefined {
  if (subjects.length === 0) return undefined;
  const timeline = timelineOf(catalog, subjects, (versions.at(-1) ?? cluster)?.version);
  // Many notes mention a component or a plugin in passing, and a search cannot tell them from its own.
  const isEverydayName = subjects.every(({ type }) => type === "name" || type === "plugin");
  return { ...timeline, isComplete: isEverydayName && timeline.changes.length > 0 };
}

export const timeline: Feature = { answers: { timeline: answerTimeline } };
