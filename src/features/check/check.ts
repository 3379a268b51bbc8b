import { type Assessment, assess, assessUse, type Upgrade, verdictOf } from "../../assessment/assess.js";
import { isBeforeSources } from "../../assessment/coverage.js";
import { keysAtRisk } from "../../assessment/history.js";
import { InputError } from "../../base/errors.js";
import { type ManifestInput, readFiles } from "../../inventory/files.js";
import type { FolderSummary } from "../../inventory/repository/summary.js";
import type { Catalog } from "../../model/catalog.js";
import { compareMinors } from "../../model/minors.js";
import { type Inventory, isSoftware, type Problem, type Use } from "../../model/use.js";
import { minorOf, readVersion } from "../../model/versions.js";
import { countObjects, type ObjectCounts } from "./counts.js";

export interface CheckResult extends Assessment {
  /** Files in folders that hold nothing to check. */
  skipped: string[];
  /** Set where the shipped facts were used: the day up to which they reach. */
  factsAsOf?: string;
  /** Of a check of files. */
  counts?: ObjectCounts;
  /** Of a check on the command line. */
  folders?: Omit<FolderSummary, "skipped">;
}

export const EXIT_CODES = { clear: 0, removed: 1, unjudged: 2 };

/** The Kubernetes minor that a person typed. */
export function readTarget(typed: string, role = "The target"): string {
  const version = readVersion(typed);
  if (version?.startsWith("1.")) return minorOf(version);
  throw new InputError(`${role} is not a Kubernetes version. Write it like \`1.31\` or \`v1.31.2-gke.100\`.`);
}

export function readUpgrade(typedTarget: string, typedFrom?: string): Upgrade {
  const to = readTarget(typedTarget);
  if (typedFrom === undefined) return { to };
  const from = readTarget(typedFrom, "`--from`");
  if (compareMinors(from, to) > 0)
    throw new InputError(
      `\`--from\` ${from} is newer than the target ${to}. Give it the version that runs now.`,
    );
  if (isBeforeSources(from))
    throw new InputError(
      `No source covers \`--from\` ${from}. If you meant ${from}0, put it in quotes in YAML.`,
    );
  return { from, to };
}

/** What held before the upgrade is reported, and does not fail the run. */
export function checkInventory(
  catalog: Catalog,
  inventory: Inventory & { problems?: Problem[]; skipped?: string[] },
  upgrade: Upgrade,
): CheckResult {
  const assessment = assess(catalog, inventory, upgrade);
  const caused = assessment.findings.filter(({ already }) => !already);
  return {
    ...assessment,
    verdict: verdictOf(caused, assessment.problems),
    skipped: inventory.skipped ?? [],
    factsAsOf: catalog.shippedAsOf,
  };
}

/** Whether a use matters to the verdict. Only those are held, so memory does not grow with the input. */
export const bearsOn = (catalog: Catalog, upgrade: Upgrade) => (use: Use) => {
  const { findings, problems } = assessUse(catalog, use, upgrade);
  return findings.length + problems.length > 0 || use.evidence === "toleration" || isSoftware(use.subject);
};

export async function checkManifests(
  catalog: Catalog,
  inputs: readonly ManifestInput[],
  target: string | Upgrade,
  most?: number,
): Promise<CheckResult> {
  const upgrade = typeof target === "string" ? { to: target } : target;
  const inventory = await readFiles(inputs, { keys: keysAtRisk(catalog, upgrade.to), most });
  const counts = countObjects(catalog, inventory.objects, inventory.kinds);
  return { ...checkInventory(catalog, inventory, upgrade), counts };
}
