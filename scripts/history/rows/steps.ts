import type { Step } from "../../../src/model/event.js";
import { compareMinors, nextMinor } from "../../../src/model/minors.js";
import { compareVersions } from "../../../src/model/versions.js";
import { ROW, STEP } from "../../../src/projects/kubernetes/history.js";

export type Witness = "binary" | "code" | "page" | `#${number}`;

/** What one source shows of a subject in one version. Where nothing is known, there is none. */
export interface Sighting<Value> {
  version: string;
  value: Value;
  by?: Witness;
}

export interface RowStep {
  version: string;
  /** Empty where the sources begin too late to say. */
  earliest?: string;
  step: Step;
  words?: string[];
  by?: Witness;
  /** Of a plan, the first minor that had it. */
  asOf?: string;
  replacement?: string;
}

export interface Row {
  name: string;
  owner?: string;
  steps: RowStep[];
}

/** The first sighting and each that differs from the one before, with the span in which the change fell. */
export function changesIn<Value>(sightings: Sighting<Value>[]) {
  const sorted = sightings.toSorted((a, b) => compareVersions(a.version, b.version));
  return sorted.flatMap((sighting, index) => {
    const before = sorted[index - 1];
    if (before && JSON.stringify(before.value) === JSON.stringify(sighting.value)) return [];
    const earliest = before ? nextMinor(before.version) : "";
    const isExact = before && compareMinors(earliest, sighting.version) >= 0;
    return [{ ...sighting, before: before?.value, earliest: isExact ? undefined : earliest }];
  });
}

export function comingsAndGoings(isThere: Sighting<boolean>[]): RowStep[] {
  return changesIn(isThere)
    .filter(({ value, before }) => value || before)
    .map(({ version, earliest, by, value }) => ({
      version,
      earliest,
      by,
      step: value ? "added" : "removed",
    }));
}

/** The step with which a mark, such as "deprecated", came to stay. */
export function marked(step: Step, isMarked: Sighting<boolean>[]): RowStep[] {
  const last = changesIn(isMarked).at(-1);
  return last?.value ? [{ version: last.version, earliest: last.earliest, by: last.by, step }] : [];
}

/** The dates that builds gave for a step that was still to come. */
export function plans(step: Step, dates: Sighting<string | undefined>[]): RowStep[] {
  const ahead = dates.filter(({ version, value }) => value && compareMinors(value, version) > 0);
  return changesIn(ahead).map(({ version, value = "" }) => ({ step, version: value, asOf: version }));
}

/** Dates a span by another word, if that falls within it. */
export function narrowed(step: RowStep, version: string | undefined, by: Witness = "binary"): RowStep {
  const fits =
    version &&
    step.earliest &&
    compareMinors(step.earliest, version) <= 0 &&
    compareMinors(version, step.version) <= 0;
  return fits ? { ...step, version, earliest: undefined, by } : step;
}

function stepText({
  version,
  earliest,
  step,
  words = [],
  by = "binary",
  asOf,
  replacement,
}: RowStep): string {
  return [
    earliest === undefined ? version : `${earliest}..${version}`,
    step,
    ...words,
    by !== "binary" && by,
    asOf && `as-of ${asOf}`,
    replacement && `-> ${replacement}`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function sectionText(type: string, through: string, rows: Row[]): string {
  const key = ({ name, owner = "" }: Row) => (type === "api" ? `${name} ${owner}` : `${owner} ${name}`);
  const lines = rows
    .filter(({ steps }) => steps.length > 0)
    .sort((a, b) => (key(a) < key(b) ? -1 : 1))
    .map(({ name, owner, steps }) => {
      const arrival = steps.find(({ step }) => step === "added");
      const when = (step: RowStep) => (step === arrival ? "0.0" : (step.asOf ?? step.version));
      const inOrder = steps
        .toSorted((a, b) => compareVersions(when(a), when(b)))
        // What a subject was born with dates from its birth.
        .map((step) => (step.earliest === "" && arrival ? { ...step, earliest: arrival.earliest } : step));
      return `${owner ? `${name} ${owner}` : name}: ${inOrder.map(stepText).join("; ")}\n`;
    });
  return `[${type}] through ${through}\n${lines.join("")}`;
}

/** The rows of a section's text. */
export function rowsIn(section: string): Row[] {
  return section.split("\n").flatMap((line) => {
    const [, name, owner, row = ""] = ROW.exec(line) ?? [];
    if (!name) return [];
    const steps = row.split("; ").map((text): RowStep => {
      const [, earliest, version, step, rest, asOf, replacement] = STEP.exec(text) ?? [];
      const words = rest.split(" ").filter(Boolean);
      const by = words.find((word) => /^(?:code|page|#\d+)$/.test(word)) as Witness | undefined;
      return {
        version,
        earliest,
        step: step as Step,
        words: words.filter((word) => word !== by),
        by,
        asOf,
        replacement,
      };
    });
    return { name, owner, steps };
  });
}
