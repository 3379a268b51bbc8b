import type { Change } from "../model/note.js";
import { compareVersions, isMinor, isPrerelease, minorOf } from "../model/versions.js";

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
}

export const isUnlimited = ({ sigs, kinds, ranges }: Scope) =>
  sigs.length + kinds.length + ranges.length === 0;

export function inRange(version: string, { from, to, exclusive }: VersionRange): boolean {
  const against = (end: string) => compareVersions(isMinor(end) ? minorOf(version) : version, end);
  const isInside = (order: number) => (exclusive ? order > 0 : order >= 0);
  return (!from || isInside(against(from))) && (!to || isInside(-against(to)));
}

function hasKind({ kinds, alerts, actionRequired }: Change, kind: string): boolean {
  if (kind === "action-required") return actionRequired || alerts.includes("removal");
  return kinds.includes(kind) || alerts.some((alert) => alert === kind);
}

/** A test for the changes within a scope. It compares each version once, however many changes carry it. */
export function within(
  { sigs, kinds, ranges }: Scope,
  versions: Iterable<string>,
): (change: Change) => boolean {
  const allowed = new Set(
    ranges.length === 0
      ? []
      : [...versions].filter((version) => ranges.some((range) => inRange(version, range))),
  );
  return (change) =>
    (ranges.length === 0 || change.versions.some((version) => allowed.has(version))) &&
    (sigs.length === 0 || change.sigs.some((sig) => sigs.includes(sig))) &&
    (kinds.length === 0 || kinds.some((kind) => hasKind(change, kind)));
}

export function newestStable(versions: Iterable<string>): string | undefined {
  return [...versions].find((version) => !isPrerelease(version));
}
