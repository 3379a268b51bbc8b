import { existsSync, statSync } from "node:fs";
import { basename, dirname, normalize } from "node:path";
import { unique } from "../../base/collections.js";
import type { Capabilities } from "./helm.js";
import { fileInput, streamInput, unreadableInput } from "./local-files.js";
import { addSummaries, type LocalInputs, NO_FOLDERS } from "./summary.js";

export interface PathOptions {
  /** In .gitignore's syntax. */
  exclude?: readonly string[];
  /** Renders charts and kustomizations for such a cluster. */
  render?: Capabilities;
}

/** To render one of these is to render its folder. */
const TOOL_FILE = /^(?:Chart\.yaml|kustomization\.ya?ml)$/;

async function readPath(path: string, { exclude = [], render }: PathOptions): Promise<LocalInputs> {
  const only = (input: LocalInputs["inputs"][number]) => ({ inputs: [input], summary: NO_FOLDERS });
  if (path === "-") return only(streamInput("stdin", () => process.stdin));
  if (render && TOOL_FILE.test(basename(path)) && existsSync(path))
    return readPath(dirname(path), { exclude, render });
  let isFolder: boolean;
  try {
    isFolder = statSync(path).isDirectory();
  } catch (error) {
    return only(unreadableInput(path, error));
  }
  // A check of one file is mostly the program's start, so it loads no code for folders.
  if (!isFolder && exclude.length === 0) return only(fileInput(path));
  const isExcluded = (await import("./ignore-rules.js")).exclusionOf(exclude, path);
  if (isExcluded(path, isFolder)) return { inputs: [], summary: { ...NO_FOLDERS, excluded: [path] } };
  return isFolder
    ? (await import("./folder.js")).readFolder(path, isExcluded, render)
    : only(fileInput(path));
}

/** Files, what folders hold, and `-` for standard input. A file that two paths reach is read once. */
export async function readPaths(paths: readonly string[], options: PathOptions = {}): Promise<LocalInputs> {
  const parts: LocalInputs[] = [];
  for (const path of unique(paths)) parts.push(await readPath(path, options));
  const seen = new Set<string>();
  return {
    inputs: parts
      .flatMap(({ inputs }) => inputs)
      .filter(
        ({ name, isRendered }) => isRendered || (!seen.has(normalize(name)) && seen.add(normalize(name))),
      ),
    summary: parts.map(({ summary }) => summary).reduce(addSummaries, NO_FOLDERS),
  };
}
