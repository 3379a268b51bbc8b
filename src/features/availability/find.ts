import type { Catalog } from "../../model/catalog.js";
import type { Gate } from "../../model/gates.js";
import { upgradesBetween } from "../../model/minors.js";
import { stateAt } from "../../model/timeline.js";
import type { Asked } from "../feature.js";
import { candidatesFor } from "./signals.js";

/** A candidate's weighted signals are the log-odds that it is meant, against no gate being meant. */
const WEIGHTS = {
  coverage: 1.6,
  mass: 3.9,
  title: 2.3,
  exactTitle: 2.7,
  identifier: 4,
  found: 1.4,
  unknown: -4,
};
const PRIOR = -13.5;
const OUT_OF_ITS_TIME = { abandoned: -3.5, perMinorEarly: -0.8, mostMinors: 5 };

/** How likely the gates shown must be together, and how much of the description they must have words for. */
const NEEDED = {
  plainlyAsked: { chance: 0.55, breadth: 0.45 },
  /** With no version and no stage, "can I…?" is as often about how something behaves. */
  looselyAsked: { chance: 0.85, breadth: 0.75 },
  sure: { chance: 0.9, breadth: 0.8 },
};
/** "Yes" of a gate that takes something away would be the opposite of the answer to "can we use it?". */
const NEGATES = /^(?:disabl|remov|prevent)|unregister|complete$/i;
const RIVAL_CHANCE = 0.3;
const RESULTS_READ = 10;

/** Of two gates that fit, one that was abandoned or that came years after the version is seldom the one meant. */
function timeliness(catalog: Catalog, { subject }: Gate, version: string): number {
  const { removed, stage, arrives } = stateAt(catalog, subject, version) ?? {};
  if (removed && stage !== "stable") return OUT_OF_ITS_TIME.abandoned;
  const early = arrives ? upgradesBetween(version, arrives.version) : 0;
  return OUT_OF_ITS_TIME.perMinorEarly * Math.min(early, OUT_OF_ITS_TIME.mostMinors);
}

/** The gate that a question describes, or the two that fit alike, or none. */
export function gatesDescribed(
  { catalog, question, found }: Asked,
  version: string,
): { gates: Gate[]; isSure: boolean } {
  const scored = candidatesFor(catalog, question.feature, found.slice(0, RESULTS_READ))
    .filter(({ gate }) => !NEGATES.test(gate.name) || question.feature.some((word) => NEGATES.test(word)))
    .map(({ signals, ...candidate }) => {
      const score = Object.entries(WEIGHTS).reduce(
        (sum, [name, weight]) => sum + weight * signals[name as keyof typeof WEIGHTS],
        PRIOR,
      );
      return {
        ...candidate,
        odds: Math.exp(score),
        timely: Math.exp(score + timeliness(catalog, candidate.gate, version)),
      };
    });
  // Time only chooses between gates: "sidecars on 1.20" is still about one.
  const odds = scored.reduce((sum, one) => sum + one.odds, 0);
  const timely = scored.reduce((sum, one) => sum + one.timely, 0);
  const likely = scored
    .map((one) => ({ ...one, chance: (odds / (1 + odds)) * (one.timely / timely) }))
    .filter(({ chance }) => chance >= RIVAL_CHANCE)
    .sort((a, b) => b.chance - a.chance);

  const meets = ({ chance, breadth }: typeof NEEDED.sure) =>
    likely.reduce((sum, one) => sum + one.chance, 0) >= chance &&
    likely.some((one) => one.breadth >= breadth);
  const { versions, cluster, asking } = question;
  const isPlain = versions.length > 0 || cluster !== undefined || asking.stage !== undefined;
  return {
    gates: meets(isPlain ? NEEDED.plainlyAsked : NEEDED.looselyAsked) ? likely.map(({ gate }) => gate) : [],
    isSure: likely.length === 1 && meets(NEEDED.sure),
  };
}
