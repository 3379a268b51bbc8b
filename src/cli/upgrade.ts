import { readTerms } from "../chat/terms.js";
import { sigsIn } from "../chat/upgrade.js";
import { replacementAt } from "../lifecycle/apis.js";
import { routeOf } from "../lifecycle/route.js";
import { supportOf } from "../lifecycle/support.js";
import { type UpgradeItem, type UpgradeReport, upgradeReport } from "../lifecycle/upgrade.js";
import type { Catalog } from "../notes/catalog.js";
import { unique } from "../notes/collections.js";
import { minorOf } from "../notes/versions.js";
import { plainText } from "../reply/reply.js";
import { replyToMarkdown } from "../reply/to-markdown.js";
import { itemSources, itemText, upgradeChecklist } from "../reply/upgrade.js";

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
