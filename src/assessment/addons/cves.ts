import type { AddonCve } from "../../model/addon.js";
import { type Catalog, perCatalog } from "../../model/catalog.js";
import { type CveRecord, newestCveFirst } from "../../model/cves.js";
import { addonCalled } from "../../model/known-addons.js";
import { nextMinor } from "../../model/minors.js";
import { compareVersions, isMinor, minorOf } from "../../model/versions.js";
import { addonTable } from "./table.js";

export interface AddonExposure {
  cve: AddonCve;
  state: "open" | "fixed" | "unknown";
  /** The first release after this one that has the fix. */
  fix?: string;
}

/** Kubernetes' own feed announces some add-ons' CVEs, days before a database has them. It lists only the fixes. */
function fromFeed({ id, title, url, software = "", fixedElsewhere }: CveRecord): AddonCve[] {
  const addon = addonCalled(software);
  if (!addon) return [];
  const fixes = fixedElsewhere.flatMap((fix) => fix.match(/\d+\.\d+\.\d+/) ?? []).sort(compareVersions);
  const affected = fixes.map((fixed, position) => {
    const before = fixes[position - 1];
    return { introduced: before ? `${nextMinor(before)}.0` : "0", fixed };
  });
  return [{ addon, id, title, url: url ?? `https://www.cve.org/CVERecord?id=${id}`, affected }];
}

/** By id, newest first. A database's ranges win over the feed's. */
export const addonCves = perCatalog((catalog) => {
  const all = [...addonTable(catalog).addonCves, ...catalog.cves.flatMap(fromFeed)];
  const byId = new Map<string, AddonCve>();
  for (const cve of all.sort((a, b) => newestCveFirst(a.id, b.id)))
    if (!byId.get(cve.id)?.affected.length) byId.set(cve.id, cve);
  return byId;
});

export function addonExposure(cve: AddonCve, version: string | undefined): AddonExposure {
  if (!version || cve.affected.length === 0) return { cve, state: "unknown" };
  const release = isMinor(version) ? `${version}.0` : version;
  const span = cve.affected.find(
    ({ introduced, fixed }) =>
      compareVersions(introduced, release) <= 0 && (!fixed || compareVersions(release, fixed) < 0),
  );
  if (!span) return { cve, state: "fixed" };
  // Of a minor alone, the patch that runs may have the fix.
  const mayBeFixed = isMinor(version) && span.fixed !== undefined && minorOf(span.fixed) === version;
  return { cve, state: mayBeFixed ? "unknown" : "open", fix: span.fixed };
}

export const addonExposures = (catalog: Catalog, name: string, version: string | undefined) =>
  [...addonCves(catalog).values()]
    .filter(({ addon }) => addon === name)
    .map((cve) => addonExposure(cve, version));

export const openAddonCves = (catalog: Catalog, name: string, version: string | undefined) =>
  addonExposures(catalog, name, version).filter(({ state }) => state === "open");
