import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Catalog } from "../../src/model/catalog.js";
import { isBreaking } from "../../src/model/note.js";

const labelsSchema = z.object({ release: z.string(), yes: z.array(z.number()), unsure: z.array(z.number()) });

/** By PR, how the recogniser's deprecations and removals in one release compare with its labels. */
export function scoreAlerts(catalog: Catalog, { release, yes, unsure }: z.infer<typeof labelsSchema>) {
  const notes = catalog.notes.filter((note) => note.version === release);
  const flagged = new Set(notes.filter(isBreaking).flatMap((note) => note.prs));
  const wrong = [...flagged].filter((pr) => !yes.includes(pr) && !unsure.includes(pr));
  const missed = yes.filter((pr) => !flagged.has(pr));
  const found = yes.length - missed.length;
  return {
    notes,
    found,
    wrong,
    missed,
    recall: found / yes.length,
    precision: found / (found + wrong.length),
  };
}

/** The model-labelled releases in a corpus. */
export function alertLabels(corpusFolder: string) {
  const folder = join(corpusFolder, "eval");
  return readdirSync(folder)
    .filter((name) => /^alerts-.*\.json$/.test(name))
    .map((name) => labelsSchema.parse(JSON.parse(readFileSync(join(folder, name), "utf8"))));
}

export function evaluateAlerts(catalog: Catalog, corpusFolder: string): void {
  const percent = (share: number) => `${(100 * share).toFixed(0)}%`;
  for (const labels of alertLabels(corpusFolder)) {
    const { notes, found, wrong, missed, recall, precision } = scoreAlerts(catalog, labels);
    console.log(
      `Deprecations and removals in ${labels.release}: recall ${percent(recall)} (${found} of ${labels.yes.length}), ` +
        `precision ${percent(precision)} (${found} of ${found + wrong.length})`,
    );
    for (const [error, prs] of Object.entries({ missed, wrong })) {
      for (const pr of prs) {
        const text = notes.find((note) => note.prs.includes(pr))?.text ?? "(no note has this PR)";
        console.log(`  ${error} #${pr}: ${text.replace(/\s+/g, " ").slice(0, 140)}`);
      }
    }
  }
}
