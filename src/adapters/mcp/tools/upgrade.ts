import { z } from "zod";
import { counts, titleOf } from "../../../features/upgrade/checklist.js";
import { CATEGORIES } from "../../../features/upgrade/item.js";
import { toJson } from "../../../features/upgrade/json.js";
import { upgradeReport } from "../../../features/upgrade/report.js";
import { routeOf } from "../../../features/upgrade/route.js";
import { runbookOf } from "../../../features/upgrade/runbook.js";
import { isProvidersJob } from "../../../features/upgrade/setup.js";
import { stepLead } from "../../../features/upgrade/step-lines.js";
import { providerOfVersion } from "../../../model/provider.js";
import { minorOf } from "../../../model/versions.js";
import { list, paragraph, rich, sentence, stacked } from "../../../reply/reply.js";
import { supportSentence } from "../../../reply/support.js";
import { kubernetesVersion, provider } from "../inputs.js";
import { defineTool } from "../tool.js";

const itemSchema = z.looseObject({
  category: z.enum(CATEGORIES),
  hop: z.string().describe("The minor that brings it."),
  audience: z.string().nullable().describe("Who alone can act on it. Null for anyone."),
  text: z.string(),
  prs: z.array(z.number()),
  sources: z.array(z.string()),
});

export const planUpgradeTool = defineTool({
  name: "plan_upgrade",
  title: "Plan an upgrade",
  description:
    "List what can break between two Kubernetes versions, most serious first: removed APIs, required actions, " +
    "removed flags, changed defaults, deprecations and fixed CVEs. It knows nothing of your cluster, so also run " +
    "check_manifests with the target.",
  input: {
    from: kubernetesVersion.describe('The version that runs now, such as "1.29" or "v1.29.4-gke.100".'),
    to: kubernetesVersion,
    provider,
  },
  fields: {
    from: z.string(),
    to: z.string(),
    hops: z.array(z.string()).describe("The minors to go through, one at a time."),
    steps: z.array(
      z.looseObject({
        hop: z.string(),
        version: z.string().nullable().describe("The release to upgrade to."),
        oldestNodes: z.string().nullable().describe("The oldest minor that nodes may run afterwards."),
      }),
    ),
    endOfLife: z.string().nullable(),
    providerEndOfLife: z.string().nullable(),
  },
  lists: { items: itemSchema },
  needsNotes: true,
  run({ from, to, provider = providerOfVersion(`${from} ${to}`) }, { catalog, now }) {
    const setup = { provider };
    const report = upgradeReport(catalog, routeOf(catalog, from, to), [], setup);
    const runbook = runbookOf(catalog, report, setup);
    const { items, steps, ...fields } = toJson(catalog, report, setup);
    return {
      answered: true,
      lead: stacked(
        paragraph(`${titleOf(catalog, report)}: ${counts(report.items)}.`),
        list(runbook.steps.map((step) => rich(`To ${step.hop}: `, stepLead(step, runbook)))),
        paragraph(supportSentence(catalog, minorOf(report.to), now, provider)),
        paragraph(sentence(report.warnings.join(" "))),
      ),
      // A step's entries are made of the items, which are paged.
      fields: { ...fields, steps: (steps ?? []).map(({ entries: _, ...step }) => step) },
      rows: items.map((json) => () => ({
        list: "items",
        json: json satisfies z.output<typeof itemSchema>,
        block: list([
          rich(
            `${json.hop}, ${json.category}: ${json.text}`,
            isProvidersJob(setup, json.audience ?? undefined) &&
              ` ${provider?.toUpperCase()} takes care of this.`,
          ),
        ]),
        source: json.sources[0],
      })),
    };
  },
});
