import { renderText } from "../../src/adapters/terminal/render.js";
import { groupBy } from "../../src/base/collections.js";
import type { Catalog } from "../../src/model/catalog.js";
import type { Event } from "../../src/model/event.js";
import { compareMinors } from "../../src/model/minors.js";
import { isTakenAt, stateAt } from "../../src/model/timeline.js";
import { history } from "../../src/projects/kubernetes/history.js";
import { timelineOf } from "../../src/reply/timeline.js";
import { minorsFrom } from "../history/pages.js";

const wordsOf = (stage?: string, onByDefault?: boolean, locked?: boolean) =>
  [stage, onByDefault !== undefined && (onByDefault ? "on" : "off"), locked && "locked"]
    .filter(Boolean)
    .join(" ");

/** What a list of steps makes of a gate, worked out apart from the product's own queries. */
function stateOf(steps: Pick<Event, "version" | "step" | "onByDefault" | "locked">[], minor: string): string {
  const past = steps.filter(({ version }) => isTakenAt(version, minor));
  const last = past.at(-1);
  if (!last || last.step === "removed") return "absent";
  return wordsOf(past.findLast(({ step }) => step !== "default")?.step, last.onByDefault, last.locked);
}

function queried(catalog: Catalog, { subject }: Event, minor: string): string {
  const state = stateAt(catalog, subject, minor);
  return state?.exists ? wordsOf(state.stage, state.onByDefault, state.locked) : "absent";
}

/** The steps that a reader finds in the gate's timeline. */
function shown(catalog: Catalog, { subject }: Event) {
  const text = renderText({ summary: "", blocks: timelineOf(catalog, [subject]).blocks });
  return [...text.matchAll(/^\W*(?:[\d.]+ to |by )?(\d+\.[\d.]+) (?!without effect)([^·:\n]*)/gm)].map(
    ([, version, words]) => ({
      version,
      step: (/^(alpha|beta|stable|deprecated|removed)/.exec(words)?.[1] ?? "default") as Event["step"],
      onByDefault: words.includes("by default") ? words.includes("on by default") : undefined,
      locked: words.includes("locked"),
    }),
  );
}

/** Where the catalog, or the timeline as it is worded, differs from the history table. */
export function compareGates(catalog: Catalog, table = history().events) {
  const tabled = table.filter(({ subject }) => subject.type === "gate");
  const gates = [...groupBy(tabled, ({ subject }) => subject.name).values()];
  const minors = minorsFrom("1.0", tabled[0].knownThrough ?? "1.0");
  const differences = gates.flatMap((steps) => {
    const told = shown(catalog, steps[0]);
    // Within a span the table leaves the state open.
    const isOpen = (minor: string) =>
      steps.some(
        ({ earliest, version }) =>
          earliest && isTakenAt(earliest, minor) && compareMinors(minor, version) < 0,
      );
    return minors
      .filter((minor) => !isOpen(minor))
      .map((minor) => ({
        gate: steps[0].subject.name,
        minor,
        table: stateOf(steps, minor),
        catalog: queried(catalog, steps[0], minor),
        timeline: stateOf(told, minor),
      }))
      .filter(({ table, catalog, timeline }) => catalog !== table || timeline !== table);
  });
  return { gates: gates.length, minors, differences };
}

export function evaluateGates(catalog: Catalog): void {
  const { gates, minors, differences } = compareGates(catalog);
  const wrong = groupBy(differences, ({ gate }) => gate);
  console.log(
    `Gate timelines that agree with the history table in every minor up to ${minors.at(-1)}: ${gates - wrong.size} of ${gates}`,
  );
  for (const [first] of wrong.values()) console.log(`  ${JSON.stringify(first)}`);
}
