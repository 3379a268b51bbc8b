import { bearsOn, checkInventory, readTarget } from "../../features/check/check.js";
import { type ScanOptions, scanCluster } from "../../inventory/cluster/scan.js";
import type { Catalog } from "../../model/catalog.js";
import { providerOfVersion } from "../../model/provider.js";
import { type Format, printResult } from "./check.js";

export async function runScan(
  catalog: Catalog,
  options: ScanOptions & Format & { target: string },
  env: NodeJS.ProcessEnv,
): Promise<void> {
  const upgrade = { to: readTarget(options.target) };
  const inventory = await scanCluster({ ...options, isWanted: bearsOn(catalog, upgrade) }, env);
  const provider = providerOfVersion(inventory.version ?? "");
  printResult(checkInventory(catalog, inventory, { ...upgrade, provider }), options);
}
