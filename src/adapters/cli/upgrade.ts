import { unique } from "../../base/collections.js";
import { supportOf } from "../../features/support/support.js";
import { sigsIn } from "../../features/upgrade/command.js";
import { itemSources, itemText, upgradeChecklist } from "../../features/upgrade/reply.js";
import { type UpgradeItem, type UpgradeReport, upgradeReport } from "../../features/upgrade/report.js";
import { routeOf } from "../../features/upgrade/route.js";
import { replacementAt } from "../../model/apis.js";
import type { Catalog } from "../../model/catalog.js";
import { minorOf } from "../../model/versions.js";
import { readTerms } from "../../question/terms.js";
import { plainText } from "../../reply/reply.js";
import { replyToMarkdown } from "../../reply/to-markdown.js";

function particulars(catalog: Catalog, item: UpgradeItem) {
  switch (item.category) {
    case "removed-api": {
      const { apiVersions, kinds, api, removed } = item.removal;
      const replacement = replacementAt(catalog, api, item.hop).api?.apiVersion ?? null;
      return { apiVersions, kinds, replacement, table: removed.table };
    }
    case "gate-default":
      return { gate: item.flip.name, onByDefault: item.flip.onByDefault ?? null };
    case "cve":
      return { cve: item.cve.id, severity: item.cve.severity ?? null, fixed: item.cve.fixed };
    default:
      return { text: item.change.text };
  }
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
