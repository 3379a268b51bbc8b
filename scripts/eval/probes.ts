import { readFileSync } from "node:fs";
import { isBlocker } from "../../src/assessment/finding.js";
import { findingSentence } from "../../src/assessment/wording.js";
import { checkManifests } from "../../src/features/check/check.js";
import type { Catalog } from "../../src/model/catalog.js";
import { plainText } from "../../src/reply/reply.js";

export const OUTCOMES = ["refused", "dropped", "warned", "accepted"] as const;

export type Outcome = (typeof OUTCOMES)[number];

/** A small file, and by minor what a real build did with it under default settings. */
export interface Probe {
  name: string;
  text: string;
  /** What a finding must name. */
  subject: string;
  truth: Record<string, Outcome>;
}

export const probesIn = (file: string | URL): Probe[] =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** A refusal needs a blocker that names the subject, a drop or a warning any such finding, and the rest no blocker. */
export async function scoreProbes(catalog: Catalog, probes: readonly Probe[]) {
  const results = [];
  for (const { name, text, subject, truth } of probes) {
    for (const [minor, outcome] of Object.entries(truth)) {
      const input = { name: "probe.yaml", read: async () => Buffer.from(text) };
      const { findings } = await checkManifests(catalog, [input], minor);
      const naming = findings.filter((finding) => plainText(findingSentence(finding)).includes(subject));
      const isRight =
        outcome === "accepted"
          ? !findings.some(isBlocker)
          : naming.some((finding) => outcome !== "refused" || isBlocker(finding));
      results.push({ label: `${name} at ${minor}`, outcome, isRight });
    }
  }
  return results;
}

export async function evaluateProbes(
  title: string,
  catalog: Catalog,
  probes: readonly Probe[],
): Promise<void> {
  const results = await scoreProbes(catalog, probes);
  const scores = OUTCOMES.map((outcome) => {
    const some = results.filter((result) => result.outcome === outcome);
    return `${outcome} ${some.filter(({ isRight }) => isRight).length} of ${some.length}`;
  });
  console.log(`${title}, judged as the real builds did: ${scores.join(", ")}`);
  for (const { label, outcome } of results.filter(({ isRight }) => !isRight))
    console.log(`  wrong ${label}: ${outcome}`);
}
