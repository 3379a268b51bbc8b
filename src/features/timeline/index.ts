import { bold, rich } from "../../reply/reply.js";
import { timelineOf } from "../../reply/timeline.js";
import type { Asked, Feature, Lead } from "../feature.js";
import { answerTo, unexplainedBy } from "./claims.js";

const NOTES_SHOWN = { complete: 1, open: 3 };

export function answerTimeline({ question, catalog, clusters }: Asked): Lead | undefined {
  const { subjects, versions, cluster, asking } = question;
  if (subjects.length === 0) return undefined;
  const own =
    asking.isOurs && asking.claim && !["deprecated", "ending"].includes(asking.claim) ? clusters : [];
  const targets = (versions.length > 0 ? versions : cluster ? [cluster] : own).map(({ version }) => version);
  const { blocks, changes } = timelineOf(catalog, subjects, targets.at(-1));
  const unexplained = unexplainedBy(question);
  const answer = unexplained.length === 0 ? answerTo(catalog, question, targets) : undefined;
  const [first, ...rest] = blocks;
  // Many notes mention a component or a plugin in passing, and a search cannot tell them from its own.
  const isEverydayName = subjects.every(({ type }) => type === "name" || type === "plugin");
  const isComplete =
    changes.length > 0 && (isEverydayName || (unexplained.length === 0 && asking.isExplicit));
  return {
    blocks:
      answer && first?.type === "text"
        ? [{ ...first, text: rich(bold(answer), ". ", first.text) }, ...rest]
        : blocks,
    changes,
    isComplete,
    room: isComplete ? NOTES_SHOWN.complete : NOTES_SHOWN.open,
  };
}

export const timeline: Feature = { answers: { timeline: answerTimeline } };
