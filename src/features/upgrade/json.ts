import { findingToJson } from "../../assessment/json.js";
import { unique } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import { replacementAt } from "../../model/replacement.js";
import { endOfLife, supportOf } from "../../model/support.js";
import { minorOf } from "../../model/versions.js";
import { citedSource } from "../../reply/event.js";
import { plainText } from "../../reply/reply.js";
import { itemSources, itemText } from "./checklist.js";
import { audienceOf, type UpgradeItem } from "./item.js";
import type { UpgradeReport } from "./report.js";
import { inHopOrder, runbookOf, type Step } from "./runbook.js";
import type { Setup } from "./setup.js";
import { entryText } from "./step-lines.js";

function detailsOf(catalog: Catalog, item: UpgradeItem) {
  if ("flip" in item) return { gate: item.flip.subject.name, onByDefault: item.flip.onByDefault ?? null };
  if ("cve" in item) return { cve: item.cve.id, severity: item.cve.severity ?? null, fixed: item.cve.fixed };
  if ("change" in item) return { text: item.change.text };
  const subjects = item.removals.map(({ subject }) => subject);
  if (item.category !== "removed-api") return { subjects };
  const [{ subject, source }] = item.removals;
  return {
    apiVersions: unique(subjects.map(({ name }) => name)),
    kinds: unique(subjects.flatMap(({ owner }) => owner ?? [])),
    replacement: replacementAt(catalog, subject, item.hop).name ?? null,
    table: source.type === "table" ? "pluto" : citedSource(item.removals[0]),
  };
}

const stepToJson = (catalog: Catalog, { hop, version, oldestNodes, nodesFirst, entries }: Step) => ({
  hop,
  version: version ?? null,
  oldestNodes: oldestNodes ?? null,
  nodesFirst: nodesFirst ?? null,
  entries: entries.map((entry) => ({
    kind: entry.kind,
    text: plainText(entryText(catalog, entry)),
    subjects: "subjects" in entry ? entry.subjects : [],
    prs: unique(entry.items.flatMap(({ changes }) => changes.flatMap(({ prs }) => prs))),
  })),
});

export function toJson(catalog: Catalog, found: UpgradeReport, setup: Setup) {
  const { items, assessment, ...report } = found;
  const { provider } = setup;
  const support = supportOf(catalog, minorOf(report.to));
  return {
    project: catalog.project.name,
    ...report,
    maintenanceFrom: support?.maintenanceFrom ?? null,
    endOfLife: support?.endOfLife ?? null,
    provider: provider ?? null,
    providerEndOfLife: (provider && endOfLife(catalog, minorOf(report.to), provider)) ?? null,
    findings: assessment
      ? inHopOrder(assessment.findings).map((finding) => ({
          ...findingToJson(finding),
          hop: finding.hop ?? null,
        }))
      : null,
    steps: catalog.project.runsOnClusters
      ? runbookOf(catalog, found, setup).steps.map((step) => stepToJson(catalog, step))
      : null,
    items: items.map((item) => ({
      category: item.category,
      hop: item.hop,
      audience: audienceOf(item) ?? null,
      text: plainText(itemText(catalog, item)),
      ...detailsOf(catalog, item),
      prs: unique(item.changes.flatMap((change) => change.prs)),
      versions: unique(item.changes.flatMap((change) => change.versions)),
      sigs: unique(item.changes.flatMap((change) => change.sigs)),
      sources: itemSources(catalog, item).flatMap(({ href }) => href ?? []),
    })),
  };
}
