import { groupBy, unique } from "../../base/collections.js";
import { compareNames } from "../../base/text.js";
import type { Catalog } from "../../model/catalog.js";
import { addonNamed } from "../../model/known-addons.js";
import type { Inventory, Use } from "../../model/use.js";
import { minorOf } from "../../model/versions.js";
import { type AddonSupport, addonSupport, type SupportQuestion } from "./support.js";
import { rowsOf } from "./table.js";

/** One release of an add-on, with every place where it was seen. */
export interface InstalledAddon {
  name: string;
  version?: string;
  uses: [Use, ...Use[]];
}

/** A use with an owner has the version of that chart or component, which the table may translate. */
function versionOf(catalog: Catalog, { subject: { name, owner }, value }: Use): string | undefined {
  if (!owner || !value) return value;
  const mappings = rowsOf(catalog, "addonVersions", name).filter(({ component }) => component === owner);
  const mapped = (version: string) => mappings.find(({ componentVersion }) => componentVersion === version);
  return (mapped(value) ?? mapped(minorOf(value)))?.version;
}

export function installedAddons(catalog: Catalog, uses: readonly Use[]): InstalledAddon[] {
  const own = uses.filter(({ subject }) => subject.type === "addon" && addonNamed(subject.name));
  const all = [...groupBy(own, (use) => `${use.subject.name} ${versionOf(catalog, use)}`).values()].map(
    (alike) => ({ name: alike[0].subject.name, version: versionOf(catalog, alike[0]), uses: alike }),
  );
  // A chart that gives no version, or only a minor, is the same installation as the images that give more.
  const isVaguer = ({ name, version, uses }: InstalledAddon) =>
    uses.every(({ evidence }) => evidence !== "image") &&
    all.some(
      (other) =>
        other.name === name &&
        other.version !== undefined &&
        other.version !== version &&
        (!version || version === minorOf(other.version)),
    );
  return all.filter((addon) => !isVaguer(addon)).sort((a, b) => compareNames(a.name, b.name));
}

export type InstalledSupport = AddonSupport & Pick<InstalledAddon, "uses">;

export const addonsIn = ({
  catalog,
  inventory,
  ...question
}: SupportQuestion & { catalog: Catalog; inventory: Pick<Inventory, "uses"> }): InstalledSupport[] =>
  installedAddons(catalog, inventory.uses).map(({ name, version, uses }) => ({
    ...addonSupport(catalog, name, version, question),
    uses,
  }));

/** The names of charts and system workloads that are none of the known add-ons. */
export const otherAddonsIn = (uses: readonly Use[]): string[] =>
  unique(
    uses.flatMap(({ subject: { type, name } }) => (type === "addon" && !addonNamed(name) ? name : [])),
  ).sort();
