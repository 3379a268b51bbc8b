import { join } from "node:path";
import { groupBy } from "../../src/base/collections.js";
import type { Catalog } from "../../src/model/catalog.js";
import { history } from "../../src/projects/kubernetes/history.js";
import { kubernetes } from "../../src/projects/kubernetes/index.js";
import { IN_MEMORY } from "../../src/store/store.js";
import { openCatalogs } from "../support.js";
import { scoreCases } from "./cases.js";
import { evaluateProbes, OWN_PROBES, probesIn } from "./probes.js";
import { scoreRefusals } from "./refusals.js";

const CUT = "1.32";
const AFTER_THE_CUT = ["1.33", "1.34"];

function report(title: string, score: Awaited<ReturnType<typeof scoreRefusals>>): void {
  const { refusals, missed, accepted, falseAlarms } = score;
  const foreseen = (some: string[]) =>
    `${some.filter((label) => !missed.includes(label)).length} of ${some.length}`;
  const byType = [...groupBy(refusals, (label) => label.split(" ")[1])].map(
    ([type, some]) => `${type} ${foreseen(some)}`,
  );
  console.log(
    `${title}: ${foreseen(refusals)} foreseen (${byType.join(", ")}); ${falseAlarms.length} false alarms in ${accepted}`,
  );
  for (const label of missed) console.log(`  missed ${label}`);
  for (const label of falseAlarms) console.log(`  false alarm ${label}`);
}

export async function evaluateChecks(catalog: Catalog, corpusFolder: string): Promise<void> {
  for (const set of ["uses", "upgrades"] as const) {
    const { cases, wrong } = await scoreCases(catalog, corpusFolder, set);
    console.log(
      `Reported breakages and look-alikes that check gets right, in ${set}: ${cases - wrong.length} of ${cases}`,
    );
    for (const file of wrong) console.log(`  wrong ${file}`);
  }
  await evaluateProbes(
    "Own probes of values",
    catalog,
    probesIn(new URL("own-values.jsonl", import.meta.url)),
  );
  await evaluateProbes("Probes", catalog, probesIn(join(corpusFolder, "eval/probes.jsonl")));
  await evaluateProbes("Own probes of fields", catalog, probesIn(OWN_PROBES));
  report("The real binaries' refusals", await scoreRefusals(catalog));
  const [old] = await openCatalogs(IN_MEMORY, [{ ...kubernetes, shipped: () => history(CUT) }]);
  report(
    `Those of ${AFTER_THE_CUT.join(" and ")}, with the table cut at ${CUT}`,
    await scoreRefusals(old, AFTER_THE_CUT),
  );
}
