import { changesNaming, gateNames } from "../../derive/english/names.js";
import { type Statement, statementsOf } from "../../derive/english/old-statements.js";
import { type Catalog, perCatalog } from "../../model/catalog.js";
import { arrivalOf, compareMinors, nextMinor } from "../../model/minors.js";
import type { Change } from "../../model/note.js";
import { compareVersions, minorOf } from "../../model/versions.js";

/** One step in the life of a gate, flag or metric. */
export interface Milestone extends Pick<Statement, "onByDefault" | "forecast"> {
  /** A minor. */
  version: string;
  stage?: string;
  locked?: boolean;
  /** The feature-gate list, where the step is from there. */
  listUrl?: string;
  /** The note that tells of the step, and its sentence in Markdown. */
  note?: { change: Change; sentence: string };
}

export interface History {
  name: string;
  type: "gate" | "flag" | "metric" | "name";
  /** Oldest first. */
  milestones: Milestone[];
  /** The minors of the oldest and the newest note that name it at all. */
  namedIn: { first?: string; last?: string };
}

/** The newest minor in the feature-gate list. What came later is known from notes alone. */
export const gateListReach = perCatalog((catalog) =>
  catalog.facts.featureGates
    ?.flatMap((gate) => gate.stages.map((stage) => stage.version))
    .sort(compareVersions)
    .at(-1),
);

/** Within a release, the later PR has the last word. */
const byVersion = (a: Milestone, b: Milestone) =>
  compareVersions(a.version, b.version) ||
  Number(a.stage === "removed") - Number(b.stage === "removed") ||
  (a.note?.change.prs[0] ?? 0) - (b.note?.change.prs[0] ?? 0);

function milestonesInNotes(name: string, changes: readonly Change[]): Milestone[] {
  return changes
    .filter((change) => !change.revertedBy || compareMinors(change.revertedBy.version, arrivalOf(change)) > 0)
    .flatMap((change) =>
      statementsOf(change)
        .filter(({ names }) => names.some((other) => other.toLowerCase() === name.toLowerCase()))
        .map(({ stage, since, onByDefault, forecast, sentence }) => ({
          version: since ?? minorOf(arrivalOf(change)),
          stage,
          onByDefault,
          forecast,
          note: { change, sentence },
        })),
    )
    .sort(byVersion);
}

/**
 * Whether a note announces a stage that the gate has had before. It may have been switched off since; and the
 * list is taken from the development branch, so its step may have slipped by a release.
 */
function isPromotedAgain(kept: Milestone[], { stage, version, note }: Milestone): boolean {
  const last = kept.at(-1);
  if (!last || last.version === version || !/promot|graduat/i.test(note?.sentence ?? "")) return false;
  const hasSlipped =
    last.listUrl !== undefined && last.stage === stage && version === nextMinor(last.version);
  return hasSlipped || (stage === "beta" && !last.stage && last.onByDefault === false);
}

/** One note often gives the stage in one sentence and the default in the next. */
function withDefaults(milestones: Milestone[]): Milestone[] {
  return milestones.map((milestone) => {
    const told = milestones.find(
      (other) =>
        other.note?.change === milestone.note?.change &&
        other.version === milestone.version &&
        other.onByDefault !== undefined,
    );
    return milestone.stage === "removed"
      ? milestone
      : { ...milestone, onByDefault: milestone.onByDefault ?? told?.onByDefault };
  });
}

/** Keeps the steps that tell something new: later notes often repeat a stage in passing. */
function withoutRepeats(milestones: Milestone[]): Milestone[] {
  const kept: Milestone[] = [];
  for (const milestone of milestones) {
    const { stage, onByDefault, forecast, listUrl } = milestone;
    const isLateIntroduction = (stage === "added" || stage === "alpha") && kept.length > 0;
    const isNewStage =
      stage &&
      !isLateIntroduction &&
      (!kept.some((earlier) => earlier.stage === stage) || isPromotedAgain(kept, milestone));
    const lastDefault = kept.findLast((earlier) => earlier.onByDefault !== undefined)?.onByDefault;
    const isNewDefault = onByDefault !== undefined && onByDefault !== lastDefault;
    const isNewForecast = forecast && forecast !== kept.findLast((earlier) => earlier.forecast)?.forecast;
    if (listUrl || isNewStage) kept.push(milestone);
    else if (isNewDefault || isNewForecast) kept.push({ ...milestone, stage: undefined });
  }
  return kept;
}

/** Nothing follows a gate's removal: either the later notes mean a namesake, or something else was removed. */
function untilRemoval(milestones: Milestone[]): Milestone[] {
  const removal = milestones.findIndex(({ stage }) => stage === "removed");
  if (removal < 0) return milestones;
  const isStillGrowing = milestones.slice(removal).some(({ stage }) => stage === "GA");
  return isStillGrowing ? milestones.toSpliced(removal, 1) : milestones.slice(0, removal + 1);
}

function gateMilestones(catalog: Catalog, name: string, fromNotes: Milestone[]): Milestone[] {
  // "Dropped support for X on Windows" leaves the gate in place.
  const aboutGate = withDefaults(fromNotes).filter(
    ({ stage, note }) => stage !== "removed" || /gate|feature.flag/i.test(note?.sentence ?? ""),
  );
  const gate = catalog.facts.featureGates?.find((candidate) => candidate.name === name);
  if (!gate) return untilRemoval(withoutRepeats(aboutGate));

  const listed = gate.stages.map((stage) => ({
    ...stage,
    listUrl: gate.url,
    note: aboutGate.find((other) => other.version === stage.version)?.note,
  }));
  const reach = gateListReach(catalog) ?? "0.0";
  const later = aboutGate.flatMap((milestone) => {
    if (compareVersions(milestone.version, reach) > 0) return [milestone];
    // The list decides as far as it reaches, but it makes no forecasts.
    const { version, forecast, note } = milestone;
    return forecast ? [{ version, forecast, note }] : [];
  });
  return withoutRepeats([...listed, ...later].sort(byVersion));
}

/** `isRelevant` picks among the notes, for a flag that several programs have. */
export function historyOf(catalog: Catalog, typed: string, isRelevant = (_: Change) => true): History {
  const gate = gateNames(catalog).get(typed.toLowerCase());
  const name = gate ?? typed;
  const type = gate ? "gate" : name.startsWith("--") ? "flag" : name.includes("_") ? "metric" : "name";
  const changes = changesNaming(catalog, name).filter(isRelevant);
  const fromNotes = milestonesInNotes(name, changes);
  const minors = changes.map((change) => minorOf(arrivalOf(change))).sort(compareVersions);
  const namedIn = { first: minors[0], last: minors.at(-1) };
  if (type === "gate") return { name, type, milestones: gateMilestones(catalog, name, fromNotes), namedIn };

  const staged = fromNotes
    .filter(({ stage, forecast }) => stage ?? forecast)
    .map((milestone) => ({ ...milestone, onByDefault: undefined }));
  // A flag's stages recur from program to program, so each note counts.
  const once = staged.filter(
    (step, position) => !staged.slice(0, position).some((other) => other.note?.change === step.note?.change),
  );
  return { name, type, milestones: type === "flag" ? once : withoutRepeats(staged), namedIn };
}

export interface Flip extends Milestone {
  name: string;
}

/**
 * Every change of a gate's default. A promotion to beta whose note is silent on the default is included
 * with no `onByDefault`, because most betas start switched on.
 */
export const gateFlips = perCatalog((catalog): readonly Flip[] =>
  [...gateNames(catalog).values()].flatMap((name) => {
    // Where a listed step slipped, the note's is the one that clusters saw.
    const milestones = historyOf(catalog, name).milestones.filter(
      (step, position, all) =>
        !step.listUrl || all[position + 1]?.listUrl || all[position + 1]?.stage !== step.stage,
    );
    return milestones.flatMap((milestone, position) => {
      const { stage, version, onByDefault } = milestone;
      // A cluster sees only where a release ends up.
      const isOverruled = milestones
        .slice(position + 1)
        .some((step) => step.version === version && step.onByDefault !== undefined);
      if (isOverruled) return [];
      const earlier = milestones.slice(0, position).filter((step) => step.version !== version);
      const before = earlier.findLast((step) => step.onByDefault !== undefined)?.onByDefault;
      if (onByDefault === undefined) {
        const isTold = milestones.some((step) => step.version === version && step.onByDefault !== undefined);
        return stage === "beta" && !isTold ? [{ ...milestone, name }] : [];
      }
      // With no word on the earlier default: only a beta or a bare switch turns a gate on, and off is where gates start.
      const flips =
        before === undefined ? onByDefault && (!stage || stage === "beta") : before !== onByDefault;
      return flips ? [{ ...milestone, name }] : [];
    });
  }),
);
