import type { Catalog } from "../../model/catalog.js";
import type { Use } from "../../model/use.js";
import { minorOf } from "../../model/versions.js";
import { bold, type Rich, rich } from "../../reply/reply.js";
import { type Finding, findingsFor, mayBreak } from "../check/findings.js";
import { bySubject, subjectLine } from "../cluster/wording.js";
import type { Route } from "./route.js";

/** A use that must be mended before a hop. Without one, it is broken at the start already. */
export interface Blocker extends Finding {
  hop?: string;
}

/** Each use that breaks on the way, as it first does, in the order of the hops. */
export function blockersOn(catalog: Catalog, { from, hops }: Route, uses: readonly Use[]): Blocker[] {
  const blockers = new Map<Use, Blocker>();
  for (const [position, minor] of [minorOf(from), ...hops].entries()) {
    for (const finding of findingsFor(catalog, uses, minor)) {
      // What is too new for the start may be written for the target.
      const counts = finding.trouble === "too new" ? position === hops.length : mayBreak(finding);
      if (counts && !blockers.has(finding.use))
        blockers.set(finding.use, { ...finding, hop: position > 0 ? minor : undefined });
    }
  }
  return [...blockers.values()];
}

function deadlineOf({ hop, trouble }: Blocker): string {
  if (trouble === "too new") return "Too new:";
  return hop ? `Before ${hop}:` : "Already:";
}

export const blockerLines = (blockers: readonly Blocker[]): Rich[] =>
  bySubject(blockers).map((alike) => rich(bold(deadlineOf(alike[0])), " ", subjectLine(alike)));
