import { readFileSync } from "node:fs";
import { groupBy } from "../../base/collections.js";
import { type AddonFacts, mergeAddonFacts } from "../../model/addon.js";
import { type Catalog, perCatalog } from "../../model/catalog.js";

export const ADDON_TABLE = new URL("../../../assets/addons.json", import.meta.url);

let shipped: (AddonFacts & { readOn: string }) | undefined;

export function shippedAddonTable(): AddonFacts & { readOn: string } {
  shipped ??= JSON.parse(readFileSync(ADDON_TABLE, "utf8")) as AddonFacts & { readOn: string };
  return shipped;
}

/** The shipped table, with what `sync` has read since. */
export const addonTable = perCatalog(
  ({ facts }) => mergeAddonFacts(shippedAddonTable(), facts) as AddonFacts,
);

const byAddon = perCatalog(
  (catalog) =>
    new Map(
      Object.entries(addonTable(catalog)).map(([list, rows]) => [
        list,
        groupBy(rows as { addon: string }[], ({ addon }) => addon),
      ]),
    ),
);

export const rowsOf = <List extends keyof AddonFacts>(catalog: Catalog, list: List, addon: string) =>
  (byAddon(catalog).get(list)?.get(addon) ?? []) as AddonFacts[List];
