import { unique } from "../../base/collections.js";
import { newestMinor, newestReleases } from "../../model/minors.js";
import { minorOf } from "../../model/versions.js";
import type { Asked, Feature, Lead } from "../feature.js";
import { highlightsOf } from "./highlights.js";
import { highlightsReply } from "./reply.js";

function answerHighlights({ catalog, question }: Asked): Lead | undefined {
  const minor = minorOf(question.versions[0]?.version ?? newestMinor(catalog) ?? "");
  if ([...newestReleases(catalog).keys()].indexOf(minor) < 1) return undefined;
  const highlights = highlightsOf(catalog, minor);
  // Without gates there is no telling which features matter, and the plain list is the better answer.
  if (highlights.graduations.length === 0) return undefined;
  return {
    ...highlightsReply(catalog, highlights, question.asking.stage),
    changes: unique(highlights.graduations.flatMap(({ changes }) => changes)),
    verdict: { type: "highlights", minor },
    isComplete: true,
    room: 0,
  };
}

export const highlights: Feature = { answers: { highlights: answerHighlights } };
