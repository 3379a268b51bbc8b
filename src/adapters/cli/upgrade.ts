import { unique } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { findingToJson } from "../../features/check/json.js";
import { endOfLife, supportOf } from "../../features/support/support.js";
import { blockersOn } from "../../features/upgrade/blockers.js";
import { itemSources, itemText, upgradeSummary } from "../../features/upgrade/checklist.js";
import { audienceOf, type UpgradeItem } from "../../features/upgrade/item.js";
import { type UpgradeReport, upgradeReport } from "../../features/upgrade/report.js";
import { routeOf } from "../../features/upgrade/route.js";
import { runbookOf } from "../../features/upgrade/runbook.js";
import type { Setup } from "../../features/upgrade/setup.js";
import { takeInventory } from "../../inventory/handover.js";
import type { Catalog } from "../../model/catalog.js";
import { PROVIDERS, type Provider, providerOfVersion } from "../../model/provider.js";
import { replacementAt } from "../../model/replacement.js";
import { minorOf } from "../../model/versions.js";
import { readTerms } from "../../question/terms.js";
import { sigsIn } from "../../question/upgrade.js";
import { citedSource } from "../../reply/event.js";
import { plainText } from "../../reply/reply.js";
import { replyToMarkdown } from "../../reply/to-markdown.js";
import { inputsAt } from "./inputs.js";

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
    table: source.type === "table" ? "pluto" : citedSource(item.removals[0]),
  };
}

function toJson(catalog: Catalog, { items, ...report }: UpgradeReport, { provider, inventory }: Setup) {
  const support = supportOf(catalog, minorOf(report.to));
  return {
    project: catalog.project.name,
    ...report,
    maintenanceFrom: support?.maintenanceFrom ?? null,
    endOfLife: support?.endOfLife ?? null,
    provider: provider ?? null,
    providerEndOfLife: (provider && endOfLife(catalog, minorOf(report.to), provider)) ?? null,
    findings: inventory
      ? blockersOn(catalog, report, inventory.uses).map((blocker) => ({
          ...findingToJson(blocker),
          hop: blocker.hop ?? null,
        }))
      : null,
    items: items.map((item) => ({
      category: item.category,
      hop: item.hop,
      audience: audienceOf(item) ?? null,
      text: plainText(itemText(catalog, item)),
      ...particulars(catalog, item),
      prs: unique(item.changes.flatMap((change) => change.prs)),
      versions: unique(item.changes.flatMap((change) => change.versions)),
      sigs: unique(item.changes.flatMap((change) => change.sigs)),
      sources: itemSources(catalog, item).flatMap(({ href }) => href ?? []),
    })),
  };
}

function readProvider(typed: string): Provider {
  const provider = PROVIDERS.find((name) => name === typed.trim().toLowerCase());
  if (provider) return provider;
  throw new InputError(
    `The provider must be one of ${PROVIDERS.join(", ")}. Leave it out for any other cluster.`,
  );
}

interface Options {
  sig?: string[];
  provider?: string;
  against?: string[];
  all?: boolean;
  json?: boolean;
}

export async function runUpgrade(
  catalog: Catalog,
  from: string,
  to: string,
  options: Options,
): Promise<void> {
  const { sig = [], against, all, json } = options;
  const provider = options.provider === undefined ? undefined : readProvider(options.provider);
  const isPersonal = provider !== undefined || against !== undefined;
  if (isPersonal && !catalog.project.runsOnClusters)
    throw new InputError(
      `${catalog.project.title} has no providers or manifests. Leave out \`--provider\` and \`--against\`.`,
    );
  const now = Date.now();
  const sigs = sigsIn(catalog, readTerms(catalog, sig.join(" ")) ?? []);
  const report = upgradeReport(catalog, routeOf(catalog, from, to), sigs);
  const inventory = against && (await takeInventory(await inputsAt(against), now));
  const setup = { provider: provider ?? providerOfVersion(`${from} ${to} ${inventory?.version}`), inventory };
  if (json) return console.log(JSON.stringify(toJson(catalog, report, setup)));

  const wayToAll = isPersonal && !all ? "`--all` lists everything." : undefined;
  const reply = catalog.project.runsOnClusters
    ? runbookOf(catalog, report, setup, { now, wayToAll })
    : upgradeSummary(catalog, report, true);
  console.log(replyToMarkdown(reply));
}
