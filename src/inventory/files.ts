import { setImmediate } from "node:timers/promises";
import { union } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { LARGEST_MANIFEST_BYTES, LARGEST_MANIFEST_MB } from "../base/limits.js";
import type { Inventory, Problem, Use } from "../model/use.js";
import type { Reading } from "./manifest.js";
import { type Packed, readAside } from "./threads.js";

export const TOO_LARGE = `This is over the limit of ${LARGEST_MANIFEST_MB} MB. Split it into smaller files.`;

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
}

export interface FileInventory extends Inventory {
  problems: Problem[];
  /** Files in folders that hold nothing to check. */
  skipped: string[];
}

async function manifestOf(input: ManifestInput, reading: Reading): Promise<Packed> {
  try {
    const bytes = await input.read();
    if (bytes.length > LARGEST_MANIFEST_BYTES) throw new InputError(TOO_LARGE);
    if (bytes.length === 0) return { objects: 0, batches: [], unseen: [], problems: [] };
    return await readAside({ ...reading, bytes });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { objects: 0, batches: [], unseen: [], problems: [{ message: error.message }] };
  }
}

/** What these files use. */
export async function readFiles(
  inputs: readonly ManifestInput[],
  { keys, most = MOST_USES }: Omit<Reading, "file"> = {},
): Promise<FileInventory> {
  const inventory: FileInventory = { uses: [], objects: 0, unseen: [], problems: [], skipped: [] };
  for (const input of inputs) {
    const file = input.name;
    const { objects, batches, problems, unseen } = await manifestOf(input, {
      file,
      mayBeOther: input.mayBeOther,
      keys,
      most: most - inventory.uses.length,
    });
    inventory.objects += objects;
    inventory.unseen = union(inventory.unseen, unseen);
    inventory.problems.push(...problems.map((problem) => ({ file, ...problem })));
    for (const batch of batches) {
      const uses: Use[] = JSON.parse(batch);
      inventory.uses.push(...uses.map((use) => Object.assign(use, { file })));
      await setImmediate();
    }
    if (objects > 0 || problems.length > 0) continue;
    if (input.mayBeOther) inventory.skipped.push(file);
    else inventory.problems.push({ file, message: NO_OBJECTS });
  }
  if (inventory.objects === 0 && inventory.problems.length === 0)
    inventory.problems.push({ message: NO_OBJECTS });
  return inventory;
}
