import type { Catalog } from "../notes/catalog.js";

export function endOfLife(catalog: Catalog, minor: string): string | undefined {
  return catalog.facts.supportPeriods?.find((period) => period.minor === minor)?.endOfLife;
}
