import { type Finding, isBlocker, mayBreak } from "../../assessment/finding.js";
import type { Catalog } from "../../model/catalog.js";
import { compareMinors, newestReleases } from "../../model/minors.js";
import { skewOf } from "../../model/skew.js";
import { supportOf } from "../../model/support.js";
import { compareVersions, isMinor, minorOf, readVersion } from "../../model/versions.js";
import { type Entry, entriesOf } from "./hop.js";
import type { UpgradeReport } from "./report.js";
import type { Setup } from "./setup.js";

/** The upgrade to one minor. */
export interface Step {
  hop: string;
  /** The version that was asked for, or else the newest known release of the minor. */
  version?: string;
  /** The oldest minor that nodes may run afterwards. Absent for an upgrade within one minor. */
  oldestNodes?: string;
  /** Nodes that would fall too far behind, and so go first. */
  nodesFirst?: { from: string; to: string };
  /** What is due before this hop, blockers first. */
  findings: Finding[];
  entries: Entry[];
}

/** A plan to follow. It sorts the report and its assessment by hop, and judges nothing. */
export interface Runbook {
  report: UpgradeReport;
  setup: Setup;
  /** The findings that no hop brings: they hold already, or concern what is too new for the target. */
  presentFindings: Finding[];
  steps: Step[];
}

/** What may break, in the order in which to fix it. */
export const inHopOrder = (findings: readonly Finding[]) =>
  findings
    .filter(mayBreak)
    .sort(
      (a, b) =>
        Number(isBlocker(b)) - Number(isBlocker(a)) || compareVersions(a.hop ?? "0.0", b.hop ?? "0.0"),
    );

const versionAt = (catalog: Catalog, { to }: UpgradeReport, hop: string) =>
  minorOf(to) === hop && !isMinor(to)
    ? to
    : (supportOf(catalog, hop)?.latestPatch ?? newestReleases(catalog).get(hop));

/** For each hop, what the nodes must run by then. */
function nodeSteps({ from, hops }: UpgradeReport, { inventory }: Setup) {
  const reported = inventory?.nodes?.flatMap(({ version }) => readVersion(version) ?? []) ?? [];
  let nodes = reported.sort(compareVersions)[0] ?? from;
  return hops.map((hop, position): Pick<Step, "oldestNodes" | "nodesFirst"> => {
    if (compareMinors(hop, from) === 0) return {};
    const { supported, oldest } = skewOf("kubelet", nodes, hop);
    if (supported) return { oldestNodes: oldest };
    const behind = minorOf(nodes);
    nodes = hops[position - 1] ?? from;
    return { oldestNodes: oldest, nodesFirst: { from: behind, to: minorOf(nodes) } };
  });
}

export function runbookOf(catalog: Catalog, report: UpgradeReport, setup: Setup): Runbook {
  const { hops, items, assessment } = report;
  const findings = inHopOrder(assessment?.findings ?? []);
  const hopOf = ({ hop, availableIn }: Finding) => (availableIn ? undefined : hops.find((it) => it === hop));
  const nodes = nodeSteps(report, setup);
  return {
    report,
    setup,
    presentFindings: findings.filter((finding) => !hopOf(finding)),
    steps: hops.map((hop, position) => ({
      hop,
      version: versionAt(catalog, report, hop),
      ...nodes[position],
      findings: findings.filter((finding) => hopOf(finding) === hop),
      entries: entriesOf(
        catalog,
        items.filter((item) => item.hop === hop),
        setup,
      ),
    })),
  };
}
