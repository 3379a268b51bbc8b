import { InputError } from "../../base/errors.js";
import { upgradeSummary } from "../../features/upgrade/checklist.js";
import { toJson } from "../../features/upgrade/json.js";
import { runbookReply } from "../../features/upgrade/reply.js";
import { upgradeReport } from "../../features/upgrade/report.js";
import { routeOf } from "../../features/upgrade/route.js";
import { runbookOf } from "../../features/upgrade/runbook.js";
import { takeInventory } from "../../inventory/export.js";
import type { Catalog } from "../../model/catalog.js";
import { PROVIDERS, type Provider, providerOfVersion } from "../../model/provider.js";
import { readTerms } from "../../question/terms.js";
import { sigsIn } from "../../question/upgrade.js";
import { replyToMarkdown } from "../../reply/to-markdown.js";
import { inputsAt } from "./inputs.js";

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
  const route = routeOf(catalog, from, to);
  const inventory = against && (await takeInventory(await inputsAt(against), now));
  const setup = {
    provider: provider ?? providerOfVersion(`${from} ${to} ${inventory?.version}`),
    inventory,
    howToGive: "Give manifests with `--against`.",
  };
  const report = upgradeReport(catalog, route, sigs, setup);
  if (json) return console.log(JSON.stringify(toJson(catalog, report, setup)));

  const wayToAll = isPersonal && !all ? "`--all` lists everything." : undefined;
  const reply = catalog.project.runsOnClusters
    ? runbookReply(catalog, runbookOf(catalog, report, setup), { now, wayToAll })
    : upgradeSummary(catalog, report, true);
  console.log(replyToMarkdown(reply));
}
