import { readdirSync } from "node:fs";
import { join } from "node:path";
import {
  type Exclusion,
  IGNORE_FILES,
  type IgnoreRules,
  isIgnored,
  rulesAbove,
  rulesIn,
} from "./ignore-rules.js";

const NOT_SEARCHED = new Set([".git", "node_modules"]);

export interface Listing {
  /** In the order of their names. A link counts as a file. */
  files: string[];
  /** Files and whole folders that a pattern or an ignore file leaves out. */
  excluded: string[];
  unreadable: { path: string; error: unknown }[];
}

export function listFolder(root: string, isExcluded: Exclusion): Listing {
  const listing: Listing = { files: [], excluded: [], unreadable: [] };

  function search(folder: string, outer: readonly IgnoreRules[]): void {
    try {
      const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
      const rules = entries.some(({ name }) => IGNORE_FILES.includes(name))
        ? [...outer, ...rulesIn(folder)]
        : outer;
      for (const entry of entries) {
        if (NOT_SEARCHED.has(entry.name)) continue;
        const path = join(folder, entry.name);
        const isFolder = entry.isDirectory();
        if (isExcluded(path, isFolder) || isIgnored(rules, path, isFolder)) listing.excluded.push(path);
        else if (isFolder) search(path, rules);
        else listing.files.push(path);
      }
    } catch (error) {
      listing.unreadable.push({ path: folder, error });
    }
  }

  search(root, rulesAbove(root));
  return listing;
}
