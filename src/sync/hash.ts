import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export function hashOf(...parts: (string | Buffer)[]): string {
  const hash = createHash("sha1");
  for (const part of parts) hash.update(part).update("\0");
  return hash.digest("base64url");
}

function filesIn(folder: string, recursive: boolean): string[] {
  return readdirSync(fileURLToPath(new URL(folder, import.meta.url)), { recursive, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}

const deriving = ["../derive", "../projects", "../model", "../question", "../search", "../sync"];

/**
 * Names the code that derives notes and indexes from documents. What another build derived is derived again,
 * so a better reader or glossary takes effect on upgrade without anyone having to raise a version number.
 */
export const BUILD = hashOf(
  ...[...deriving.flatMap((folder) => filesIn(folder, true)), ...filesIn("../../assets", false)].map((file) =>
    readFileSync(file),
  ),
);
