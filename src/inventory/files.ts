import { union } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { LARGEST_MANIFEST_BYTES, LARGEST_MANIFEST_MB } from "../base/limits.js";
import { emptyManifest, type Manifest, type ReadOptions, readManifestBytes } from "./manifest.js";
import { readInWorker } from "./worker.js";

export const TOO_LARGE = `This is over the limit of ${LARGEST_MANIFEST_MB} MB. Split it into smaller files.`;

/** A local file up to this size cannot use up the heap, and is read sooner than a thread starts. */
const LARGEST_IN_PROCESS = 4 * 2 ** 20;

/** Bounds what one message can make the bot hold. */
const MOST_USES = 200_000;

const NO_OBJECTS =
  "No Kubernetes object was found. A manifest is YAML or JSON with an `apiVersion` and a `kind`; an env file, systemd unit, rule file or dashboard must name a Kubernetes program or a metric.";

export interface ManifestInput {
  name: string;
  /** An `InputError` from it becomes a problem in the result. */
  read(): Promise<Uint8Array>;
  /** Found in a folder, where other YAML and JSON is to be expected. */
  mayBeOther?: boolean;
  role?: ReadOptions["role"];
  /** What a tool made of the named file, whose lines are therefore others. */
  isRendered?: boolean;
  /** Named on the command line, where no one else waits for the main thread. */
  isLocal?: boolean;
}

export interface FileInventory extends Manifest {
  /** Files in folders that hold nothing to check. */
  skipped: string[];
}

async function manifestOf(input: ManifestInput, options: ReadOptions): Promise<Manifest> {
  try {
    const bytes = await input.read();
    if (bytes.length > LARGEST_MANIFEST_BYTES) throw new InputError(TOO_LARGE);
    if (input.isLocal && bytes.length <= LARGEST_IN_PROCESS) return readManifestBytes(bytes, options);
    return await readInWorker(bytes, options);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...emptyManifest(), problems: [{ message: error.message }] };
  }
}

/** What these files use. */
export async function readFiles(
  inputs: readonly ManifestInput[],
  { keys, most = MOST_USES }: Omit<ReadOptions, "file"> = {},
): Promise<FileInventory> {
  const inventory: FileInventory = { ...emptyManifest(), skipped: [] };
  for (const input of inputs) {
    const file = input.name;
    const { objects, kinds, uses, usedTypes, problems, unseen } = await manifestOf(input, {
      file,
      mayBeOther: input.mayBeOther,
      role: input.role,
      keys,
      most: most - inventory.uses.length,
    });
    inventory.objects += objects;
    for (const [kind, count] of kinds) inventory.kinds.set(kind, (inventory.kinds.get(kind) ?? 0) + count);
    if (input.isRendered) for (const placed of [...uses, ...problems]) placed.line = undefined;
    inventory.usedTypes = union(inventory.usedTypes, usedTypes);
    inventory.unseen = union(inventory.unseen, unseen);
    inventory.problems.push(...problems.map((problem) => ({ file, ...problem })));
    for (const use of uses) inventory.uses.push(use);
    if (objects > 0 || problems.length > 0 || input.isRendered) continue;
    if (input.mayBeOther) inventory.skipped.push(file);
    else inventory.problems.push({ file, message: NO_OBJECTS });
  }
  if (inventory.objects === 0 && inventory.problems.length === 0)
    inventory.problems.push({ message: NO_OBJECTS });
  return inventory;
}
