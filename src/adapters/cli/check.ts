import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { unique } from "../../base/collections.js";
import { InputError, messageOf } from "../../base/errors.js";
import { bytesUpTo, LARGEST_MANIFEST_BYTES } from "../../base/limits.js";
import {
  type CheckResult,
  checkManifests,
  type ManifestInput,
  readTarget,
  TOO_LARGE,
} from "../../features/check/check.js";
import { checkReport } from "../../features/check/reply.js";
import type { Catalog } from "../../model/catalog.js";
import { replacementAdvice } from "../../reply/api.js";
import { plainText } from "../../reply/reply.js";
import { renderText, textOptionsFor } from "../terminal/render.js";

const EXIT_CODES = { clear: 0, removed: 1, unjudged: 2 };
const MANIFEST_NAME = /\.(?:ya?ml|json)$/i;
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

async function inputsAt(path: string, inFolder = false): Promise<ManifestInput[]> {
  if (path === "-") return [{ name: "stdin", read: () => bytesOf(process.stdin) }];
  try {
    if (!(await stat(path)).isDirectory()) {
      return [{ name: path, mayBeOther: inFolder, read: () => bytesOf(createReadStream(path)) }];
    }
    const entries = (await readdir(path, { withFileTypes: true }))
      .filter((entry) =>
        entry.isDirectory() ? !NOT_SEARCHED.has(entry.name) : MANIFEST_NAME.test(entry.name),
      )
      .map((entry) => join(path, entry.name))
      .sort();
    const inputs = (await Promise.all(entries.map((entry) => inputsAt(entry, true)))).flat();
    const empty = new InputError("This folder holds no .yaml, .yml or .json file. Check the path.");
    return inputs.length > 0 || inFolder ? inputs : [{ name: path, read: () => Promise.reject(empty) }];
  } catch (error) {
    return [{ name: path, read: () => Promise.reject(unreadable(error)) }];
  }
}

function toJson({ findings, ...result }: CheckResult) {
  return {
    ...result,
    findings: findings.map(({ api, replacement, ...finding }) => ({
      ...finding,
      deprecatedIn: api.deprecated?.version ?? null,
      removedIn: api.removed?.version ?? null,
      replacement: replacement.api?.apiVersion ?? null,
      replacementAvailable: replacement.available,
      advice: plainText(replacementAdvice(replacement)),
      source: (api.removed ?? api.deprecated)?.url,
    })),
  };
}

export async function runCheck(
  catalog: Catalog,
  paths: string[],
  options: { target: string; json?: boolean },
): Promise<void> {
  const target = readTarget(options.target);
  const inputs = await Promise.all(unique(paths).map((path) => inputsAt(path)));
  const result = await checkManifests(catalog, inputs.flat(), target);
  console.log(
    options.json
      ? JSON.stringify(toJson(result))
      : renderText(checkReport(result), textOptionsFor(process.stdout)),
  );
  process.exitCode = EXIT_CODES[result.verdict];
}
