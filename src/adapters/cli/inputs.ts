import { createReadStream, type Dirent } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { unique } from "../../base/collections.js";
import { InputError, messageOf } from "../../base/errors.js";
import { bytesUpTo, LARGEST_MANIFEST_BYTES } from "../../base/limits.js";
import { type ManifestInput, TOO_LARGE } from "../../inventory/files.js";

const MANIFEST_NAME = /\.(?:ya?ml|json)$/i;
/** Env files, units and configs, which often have no extension. */
const CONFIG_NAME = /^\.?[^.]*$|\.(?:conf|service|manifest|rules)$|\.env(?:\.|$)/i;
const LARGEST_CONFIG_BYTES = 2 ** 20;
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

/** A file that is only counted. */
const skipped = (name: string): ManifestInput => ({
  name,
  mayBeOther: true,
  read: async () => new Uint8Array(),
});

async function inputsOf(entry: Dirent, path: string): Promise<ManifestInput[]> {
  if (entry.isDirectory()) return NOT_SEARCHED.has(entry.name) ? [] : inputsIn(path, true);
  if (MANIFEST_NAME.test(entry.name)) return inputsIn(path, true);
  const found = CONFIG_NAME.test(entry.name) ? await stat(path).catch(() => undefined) : undefined;
  return found?.isFile() && found.size <= LARGEST_CONFIG_BYTES ? inputsIn(path, true) : [skipped(path)];
}

async function inputsIn(path: string, inFolder = false): Promise<ManifestInput[]> {
  if (path === "-") return [{ name: "stdin", read: () => bytesOf(process.stdin) }];
  try {
    if (!(await stat(path)).isDirectory())
      return [{ name: path, mayBeOther: inFolder, read: () => bytesOf(createReadStream(path)) }];
    const entries = (await readdir(path, { withFileTypes: true })).sort((a, b) => (a.name < b.name ? -1 : 1));
    const inputs = (
      await Promise.all(entries.map((entry) => inputsOf(entry, join(path, entry.name))))
    ).flat();
    const empty = new InputError("This folder holds no .yaml, .yml or .json file. Check the path.");
    return inputs.length > 0 || inFolder ? inputs : [{ name: path, read: () => Promise.reject(empty) }];
  } catch (error) {
    return [{ name: path, read: () => Promise.reject(unreadable(error)) }];
  }
}

/** Files, the manifests in folders, and `-` for standard input. */
export async function inputsAt(paths: readonly string[]): Promise<ManifestInput[]> {
  return (await Promise.all(unique(paths).map((path) => inputsIn(path))))
    .flat()
    .map((input) => ({ ...input, isLocal: true }));
}
