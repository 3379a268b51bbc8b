import { createReadStream, readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import type { Readable } from "node:stream";
import { CORE_SCHEMA, load } from "js-yaml";
import { decodeText } from "../../base/decode.js";
import { InputError, messageOf } from "../../base/errors.js";
import { bytesUpTo, LARGEST_MANIFEST_BYTES } from "../../base/limits.js";
import { type ManifestInput, TOO_LARGE } from "../files.js";
import { Node } from "../node.js";
import { MANIFEST_NAME } from "../sniff.js";

/** Env files, units and configs, which often have no extension. */
const CONFIG_NAME = /^\.?[^.]*$|\.(?:conf|service|manifest|rules)$|\.env(?:\.|$)/i;
const TEMPLATE_NAME = /\.(?:j2|jinja2?|(?:go)?tmpl|(?:tf)?tpl|erb|(?:j|lib)sonnet|cue)$/i;
const LARGEST_CONFIG_BYTES = 2 ** 20;

const cannotRead = (error: unknown) =>
  `This cannot be read (${messageOf(error)}). Check the path and its permissions.`;

/** An input that is only a problem. */
export const refusedInput = (name: string, message: string): ManifestInput => ({
  name,
  read: () => Promise.reject(new InputError(message)),
});

export const unreadableInput = (name: string, error: unknown) => refusedInput(name, cannotRead(error));

function localInput(name: string, read: () => Promise<Uint8Array | undefined>): ManifestInput {
  return {
    name,
    isLocal: true,
    async read() {
      const bytes = await read().catch((error) => Promise.reject(new InputError(cannotRead(error))));
      if (!bytes) throw new InputError(TOO_LARGE);
      return bytes;
    },
  };
}

export const streamInput = (name: string, open: () => Readable) =>
  localInput(name, () => bytesUpTo(open(), LARGEST_MANIFEST_BYTES));

/** A named path may also be a pipe, as in `<(helm template .)`. */
export const fileInput = (path: string) =>
  localInput(path, async () => {
    const stats = statSync(path);
    if (!stats.isFile()) return bytesUpTo(createReadStream(path), LARGEST_MANIFEST_BYTES);
    return stats.size <= LARGEST_MANIFEST_BYTES ? readFileSync(path) : undefined;
  });

/** Whether a file in a folder is worth opening. A link to nowhere is, if a manifest seems to be missing. */
export function mayBeInput(path: string): boolean {
  const isManifest = MANIFEST_NAME.test(path);
  if (TEMPLATE_NAME.test(path) || (!isManifest && !CONFIG_NAME.test(basename(path)))) return false;
  try {
    const stats = statSync(path);
    return stats.isFile() && (isManifest || stats.size <= LARGEST_CONFIG_BYTES);
  } catch {
    return isManifest;
  }
}

/** Kubernetes input for a tool that `--render` does not run, such as Ansible or Jsonnet. */
export const isOtherTemplate = (path: string) =>
  TEMPLATE_NAME.test(path) && !path.includes(".md.") && /apiVersion|KUBELET/.test(textAt(path));

/** Empty where the file cannot be read, which is reported when it is read as an input. */
export function textAt(path: string): string {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LARGEST_MANIFEST_BYTES ? decodeText(readFileSync(path)) : "";
  } catch {
    return "";
  }
}

/** A chart's or a kustomization's own file. One that does not parse is empty, and is its tool's to refuse. */
export function settingsAt(path: string): Node {
  try {
    return new Node(load(textAt(path), { schema: CORE_SCHEMA, json: true }));
  } catch {
    return new Node(undefined);
  }
}
