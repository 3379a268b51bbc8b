import { groupBy } from "../base/collections.js";
import type { SourceDocument } from "../projects/source.js";

export interface Progress {
  done: number;
  total: number;
  title: string;
}

export interface Problem extends Pick<SourceDocument, "title" | "role"> {
  message: string;
}

export interface ProjectReport {
  project: string;
  checked: number;
  addedReleases: string[];
  problems: Problem[];
}

/** The files of a folder share a title, and hundreds of them can fail together. */
export function summarised(problems: readonly Problem[]): Problem[] {
  return [...groupBy(problems, ({ title }) => title).values()].map(([first, ...others]) =>
    others.length === 0
      ? first
      : { ...first, message: `${others.length + 1} could not be read. The first: ${first.message}` },
  );
}
