import { unique } from "../../base/collections.js";
import { newestMinor, newestReleases } from "../../model/minors.js";
import type { Change } from "../../model/note.js";
import { minorOf } from "../../model/versions.js";
import type { Asked, Feature, Lead } from "../feature.js";
import { highlightsOf } from "./highlights.js";
import { highlightBlocks } from "./reply.js";

function answerHighlights({ catalog, question }: Asked): Lead | undefined {
  const minor = minorOf(question.versions[0]?.version ?? newestMinor(catalog) ?? "");
  const minors = [...newestReleases(catalog).keys()];
  const previous = minors[minors.indexOf(minor) - 1];
  if (!previous) return undefined;
  const highlights = highlightsOf(catalog, previous, minor);
  const { stable, turnedOn, actions } = highlights;
  // Without gates there is no telling which features matter, and the plain list is the better answer.
  if (stable.length + turnedOn.length === 0) return undefined;
  const inMinor = ({ versions }: Change) => versions.includes(`${minor}.0`);
  return {
    blocks: highlightBlocks(catalog, highlights, question.asking.stage),
    changes: unique([
      ...actions,
      ...[...stable, ...turnedOn].flatMap(({ changes }) => changes.filter(inMinor)),
    ]),
    verdict: { type: "highlights", minor },
    isComplete: true,
    room: 0,
  };
}

export const highlights: Feature = { answers: { highlights: answerHighlights } };
