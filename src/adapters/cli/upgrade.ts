import { unique } from "../../base/collections.js";
import { supportOf } from "../../features/support/support.js";
import { sigsIn } from "../../features/upgrade/command.js";
import type { UpgradeItem } from "../../features/upgrade/item.js";
import { itemSources, itemText, upgradeChecklist } from "../../features/upgrade/reply.js";
import { type UpgradeReport, upgradeReport } from "../../features/upgrade/report.js";
import { routeOf } from "../../features/upgrade/route.js";
import type { Catalog } from "../../model/catalog.js";
import { replacementAt } from "../../model/replacement.js";
import { minorOf } from "../../model/versions.js";
import { readTerms } from "../../question/terms.js";
import { plainText } from "../../reply/reply.js";
import { replyToMarkdown } from "../../reply/to-markdown.js";

function particulars(catalog: Catalog, item: UpgradeItem) {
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
    table: source.type === "table" ? "pluto" : source.type,
  };
}

function toJson(catalog: Catalog, { items, ...report }: UpgradeReport) {
  const support = supportOf(catalog, minorOf(report.to));
  return {
    project: catalog.project.name,
    ...report,
    maintenanceFrom: support?.maintenanceFrom ?? null,
    endOfLife: support?.endOfLife ?? null,
    items: items.map((item) => ({
      category: item.category,
      hop: item.hop,
      text: plainText(itemText(catalog, item)),
      ...particulars(catalog, item),
      prs: unique(item.changes.flatMap((change) => change.prs)),
      versions: unique(item.changes.flatMap((change) => change.versions)),
      sigs: unique(item.changes.flatMap((change) => change.sigs)),
      sources: itemSources(catalog, item).flatMap(({ href }) => href ?? []),
    })),
  };
}

export function runUpgrade(
  catalog: Catalog,
  from: string,
  to: string,
  options: { sig?: string[]; json?: boolean },
): void {
  const sigs = sigsIn(catalog, readTerms(catalog, options.sig?.join(" ") ?? "") ?? []);
  const report = upgradeReport(catalog, routeOf(catalog, from, to), sigs);
  console.log(
    options.json
      ? JSON.stringify(toJson(catalog, report))
      : replyToMarkdown(upgradeChecklist(catalog, report, Date.now())),
  );
}
