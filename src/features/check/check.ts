import { InputError } from "../../base/errors.js";
import { type ManifestInput, readFiles } from "../../inventory/files.js";
import type { Catalog } from "../../model/catalog.js";
import { type Inventory, type Problem, TOLERATION, type Use } from "../../model/use.js";
import { minorOf, readVersion } from "../../model/versions.js";
import { type Finding, findingsFor, isBlocking, judgeAt } from "./findings.js";
import { keysAtRisk } from "./history.js";
import { beyondSources, isUnknownPreview, missingSources, type Reach, reachOfSources } from "./reach.js";
import { skewFindings } from "./skew.js";

export interface CheckResult {
  /** A minor. */
  target: string;
  /** `removed` also stands for unsupported. `unjudged` is never an all-clear; `clear` may still hold deprecations. */
  verdict: "removed" | "unjudged" | "clear";
  objects: number;
  findings: Finding[];
  problems: Problem[];
  warnings: string[];
  /** Files in folders that hold nothing to check. */
  skipped: string[];
  /** What a live cluster does not show. */
  unseen: string[];
  reach: Reach;
}

export const EXIT_CODES = { clear: 0, removed: 1, unjudged: 2 };

/** The Kubernetes minor that a person typed as a target. */
export function readTarget(typed: string): string {
  const version = readVersion(typed);
  if (version?.startsWith("1.")) return minorOf(version);
  throw new InputError("The target is not a Kubernetes version. Write it like `1.31` or `v1.31.2-gke.100`.");
}

/** Whether what is used here works at the target. Any of `problems` rules out an all-clear. */
export function judge(
  catalog: Catalog,
  inventory: Inventory & { problems?: Problem[]; skipped?: string[] },
  target: string,
): CheckResult {
  const { uses, objects, unseen, skipped = [] } = inventory;
  const findings = [...findingsFor(catalog, uses, target), ...skewFindings(inventory, target)];
  const unknown = uses
    .filter(({ subject }) => isUnknownPreview(catalog, subject, target))
    .map(({ file, line, subject }) => ({
      file,
      line,
      message: `No source knows \`${subject.name}\` ${subject.owner}, so ${target} is unlikely to serve it. Check the version and the kind.`,
    }));
  const problems = [...missingSources(catalog), ...(inventory.problems ?? []), ...unknown];
  if (inventory.partial)
    problems.push({ message: "Part of the cluster could not be read, and may hold a blocker." });
  const isUnsure = problems.length > 0 || findings.some(({ trouble }) => trouble === "unsure");
  const verdict = findings.some(isBlocking) ? "removed" : isUnsure ? "unjudged" : "clear";
  const reach = reachOfSources(catalog);
  return {
    target,
    verdict,
    objects,
    findings,
    problems,
    warnings: beyondSources(reach, target),
    skipped,
    unseen,
    reach,
  };
}

/** Whether a use matters to the verdict. Only those are held, so memory does not grow with the input. */
export function bearsOn(catalog: Catalog, target: string): (use: Use) => boolean {
  const judgementOf = judgeAt(catalog, target);
  return (use) =>
    !!judgementOf(use) || use.evidence === TOLERATION || isUnknownPreview(catalog, use.subject, target);
}

export async function checkManifests(
  catalog: Catalog,
  inputs: readonly ManifestInput[],
  target: string,
  most?: number,
): Promise<CheckResult> {
  return judge(catalog, await readFiles(inputs, { keys: keysAtRisk(catalog, target), most }), target);
}
