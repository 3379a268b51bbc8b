import { InputError } from "../../base/errors.js";
import { LARGEST_MANIFEST_BYTES, LARGEST_MANIFEST_MB } from "../../base/limits.js";
import type { Manifest, ManifestObject, Problem } from "../../inventory/manifest.js";
import { readManifestAside } from "../../inventory/manifest-thread.js";
import {
  type Api,
  beyondTables,
  findApi,
  missingTables,
  type Replacement,
  replacementAt,
  statusAt,
} from "../../model/apis.js";
import type { Catalog } from "../../model/catalog.js";
import { minorOf, readVersion } from "../../model/versions.js";
import { untabledRemoval } from "./untabled.js";

export const TOO_LARGE = `This is over the limit of ${LARGEST_MANIFEST_MB} MB. Split it into smaller files.`;

export interface ManifestInput {
  name: string;
  /** An `InputError` from it becomes a problem in the result. */
  read(): Promise<Uint8Array>;
  /** Found in a folder, where other YAML and JSON is to be expected. */
  mayBeOther?: boolean;
}

export interface Finding extends ManifestObject {
  file: string;
  status: "removed" | "deprecated";
  api: Api;
  replacement: Replacement;
}

export interface CheckResult {
  /** A minor. */
  target: string;
  /** `unjudged` is never an all-clear; `clear` may still hold deprecations. */
  verdict: "removed" | "unjudged" | "clear";
  objects: number;
  findings: Finding[];
  problems: (Problem & { file?: string })[];
  warnings: string[];
  /** Files in folders that hold no Kubernetes object. */
  skipped: string[];
}

/** The Kubernetes minor that a person typed as a target. */
export function readTarget(typed: string): string {
  const version = readVersion(typed);
  if (version?.startsWith("1.")) return minorOf(version);
  throw new InputError("The target is not a Kubernetes version. Write it like `1.31` or `v1.31.2-gke.100`.");
}

const NO_OBJECTS =
  "No Kubernetes object was found. A manifest is YAML or JSON with an `apiVersion` and a `kind`.";

async function manifestOf(input: ManifestInput): Promise<Manifest> {
  try {
    const bytes = await input.read();
    if (bytes.length > LARGEST_MANIFEST_BYTES) throw new InputError(TOO_LARGE);
    return await readManifestAside(new TextDecoder().decode(bytes));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { objects: [], problems: [{ message: error.message }] };
  }
}

function findingsFor(catalog: Catalog, object: ManifestObject, file: string, target: string): Finding[] {
  const api = findApi(catalog, object.apiVersion, object.kind.replace(/list$/i, ""));
  const status = api && statusAt(catalog, api, target);
  return status ? [{ ...object, file, status, api, replacement: replacementAt(catalog, api, target) }] : [];
}

export async function checkManifests(
  catalog: Catalog,
  inputs: readonly ManifestInput[],
  target: string,
): Promise<CheckResult> {
  const findings: Finding[] = [];
  const problems: CheckResult["problems"] = missingTables(catalog).map((message) => ({ message }));
  const skipped: string[] = [];
  let objects = 0;
  for (const input of inputs) {
    const manifest = await manifestOf(input);
    const file = input.name;
    objects += manifest.objects.length;
    for (const object of manifest.objects) findings.push(...findingsFor(catalog, object, file, target));
    const untabled = manifest.objects.flatMap((object) => untabledRemoval(catalog, object, target) ?? []);
    for (const problem of [...manifest.problems, ...untabled]) problems.push({ file, ...problem });
    if (manifest.objects.length > 0 || manifest.problems.length > 0) continue;
    if (input.mayBeOther) skipped.push(file);
    else problems.push({ file, message: NO_OBJECTS });
  }
  if (objects === 0 && problems.length === 0) problems.push({ message: NO_OBJECTS });

  const isBroken = findings.some(({ status }) => status === "removed");
  const verdict = isBroken ? "removed" : problems.length > 0 ? "unjudged" : "clear";
  return { target, verdict, objects, findings, problems, warnings: beyondTables(catalog, target), skipped };
}
