import { sum } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import type { Gate } from "../../model/gates.js";
import { upgradesBetween } from "../../model/minors.js";
import type { Change } from "../../model/note.js";
import { eventsOf, stateAt } from "../../model/timeline.js";
import type { Question } from "../../question/question.js";
import type { candidatesFor } from "./signals.js";

/** A candidate's weighted signals and the prior add up to the log-odds that it is meant, against no gate being meant. */
const WEIGHTS = {
  /** How many rare words of the description the gate has. */
  mass: 3.4,
  /** How much of its name is in the description. */
  name: 3,
  /** How nearly the description is its name, its KEP's title or an alias. */
  title: 5.3,
  /** How high the search put one of its notes. */
  found: 1.2,
  /** The share of the description in the weightiest word that the gate lacks. */
  missed: -5.2,
};
/** With no version and no stage, "can I…?" is as often about how something behaves. */
const NEEDS = { plain: { prior: -9.3, breadth: 0.35 }, loose: { prior: -13, breadth: 0.75 } };
/** People ask about what is new in their version, so of two gates that fit the other is seldom meant. */
const OUT_OF_ITS_TIME = { abandoned: -3, perMinorEarly: -2, perMinorStable: -0.9, most: -5 };

const CHANCE = { shown: 0.3, answered: 0.55, sure: 0.9 };
/** With less of a title, the question may ask something about the feature, which a bare "yes" would seem to answer. */
const SURE_TITLE = 0.75;
/** "Yes" of a gate that takes something away would be the opposite of the answer to "can we use it?". */
const NEGATES = /^(?:disabl|remov|prevent)|unregister/i;
const RESULTS_READ = 10;

function timeliness(catalog: Catalog, { subject }: Gate, version: string | undefined, title: number): number {
  const events = eventsOf(catalog, subject);
  const stable = events.find(({ step }) => step === "stable");
  const { removed, arrives } = (version && stateAt(catalog, subject, version)) || {};
  if (!stable && (version ? removed : events.at(-1)?.step === "removed")) return OUT_OF_ITS_TIME.abandoned;
  if (!version) return 0;
  const early = arrives ? upgradesBetween(version, arrives.version) : 0;
  const late = stable ? Math.max(0, upgradesBetween(stable.version, version)) : 0;
  // A gate that is called by its title is meant in any version.
  return (
    (1 - title) *
    Math.max(
      OUT_OF_ITS_TIME.most,
      early * OUT_OF_ITS_TIME.perMinorEarly + late * OUT_OF_ITS_TIME.perMinorStable,
    )
  );
}

/** The gate that a question describes, or the two that fit alike, or none. */
export function gatesDescribed(
  catalog: Catalog,
  question: Question,
  candidates: ReturnType<typeof candidatesFor>,
  found: readonly Change[],
): { gates: Gate[]; isSure: boolean } {
  const { feature, versions, cluster, asking } = question;
  const version = (versions[0] ?? cluster)?.version;
  const needs = version || asking.stage || asking.isOfGate ? NEEDS.plain : NEEDS.loose;
  const scored = candidates
    .filter(({ gate }) => !NEGATES.test(gate.name) || feature.some((word) => NEGATES.test(word)))
    .map((candidate) => {
      const place = found.slice(0, RESULTS_READ).findIndex((change) => candidate.changes.has(change));
      const signals = { ...candidate.signals, found: place < 0 ? 0 : 1 / (1 + place) };
      const score =
        needs.prior +
        sum(Object.entries(WEIGHTS).map(([name, weight]) => weight * signals[name as keyof typeof WEIGHTS]));
      const timely = score + timeliness(catalog, candidate.gate, version, signals.title);
      return { ...candidate, title: signals.title, odds: Math.exp(score), timely: Math.exp(timely) };
    });
  // Time only chooses between gates: it does not make it less likely that there is one.
  const odds = sum(scored.map((one) => one.odds));
  const timely = sum(scored.map((one) => one.timely));
  const likely = scored
    .map((one) => ({
      ...one,
      chance: Math.min((odds / (1 + odds)) * (one.timely / timely), one.odds / (1 + one.odds)),
    }))
    .filter(({ chance }) => chance >= CHANCE.shown)
    .sort((a, b) => b.chance - a.chance)
    .slice(0, 2);

  const chance = sum(likely.map((one) => one.chance));
  const fits = likely.some(({ breadth, isVague }) => !isVague && breadth >= needs.breadth);
  const [best] = likely;
  return {
    gates: fits && chance >= CHANCE.answered ? likely.map(({ gate }) => gate) : [],
    isSure: best !== undefined && best.chance >= CHANCE.sure && best.title >= SURE_TITLE,
  };
}
