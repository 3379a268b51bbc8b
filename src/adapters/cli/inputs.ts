import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { unique } from "../../base/collections.js";
import { InputError, messageOf } from "../../base/errors.js";
import { bytesUpTo, LARGEST_MANIFEST_BYTES } from "../../base/limits.js";
import { type ManifestInput, TOO_LARGE } from "../../inventory/files.js";
import { isUnitFile } from "../../inventory/unit-file.js";

const MANIFEST_NAME = /\.(?:ya?ml|json)$/i;
const UNIT_NAME = /\.(?:env|conf|service)$/i;
const NOT_SEARCHED = new Set([".git", "node_modules"]);

const unreadable = (error: unknown) =>
  new InputError(`This cannot be read (${messageOf(error)}). Check the path and its permissions.`);

async function bytesOf(stream: Readable): Promise<Uint8Array> {
  const bytes = await bytesUpTo(stream, LARGEST_MANIFEST_BYTES).catch((error) =>
    Promise.reject(unreadable(error)),
  );
  if (!bytes) throw new InputError(TOO_LARGE);
  return bytes;
}

/** Most such files in a folder are other programs', in formats of their own, so they are passed over in silence. */
async function isKubernetesUnit(path: string): Promise<boolean> {
  const text = await bytesOf(createReadStream(path)).then(
    (bytes) => new TextDecoder().decode(bytes),
    () => "",
  );
  return isUnitFile(text) && /kube/i.test(text);
}

async function inputsIn(path: string, inFolder = false): Promise<ManifestInput[]> {
  if (path === "-") return [{ name: "stdin", read: () => bytesOf(process.stdin) }];
  try {
    if (!(await stat(path)).isDirectory()) {
      if (inFolder && UNIT_NAME.test(path) && !(await isKubernetesUnit(path))) return [];
      return [{ name: path, mayBeOther: inFolder, read: () => bytesOf(createReadStream(path)) }];
    }
    const entries = (await readdir(path, { withFileTypes: true }))
      .filter((entry) =>
        entry.isDirectory()
          ? !NOT_SEARCHED.has(entry.name)
          : MANIFEST_NAME.test(entry.name) || (entry.isFile() && UNIT_NAME.test(entry.name)),
      )
      .map((entry) => join(path, entry.name))
      .sort();
    const inputs = (await Promise.all(entries.map((entry) => inputsIn(entry, true)))).flat();
    const empty = new InputError("This folder holds no .yaml, .yml or .json file. Check the path.");
    return inputs.length > 0 || inFolder ? inputs : [{ name: path, read: () => Promise.reject(empty) }];
  } catch (error) {
    return [{ name: path, read: () => Promise.reject(unreadable(error)) }];
  }
}

/** Files, the manifests in folders, and `-` for standard input. */
export async function inputsAt(paths: readonly string[]): Promise<ManifestInput[]> {
  return (await Promise.all(unique(paths).map((path) => inputsIn(path)))).flat();
}
