import type { Catalog } from "../../model/catalog.js";
import type { Cluster } from "../../model/cluster.js";
import type { SupportPeriod } from "../../model/lifecycle-facts.js";
import { newestReleases } from "../../model/minors.js";
import { compareVersions, minorOf } from "../../model/versions.js";

/** All that the calendars say of a minor. `calendar` and `url` name the source of `endOfLife`. */
export interface Support extends SupportPeriod {
  endOfLife: string;
  /** Another calendar that gives a different end of life. */
  dissent?: SupportPeriod;
}

export function supportOf(catalog: Catalog, minor: string): Support | undefined {
  const isOfficial = (period: SupportPeriod) => Number(period.calendar === "kubernetes.io");
  const periods = (catalog.facts.supportPeriods ?? [])
    .filter((period) => period.minor === minor)
    .sort((a, b) => isOfficial(b) - isOfficial(a));
  const best = periods.find((period) => period.endOfLife);
  if (!best?.endOfLife) return undefined;

  // The sources lag each other, so the highest patch that any of them names is the latest.
  const latestPatch = [newestReleases(catalog).get(minor), ...periods.map((period) => period.latestPatch)]
    .filter((version) => version !== undefined)
    .sort(compareVersions)
    .at(-1);
  const nextPatch = periods.find((period) => period.nextPatch)?.nextPatch;
  return {
    ...best,
    endOfLife: best.endOfLife,
    released: periods.find((period) => period.released)?.released,
    maintenanceFrom: periods.find((period) => period.maintenanceFrom)?.maintenanceFrom,
    latestPatch,
    nextPatch:
      nextPatch && compareVersions(nextPatch.version, latestPatch ?? minor) > 0 ? nextPatch : undefined,
    dissent: periods.find((period) => period.endOfLife && period.endOfLife !== best.endOfLife),
  };
}

/** `YYYY-MM-DD`. */
export function endOfLife(catalog: Catalog, minor: string): string | undefined {
  return supportOf(catalog, minor)?.endOfLife;
}

/** A managed cluster's own date wins over upstream's. */
export function endOfLifeOfCluster(catalog: Catalog, cluster: Cluster): string | undefined {
  return cluster.endOfLife ?? endOfLife(catalog, minorOf(cluster.version));
}

const DAY = 24 * 60 * 60 * 1000;

/** Whole days from today, in UTC, to a date; negative once it has passed. */
export function daysUntil(date: string, now: number): number {
  return Date.parse(date) / DAY - Math.floor(now / DAY);
}

/** The released minors that are not known to have reached their end of life, newest first. */
export function supportedMinors(catalog: Catalog, now: number): string[] {
  const minors = [...newestReleases(catalog).keys()].reverse();
  const dates = minors.map((minor) => endOfLife(catalog, minor));
  // A minor newer than every calendar has no date yet; an old one without a date is simply long gone.
  const newestDated = dates.findIndex((date) => date !== undefined);
  return minors.filter((_, position) => {
    const date = dates[position];
    return date ? daysUntil(date, now) >= 0 : position < newestDated;
  });
}
