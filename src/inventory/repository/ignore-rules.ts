import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { decodeText } from "../../base/decode.js";

/** The later one can take back what the earlier ignores. */
export const IGNORE_FILES = [".gitignore", ".sigwatchignore"];

/** Patterns in .gitignore's syntax, and the folder that they are relative to. */
export interface IgnoreRules {
  folder: string;
  patterns: Ignore;
}

const patternsOf = (lines: readonly string[]) => ignore({ ignorecase: false }).add(lines);

/** Undefined for a path that is not inside the folder. */
export function pathInside(folder: string, path: string): string | undefined {
  const inside = relative(folder, path);
  return inside === "" || inside.split(sep)[0] === ".." || isAbsolute(inside) ? undefined : inside;
}

export function rulesIn(folder: string): IgnoreRules[] {
  const lines = IGNORE_FILES.map((name) => join(folder, name))
    .filter((file) => existsSync(file))
    .flatMap((file) => decodeText(readFileSync(file)).split(/\r\n?|\n/));
  return lines.length > 0 ? [{ folder, patterns: patternsOf(lines) }] : [];
}

/** `rules` are outermost first. As in Git, the innermost that matches decides. */
export function isIgnored(rules: readonly IgnoreRules[], path: string, isFolder: boolean): boolean {
  for (const { folder, patterns } of rules.toReversed()) {
    const inside = pathInside(folder, path);
    const { ignored, unignored } = inside ? patterns.test(isFolder ? `${inside}/` : inside) : {};
    if (ignored || unignored) return ignored === true;
  }
  return false;
}

/** The rules between a folder and the root of its Git repository. A folder that they ignore was named on purpose. */
export function rulesAbove(folder: string): IgnoreRules[] {
  const parents: string[] = [];
  for (let at = resolve(folder); !existsSync(join(at, ".git")); at = dirname(at)) {
    if (at === dirname(at)) return [];
    parents.unshift(dirname(at));
  }
  const rules = parents.flatMap(rulesIn);
  return isIgnored(rules, folder, true) ? [] : rules;
}

export type Exclusion = (path: string, isFolder?: boolean) => boolean;

/** `--exclude`'s patterns are relative to the working directory, and also to the path that is being checked. */
export function exclusionOf(globs: readonly string[], root: string): Exclusion {
  if (globs.length === 0) return () => false;
  // A shell completes a path with `./`, which .gitignore writes as `/`.
  const patterns = patternsOf(globs.map((glob) => glob.replace(/^(!?)\.\//, "$1/")));
  const absolute = new Set(globs.filter(isAbsolute).map((glob) => resolve(glob)));
  return (path, isFolder = false) => {
    const names = [
      pathInside(root, path),
      pathInside(".", path) ?? (path === root && !isFolder ? basename(path) : undefined),
    ];
    return (
      absolute.has(resolve(path)) ||
      names.some((name) => name && patterns.ignores(isFolder ? `${name}/` : name))
    );
  };
}
