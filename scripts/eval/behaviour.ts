import { readFileSync } from "node:fs";
import { z } from "zod";
import { analyzeNote } from "../../src/derive/english/analyze.js";
import type { Catalog } from "../../src/model/catalog.js";
import { isBreaking, type Note } from "../../src/model/note.js";

/**
 * Model-labelled PRs of whole releases. `yes`: a setup that worked, and that opts in to nothing alpha, may stop
 * working or work differently. `unsure` is not scored, and every other note is a no.
 */
const labelsSchema = z.object({
  release: z.string(),
  setAside: z.boolean(),
  yes: z.array(z.number()),
  unsure: z.array(z.number()),
});

type Labels = z.infer<typeof labelsSchema>;

export const behaviourLabels = (): Labels[] =>
  readFileSync(new URL("own-behaviour.jsonl", import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => labelsSchema.parse(JSON.parse(line)));

function isChangedBehaviour({ text }: Note): boolean {
  const { behaviour, requirement, audience } = analyzeNote(text) ?? {};
  return Boolean(behaviour ?? requirement) && audience !== "developers";
}

/** Required actions, removals and deprecations reach the runbook anyway, so they are not scored. */
export function scoreBehaviour(catalog: Catalog, releases: readonly Labels[]) {
  const scored = releases.flatMap(({ release, yes, unsure }) =>
    catalog.notes
      .filter((note) => note.version === release && !note.actionRequired && !isBreaking(note))
      .filter(({ prs: [pr] }) => pr !== undefined && !unsure.includes(pr))
      .map((note) => ({
        note,
        isYes: note.prs.some((pr) => yes.includes(pr)),
        isFound: isChangedBehaviour(note),
      })),
  );
  const notesThat = (yes: boolean, found: boolean) =>
    scored.filter(({ isYes, isFound }) => isYes === yes && isFound === found).map(({ note }) => note);
  return { found: notesThat(true, true), missed: notesThat(true, false), wrong: notesThat(false, true) };
}

export function evaluateBehaviour(catalog: Catalog): void {
  const share = (part: number, rest: number) =>
    `${((100 * part) / (part + rest)).toFixed(0)}% (${part} of ${part + rest})`;
  for (const isSetAside of [false, true]) {
    const releases = behaviourLabels().filter(({ setAside }) => setAside === isSetAside);
    const { found, missed, wrong } = scoreBehaviour(catalog, releases);
    console.log(
      `Changed behaviour in ${releases.map(({ release }) => release).join(", ")}${isSetAside ? " (set aside)" : ""}: ` +
        `recall ${share(found.length, missed.length)}, precision ${share(found.length, wrong.length)}`,
    );
    // Reading the errors of the part that is set aside would turn it into a part that is tuned on.
    if (isSetAside) continue;
    for (const [error, notes] of Object.entries({ missed, wrong })) {
      for (const { prs, text } of notes)
        console.log(`  ${error} #${prs[0]}: ${text.replace(/\s+/g, " ").slice(0, 140)}`);
    }
  }
}
