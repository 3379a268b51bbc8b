import { bearsOn, judge, readTarget } from "../../features/check/check.js";
import { type ScanOptions, scanCluster } from "../../inventory/cluster/scan.js";
import type { Catalog } from "../../model/catalog.js";
import { type Format, printResult } from "./check.js";

export async function runScan(
  catalog: Catalog,
  options: ScanOptions & Format & { target: string },
  env: NodeJS.ProcessEnv,
): Promise<void> {
  const target = readTarget(options.target);
  const inventory = await scanCluster({ ...options, isWanted: bearsOn(catalog, target) }, env);
  printResult(judge(catalog, inventory, target), options);
}
