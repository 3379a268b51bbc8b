import { readFileSync } from "node:fs";
import { isBlocker } from "../../src/assessment/finding.js";
import { findingSentence } from "../../src/assessment/wording.js";
import { checkManifests } from "../../src/features/check/check.js";
import type { Catalog } from "../../src/model/catalog.js";
import { plainText } from "../../src/reply/reply.js";

/** `unknown` is a field that every build refuses: a typo, or newer than all of them. */
export const OUTCOMES = ["refused", "dropped", "warned", "unknown", "accepted"] as const;

export type Outcome = (typeof OUTCOMES)[number];

/** A small file, and by minor what a real build did with it under default settings. */
export interface Probe {
  name: string;
  text: string;
  /** What a finding must name, in all minors or in each. */
  subject: string | Record<string, string>;
  truth: Record<string, Outcome>;
}

export const OWN_PROBES = new URL("own-probes.jsonl", import.meta.url);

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
      const word = typeof subject === "string" ? subject : subject[minor];
      const naming = findings.filter((finding) => plainText(findingSentence(finding)).includes(word));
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
  const scores = OUTCOMES.flatMap((outcome) => {
    const some = results.filter((result) => result.outcome === outcome);
    return some.length > 0
      ? `${outcome} ${some.filter(({ isRight }) => isRight).length} of ${some.length}`
      : [];
  });
  console.log(`${title}, judged as the real builds did: ${scores.join(", ")}`);
  for (const { label, outcome } of results.filter(({ isRight }) => !isRight))
    console.log(`  wrong ${label}: ${outcome}`);
}
