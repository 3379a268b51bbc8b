import { DAY } from "../base/time.js";
import type { Catalog } from "./catalog.js";
import type { Cluster } from "./cluster.js";
import type { ProviderPeriod, SupportPeriod } from "./lifecycle-facts.js";
import { newestReleases } from "./minors.js";
import type { Provider } from "./provider.js";
import { compareVersions, minorOf, newestOf } from "./versions.js";

/** All that the calendars say of a minor. `calendar` and `url` name the source of `endOfLife`. */
export interface Support extends SupportPeriod {
  endOfLife: string;
  /** Another calendar that gives a different end of life. */
  conflicting?: SupportPeriod;
}

export function supportOf(catalog: Catalog, minor: string): Support | undefined {
  const isOfficial = (period: SupportPeriod) => Number(period.calendar === "kubernetes.io");
  const periods = (catalog.facts.supportPeriods ?? [])
    .filter((period) => period.minor === minor)
    .sort((a, b) => isOfficial(b) - isOfficial(a));
  const best = periods.find((period) => period.endOfLife);
  if (!best?.endOfLife) return undefined;

  // The sources lag each other, so the highest patch that any of them names is the latest.
  const patches = [newestReleases(catalog).get(minor), ...periods.map((period) => period.latestPatch)];
  const latestPatch = newestOf(patches.filter((version) => version !== undefined));
  const nextPatch = periods.find((period) => period.nextPatch)?.nextPatch;
  return {
    ...best,
    endOfLife: best.endOfLife,
    released: periods.find((period) => period.released)?.released,
    maintenanceFrom: periods.find((period) => period.maintenanceFrom)?.maintenanceFrom,
    latestPatch,
    nextPatch:
      nextPatch && compareVersions(nextPatch.version, latestPatch ?? minor) > 0 ? nextPatch : undefined,
    conflicting: periods.find((period) => period.endOfLife && period.endOfLife !== best.endOfLife),
  };
}

export function providerPeriodsOf(catalog: Catalog, provider: Provider): ProviderPeriod[] {
  return (catalog.facts.providerPeriods ?? []).filter((period) => period.provider === provider);
}

/** The end of standard support, as `YYYY-MM-DD`. Upstream's date never stands in for a provider's. */
export function endOfLife(catalog: Catalog, minor: string, provider?: Provider): string | undefined {
  if (!provider) return supportOf(catalog, minor)?.endOfLife;
  return providerPeriodsOf(catalog, provider).find((period) => period.minor === minor)?.endOfLife;
}

/** A date that the channel gave wins over any calendar. */
export function endOfLifeOfCluster(catalog: Catalog, cluster: Cluster): string | undefined {
  return cluster.endOfLife ?? endOfLife(catalog, minorOf(cluster.version), cluster.provider);
}

/** Whole days from today, in UTC, to a date; negative once it has passed. */
export function daysUntil(date: string, now: number): number {
  return Date.parse(date) / DAY - Math.floor(now / DAY);
}

/** The released minors that are not known to have reached their end of life, newest first. */
export function supportedMinors(catalog: Catalog, now: number, provider?: Provider): string[] {
  if (provider) {
    return providerPeriodsOf(catalog, provider)
      .filter(({ endOfLife, endOfExtended }) => {
        const end = endOfExtended ?? endOfLife;
        return !end || daysUntil(end, now) >= 0;
      })
      .map(({ minor }) => minor);
  }
  const minors = [...newestReleases(catalog).keys()].reverse();
  const dates = minors.map((minor) => endOfLife(catalog, minor));
  // A minor newer than every calendar has no date yet; an old one without a date is simply long gone.
  const newestDated = dates.findIndex((date) => date !== undefined);
  return minors.filter((_, position) => {
    const date = dates[position];
    return date ? daysUntil(date, now) >= 0 : position < newestDated;
  });
}
