import { unique } from "../base/collections.js";
import type { Catalog } from "../model/catalog.js";
import type { Cluster } from "../model/cluster.js";
import { nextMinor, shifted, upgradesBetween } from "../model/minors.js";
import type { Provider } from "../model/provider.js";
import { type SubjectType, subjectKey } from "../model/subject.js";
import { type Inventory, type Problem, placeKey, type Use } from "../model/use.js";
import { minorOf } from "../model/versions.js";
import { addonsIn, type InstalledSupport } from "./addons/installed.js";
import { type Coverage, coverageOf, isBeforeSources, missingSources, uncoveredTarget } from "./coverage.js";
import { type Finding, isBlocker, mayBreak, type RuleInput, STATUSES } from "./finding.js";
import { RULES } from "./rules/index.js";
import { isProvidersUse, withoutFallbacks } from "./scope.js";

export interface Upgrade {
  /** The version that runs now. */
  from?: string;
  to: string;
  provider?: Provider;
  /** By default, the present. It decides what is past its end of life. */
  now?: number;
}

/** A cluster's upgrade, by default to its next minor. */
export const upgradeOf = ({ version, provider }: Cluster, to = nextMinor(version)): Upgrade => ({
  from: version,
  to,
  provider,
});

export interface Assessment {
  /** A minor. */
  target: string;
  /** `removed` stands for any blocker. `unjudged` is never an all-clear; `clear` may still hold warnings. */
  verdict: "removed" | "unjudged" | "clear";
  objects: number;
  /** The uses that count: neither a fallback for older clusters nor what a provider manages. */
  uses: Use[];
  findings: Finding[];
  /** Each release of an add-on that was found, also where it fits. */
  addons: InstalledSupport[];
  problems: Problem[];
  warnings: string[];
  /** What a live cluster does not show. */
  unseen: string[];
  coverage: Coverage;
  /** The types of subject that are in use, which tell how far `coverage` matters. */
  usedTypes: SubjectType[];
}

const keyOf = ({ use }: Finding) =>
  `${subjectKey(use.subject)} ${use.value} ${use.evidence} ${use.line} ${use.writer} ${placeKey(use)}`;

const rankOf = ({ status }: Finding) => STATUSES.indexOf(status);

const isAsSerious = (finding: Finding, other: Finding) =>
  isBlocker(finding) || rankOf(finding) <= rankOf(other);

function findingsAt(input: RuleInput): Map<string, Finding> {
  const findings = new Map<string, Finding>();
  for (const finding of RULES.flatMap((rule) => rule.findings(input))) {
    const other = findings.get(keyOf(finding));
    if (!other || rankOf(finding) < rankOf(other)) findings.set(keyOf(finding), finding);
  }
  return findings;
}

/** A cluster passes through every minor on the way, so a blocker is reported as it first appears. */
function findingsOnTheWay(input: RuleInput, from: string): Finding[] {
  const { target } = input;
  const before = findingsAt({ ...input, target: from });
  const findings = new Map(
    [...findingsAt(input)].map(([key, finding]) => [key, { ...finding, hop: target }] as const),
  );
  for (let step = upgradesBetween(from, target) - 1; step > 0; step--) {
    const hop = shifted(from, step);
    for (const [key, finding] of findingsAt({ ...input, target: hop })) {
      const [earlier, later] = [before.get(key), findings.get(key)];
      // What is too new on the way may be written for the target.
      if (finding.availableIn || (later && earlier && isAsSerious(earlier, finding))) continue;
      if (isBlocker(finding) || (later && mayBreak(finding) && isAsSerious(finding, later)))
        findings.set(key, { ...finding, hop });
    }
  }
  return [...findings].map(([key, finding]) => {
    const earlier = before.get(key);
    // What was too new at the start and is removed at the end is broken by the upgrade itself.
    const already =
      earlier !== undefined && !earlier.availableIn === !finding.availableIn && isAsSerious(earlier, finding);
    return { ...finding, already, hop: mayBreak(finding) && !already ? finding.hop : undefined };
  });
}

export function verdictOf(findings: readonly Finding[], problems: readonly Problem[]): Assessment["verdict"] {
  if (problems.some(({ isFatal }) => isFatal)) return "unjudged";
  if (findings.some(isBlocker)) return "removed";
  return problems.length > 0 || findings.some(({ isUncertain }) => isUncertain) ? "unjudged" : "clear";
}

/** Judges an inventory for an upgrade. Every check, report and alert filters and renders this result. */
export function assess(
  catalog: Catalog,
  inventory: Inventory & { problems?: Problem[] },
  { from, to, provider, now = Date.now() }: Upgrade,
): Assessment {
  const target = minorOf(to);
  const own = provider ? inventory.uses.filter((use) => !isProvidersUse(use)) : inventory.uses;
  const uses = withoutFallbacks(catalog, own);
  const start = from && minorOf(from);
  const input = {
    catalog,
    inventory: { ...inventory, uses },
    target,
    start,
    finalTarget: target,
    now,
    provider,
  };
  const coverage = coverageOf(catalog);
  const uncovered = uncoveredTarget(coverage, target);
  const findings = isBeforeSources(target)
    ? []
    : start && uncovered.length === 0
      ? findingsOnTheWay(input, start)
      : [...findingsAt(input).values()];
  const problems = [
    ...missingSources(catalog),
    ...uncovered,
    ...(inventory.problems ?? []),
    ...RULES.flatMap((rule) => rule.problems?.(input) ?? []),
    ...(inventory.partial
      ? [{ message: "Part of the cluster could not be read, and may hold a blocker." }]
      : []),
  ];
  return {
    target,
    verdict: verdictOf(findings, problems),
    objects: inventory.objects,
    uses,
    findings,
    addons: addonsIn(input),
    problems,
    warnings:
      own.length < inventory.uses.length
        ? [`The control plane's settings were not checked, because ${provider?.toUpperCase()} manages them.`]
        : [],
    unseen: inventory.unseen,
    coverage,
    usedTypes: inventory.usedTypes ?? unique(uses.map(({ subject }) => subject.type)),
  };
}

export const subjectsChangedIn = (catalog: Catalog, minor: string) =>
  RULES.flatMap((rule) => rule.changedIn?.(catalog, minor) ?? []);

/** For a use on its own, where no other use of its object is at hand. */
export const assessUse = (catalog: Catalog, use: Use, upgrade: Upgrade) =>
  assess(catalog, { uses: [use], objects: 1, unseen: [] }, upgrade);
