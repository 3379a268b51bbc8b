import type { Change } from "../model/note.js";
import { fixesRegression } from "../model/regressions.js";
import { compareVersions, isMinor, isPrerelease, minorOf } from "../model/versions.js";
import { NOTE_TYPES } from "./note-types.js";

/** A minor stands for all its releases. */
export interface VersionRange {
  from?: string;
  to?: string;
  /** The end itself is left out, as in "before 1.25". */
  exclusive?: boolean;
}

/** What a change must have to be listed. An empty list allows everything. */
export interface Scope {
  sigs: string[];
  kinds: string[];
  ranges: VersionRange[];
  /** It must have one of these too: "which of those deprecations need action?". */
  alsoKinds?: string[];
  /** The ids of the only changes that count: those of the post or the answer that a follow-up is about. */
  among?: string[];
}

export const isUnlimited = ({ sigs, kinds, ranges, among }: Scope) =>
  !among && sigs.length + kinds.length + ranges.length === 0;

export function inRange(version: string, { from, to, exclusive }: VersionRange): boolean {
  const against = (end: string) => compareVersions(isMinor(end) ? minorOf(version) : version, end);
  const isInside = (order: number) => (exclusive ? order > 0 : order >= 0);
  return (!from || isInside(against(from))) && (!to || isInside(-against(to)));
}

/** Beside upstream's kinds, a scope may name the stage that a feature reached. */
export const STAGES = ["stable", "default", "beta", "alpha"] as const;

export type Stage = (typeof STAGES)[number];

function reaches(change: Change, stage: Stage): boolean {
  const statements = (change.reading?.statements ?? []).filter(({ isPlan }) => !isPlan);
  if (stage === "default")
    return (
      statements.some(({ onByDefault }) => onByDefault) || /\b(?:on|enabled) by default/.test(change.text)
    );
  // "The gate, GA since 1.28, is removed" tells of an earlier step.
  if (
    change.alerts.includes("removal") &&
    !statements.some(({ step, version }) => step === stage && !version)
  )
    return false;
  return NOTE_TYPES[stage].fits(change) || statements.some(({ step, version }) => step === stage && !version);
}

function hasKind(change: Change, kind: string): boolean {
  const { kinds, alerts, actionRequired } = change;
  const stage = STAGES.find((name) => name === kind);
  if (stage) return reaches(change, stage);
  if (kind === "regression") return fixesRegression(change);
  if (kind === "action-required") return actionRequired || alerts.includes("removal");
  return kinds.includes(kind) || alerts.some((alert) => alert === kind);
}

/** A test for the changes within a scope. It compares each version once, however many changes carry it. */
export function within(
  { sigs, kinds, alsoKinds = [], ranges, among }: Scope,
  versions: Iterable<string>,
): (change: Change) => boolean {
  const allowed = new Set(
    ranges.length === 0
      ? []
      : [...versions].filter((version) => ranges.some((range) => inRange(version, range))),
  );
  const ids = among && new Set(among);
  return (change) =>
    (!ids || ids.has(change.id)) &&
    (ranges.length === 0 || change.versions.some((version) => allowed.has(version))) &&
    (sigs.length === 0 || change.sigs.some((sig) => sigs.includes(sig))) &&
    [kinds, alsoKinds].every((any) => any.length === 0 || any.some((kind) => hasKind(change, kind)));
}

export function newestStable(versions: Iterable<string>): string | undefined {
  return [...versions].find((version) => !isPrerelease(version));
}
