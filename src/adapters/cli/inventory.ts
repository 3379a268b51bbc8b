import { InputError } from "../../base/errors.js";
import { type ScanOptions, scanCluster } from "../../inventory/cluster/scan.js";
import { printInventory, takeInventory } from "../../inventory/export.js";
import { printable } from "../../reply/printable.js";
import { inputsAt } from "./inputs.js";

/** Of the files or, with none, of a live cluster. It needs no database. */
export async function runInventory(
  paths: string[],
  { exclude, ...options }: ScanOptions & { exclude?: string[] },
  env: NodeJS.ProcessEnv,
): Promise<void> {
  if (paths.length > 0 && Object.keys(options).length > 0)
    throw new InputError(
      "Name files or a cluster, not both: --kubeconfig, --context and --helm are for a cluster.",
    );
  const inventory =
    paths.length > 0
      ? await takeInventory(await inputsAt(paths, exclude), Date.now())
      : await scanCluster(options, env);
  console.log(printInventory(inventory));
  if (inventory.partial)
    console.error(printable(`This inventory is incomplete. Not seen: ${inventory.unseen[0]}`));
}
