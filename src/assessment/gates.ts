import { groupBy } from "../base/collections.js";
import { settingOf } from "../model/evidence.js";
import { programReading } from "../model/programs.js";
import { stateAt } from "../model/timeline.js";
import { placeKey, type Use } from "../model/use.js";
import type { RuleInput } from "./finding.js";

const settingsByGate = new WeakMap<readonly Use[], Map<string, Use[]>>();

function settingsOf(uses: readonly Use[], gate: string): Use[] {
  const settings =
    settingsByGate.get(uses) ??
    groupBy(
      uses.filter(({ subject, value }) => subject.type === "gate" && value),
      ({ subject }) => subject.name,
    );
  settingsByGate.set(uses, settings);
  return settings.get(gate) ?? [];
}

/** A config's own `featureGates` count for that config alone. A flag counts for all that its program reads. */
function appliesTo(setting: Use, use: Use): boolean {
  const { where, program } = settingOf(setting.evidence) ?? {};
  if (!program) return true;
  const isInConfig = where === "featureGates";
  return (
    program === programReading(use.subject.owner) && (!isInConfig || placeKey(setting) === placeKey(use))
  );
}

/**
 * Whether the program that reads a use has a gate on at the target: its default, unless the inventory sets it.
 * Undefined where the target has no such gate.
 */
export function isGateOn(
  { catalog, inventory, target }: RuleInput,
  gate: string,
  use: Use,
): boolean | undefined {
  const state = stateAt(catalog, { type: "gate", name: gate }, target);
  if (!state?.exists) return state?.removed && state.stage === "stable" ? true : undefined;
  if (state.locked) return state.onByDefault;
  const [settings] = [gate, { alpha: "AllAlpha", beta: "AllBeta" }[state.stage as string] ?? ""]
    .map((name) => settingsOf(inventory.uses, name).filter((setting) => appliesTo(setting, use)))
    .filter(({ length }) => length > 0);
  return settings ? settings.some(({ value }) => value === "true") : state.onByDefault;
}
