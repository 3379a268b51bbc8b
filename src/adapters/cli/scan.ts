import { bearsOn, checkInventory, readUpgrade } from "../../features/check/check.js";
import { type ScanOptions, scanCluster } from "../../inventory/cluster/scan.js";
import type { Catalog } from "../../model/catalog.js";
import { providerOfVersion } from "../../model/provider.js";
import { type CheckOptions, printResult } from "./check.js";

export async function runScan(
  catalog: Catalog,
  options: ScanOptions & CheckOptions,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  const upgrade = readUpgrade(options.target, options.from);
  const inventory = await scanCluster({ ...options, isWanted: bearsOn(catalog, upgrade) }, env);
  const provider = providerOfVersion(inventory.version ?? "");
  await printResult(checkInventory(catalog, inventory, { ...upgrade, provider }), options);
}
