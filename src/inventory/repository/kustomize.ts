import { existsSync, realpathSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { InputError } from "../../base/errors.js";
import { documentsOf, type RenderedDocument } from "./documents.js";
import { type Kustomization, withBases } from "./kustomizations.js";
import { inScratchFolder, runTool, ToolError } from "./tools.js";

const ORIGIN = /^ +config\.kubernetes\.io\/origin: \|\r?\n +(?:path|configuredIn): (.+)/m;
const NO_KUSTOMIZE =
  "`--render` needs `kustomize` or `kubectl` on PATH for this kustomization. Install one, or leave it out with `--exclude`.";
const FAILED =
  "This kustomization does not build; `kustomize build` says why. Fix it, or leave it out with `--exclude`.";

/** A kustomization's objects, each with the absolute path of its file. Throws an `InputError` if it does not build. */
export async function buildKustomization(kustomization: Kustomization): Promise<RenderedDocument[]> {
  const { folder, file } = kustomization;
  // kustomize would look for a missing path on the network.
  const missing = withBases([kustomization])
    .flatMap(({ inputs }) => inputs)
    .find((path) => !existsSync(path));
  if (missing)
    throw new InputError(
      `This kustomization needs \`${relative(folder, missing)}\`, which does not exist. Create it, or leave the kustomization out with \`--exclude\`.`,
    );
  return inScratchFolder(async (scratch) => {
    // Only a kustomization can ask for each object's origin, so one is put around the user's.
    const real = realpathSync(folder);
    const wrapper = { resources: [relative(scratch, real)], buildMetadata: ["originAnnotations"] };
    writeFileSync(join(scratch, "kustomization.yaml"), JSON.stringify(wrapper));
    // Flux builds with this too, so repositories rely on it.
    const args = [scratch, "--load-restrictor", "LoadRestrictionsNone"];
    const output =
      (await runTool("kustomize", ["build", ...args])) ?? (await runTool("kubectl", ["kustomize", ...args]));
    if (output === undefined) throw new InputError(NO_KUSTOMIZE);
    return documentsOf(output).map((text) => {
      const origin = ORIGIN.exec(text)?.[1];
      return { text, file: origin ? resolve(folder, relative(real, resolve(scratch, origin.trim()))) : file };
    });
  }).catch((error) => Promise.reject(error instanceof ToolError ? new InputError(FAILED) : error));
}
