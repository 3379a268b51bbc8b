import type { Catalog } from "../../model/catalog.js";
import type { Provider } from "../../model/provider.js";
import { providerPeriodsOf, supportOf } from "../../model/support.js";

/** All that the calendar says of a minor. Upstream's dates never stand in for a provider's. */
export function supportToJson(catalog: Catalog, minor: string, provider?: Provider) {
  const upstream = provider ? undefined : supportOf(catalog, minor);
  const managed = provider && providerPeriodsOf(catalog, provider).find((period) => period.minor === minor);
  return {
    minor,
    provider: provider ?? "upstream",
    released: (upstream ?? managed)?.released ?? null,
    maintenanceFrom: upstream?.maintenanceFrom ?? null,
    endOfLife: (upstream ?? managed)?.endOfLife ?? null,
    endOfExtended: managed?.endOfExtended ?? null,
    latestPatch: upstream?.latestPatch ?? null,
  };
}
