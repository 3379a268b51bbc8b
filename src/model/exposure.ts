import { type Catalog, perCatalog } from "./catalog.js";
import { type CveRecord, newestCveFirst } from "./cves.js";
import { compareMinors } from "./minors.js";
import type { Change } from "./note.js";
import { compareVersions, isMinor, isPatch, newestOf } from "./versions.js";

export interface Cve extends CveRecord {
  changes: Change[];
}

/** Every known CVE by its id, most severe first and then newest. */
export const cvesOf = perCatalog(({ cves, changes }): ReadonlyMap<string, Cve> => {
  const named = new Set(cves.flatMap((cve) => cve.changeIds));
  const byId = new Map(changes.filter(({ id }) => named.has(id)).map((change) => [change.id, change]));
  const score = ({ severity = "" }: CveRecord) => Number(/[\d.]+/.exec(severity)?.[0] ?? 0);
  return new Map(
    cves
      .toSorted(
        (a, b) =>
          severityRank(a) - severityRank(b) ||
          score(b) - score(a) ||
          Number(a.fixes === "unfixed") - Number(b.fixes === "unfixed") ||
          newestCveFirst(a.id, b.id),
      )
      .map((cve) => [cve.id, { ...cve, changes: cve.changeIds.flatMap((id) => byId.get(id) ?? []) }]),
  );
});

export const findCve = (catalog: Catalog, id: string) => cvesOf(catalog).get(id);

/** 0 for critical, up to 4 for unrated. */
export function severityRank({ severity = "" }: Pick<Cve, "severity">): number {
  return ["Critical", "High", "Medium", "Low", ""].findIndex((word) => severity.startsWith(word));
}

export type Exposure =
  | { state: "fixed" | "behind" | "patch-unknown"; fix: string }
  /** No fix on this branch; `fix` is the nearest on a later one. */
  | { state: "branch-unfixed"; fix: string }
  /** `newer`: than every branch that needed a fix. `older`: than the first affected version. */
  | { state: "newer" | "older" | "unfixed" | "unknown" };

/** Where a version stands against a CVE's fixes. */
export function exposureOf({ fixed, fixes, introduced, lastAffected }: CveRecord, version: string): Exposure {
  if (introduced && (isMinor(version) ? compareMinors : compareVersions)(version, introduced) < 0) {
    return { state: "older" };
  }
  if (fixes === "unfixed" && !lastAffected) return { state: "unfixed" };
  const fix = fixed.findLast((candidate) => compareMinors(candidate, version) >= 0);
  if (!fix && lastAffected) {
    const end = lastAffected.findLast((last) => compareMinors(last, version) >= 0);
    return { state: end && compareVersions(version, end) <= 0 ? "unfixed" : "unknown" };
  }
  if (!fix) return { state: fixed.length > 0 ? "newer" : "unknown" };
  if (compareMinors(fix, version) > 0) {
    // Every later minor inherits a fix that reached an x.y.0.
    const inherited = fixed.find((older) => !isPatch(older) && compareMinors(older, version) < 0);
    return inherited ? { state: "fixed", fix: inherited } : { state: "branch-unfixed", fix };
  }
  if (compareVersions(version, fix) >= 0) return { state: "fixed", fix };
  return { state: isMinor(version) ? "patch-unknown" : "behind", fix };
}

export const isFixedIn = (cve: CveRecord, version: string) =>
  ["fixed", "newer"].includes(exposureOf(cve, version).state);

export interface OpenCve {
  cve: Cve;
  /** The nearest release with a fix, if any has one. */
  fix?: string;
}

/** The project's own CVEs that a version has, most severe first. A minor counts as its `.0`. */
export function openCves(catalog: Catalog, version: string): OpenCve[] {
  return [...cvesOf(catalog).values()].flatMap((cve): OpenCve[] => {
    if (cve.fixes !== "listed" && cve.fixes !== "unfixed") return [];
    const exposure = exposureOf(cve, version);
    if (exposure.state === "unfixed") return [{ cve }];
    return "fix" in exposure && exposure.state !== "fixed" ? [{ cve, fix: exposure.fix }] : [];
  });
}

export const furthestFix = (open: readonly OpenCve[]) => newestOf(open.flatMap(({ fix }) => fix ?? []));

/** The oldest release from `version` on that has every fix which any release has. */
export function firstWithAllFixes(catalog: Catalog, version: string): string {
  const furthest = furthestFix(openCves(catalog, version));
  // A later branch may have CVEs of its own.
  return furthest ? firstWithAllFixes(catalog, furthest) : version;
}

/** The patch that closes all that the version's branch has fixes for or, failing that, a later minor's. */
export function patchToMoveTo(catalog: Catalog, version: string): string | undefined {
  const fixes = openCves(catalog, version).flatMap(({ fix }) => fix ?? []);
  const onBranch = fixes.filter((fix) => compareMinors(fix, version) === 0);
  return newestOf(onBranch) ?? (fixes.length > 0 ? firstWithAllFixes(catalog, version) : undefined);
}
