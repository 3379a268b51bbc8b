import type { ManifestInput } from "../../inventory/files.js";
import { readPaths } from "../../inventory/repository/index.js";

/** Files, the manifests in folders, and `-` for standard input. */
export const inputsAt = async (
  paths: readonly string[],
  exclude?: readonly string[],
): Promise<ManifestInput[]> => (await readPaths(paths, { exclude })).inputs;
