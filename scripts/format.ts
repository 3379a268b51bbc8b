import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { sourcesFrom } from "../src/projects/index.js";
import { sampleFolder } from "../src/server/sample.js";
import { IN_MEMORY, openStore } from "../src/store/store.js";
import { createFetcher } from "../src/sync/fetcher/index.js";
import { hashOf } from "../src/sync/hash.js";
import { sync } from "../src/sync/sync.js";

export const RECORD = new URL("../test/sync/formats.json", import.meta.url);

export const recordedFingerprints = (): Record<string, string> => JSON.parse(readFileSync(RECORD, "utf8"));

/** The sample is all Kubernetes, and this is for the reader of other changelogs. */
const CHANGELOG = `# Changelog

## [1.1.0] - 2025-02-01

### Breaking

- **parser:** Removed the \`--slow\` option (#12).

### Fixed

- Sorting is stable. [#14](https://github.com/acme/widget/pull/14)
- Fixed CVE-2031-1000 in a path check.

## 1.0.0 (January 5, 2025)

- feat(cli): Deprecated \`--slow\`, which will be removed in 1.1.0.
`;

const SOURCE = fileURLToPath(new URL("../src", import.meta.url));
/** The code that reads English. Its patterns have hundreds of branches, and no sample reaches them all. */
const RULES = /^(?:derive\/|projects\/(?:\w+\/)?changelog\/|model\/(?:programs|subject)\.ts$)/;
const COMMENT = /^\s*(?:\/\/.*|\/\*\*[\s\S]*?\*\/)/gm;

/** The rules as written, without comments and line breaks. */
export function rulesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((file) => file.replaceAll("\\", "/"))
    .filter((file) => file.endsWith(".ts") && RULES.test(file))
    .sort()
    .map((file) =>
      readFileSync(join(folder, file), "utf8")
        .replace(COMMENT, "")
        .replace(/\s*\n\s*/g, ""),
    );
}

/** A hash of the rules, and of all that this build derives from the sample and from the facts that it ships. */
export async function fingerprint(): Promise<string> {
  const mirror = mkdtempSync(join(tmpdir(), "sigwatch-format-"));
  const store = await openStore(IN_MEMORY);
  try {
    cpSync(sampleFolder("mirror"), mirror, { recursive: true });
    cpSync(sampleFolder("next-release"), mirror, { recursive: true });
    mkdirSync(join(mirror, "example.com"));
    writeFileSync(join(mirror, "example.com", "widget.md"), CHANGELOG);
    const sources = sourcesFrom("kubernetes,widget=https://example.com/widget.md", {});
    await sync(store, sources, { fetcher: createFetcher({ mirror }), clock: () => 0, scope: "all" });
    const { db } = store;
    const derived = [
      rulesIn(SOURCE),
      await db.selectFrom("catalogs").select("content").orderBy("project").execute(),
      await db.selectFrom("releases").select("notes").orderBy("project").orderBy("version").execute(),
      await db.selectFrom("documents").select("facts").orderBy("url").execute(),
    ];
    return hashOf(JSON.stringify(derived));
  } finally {
    await store.close();
    rmSync(mirror, { recursive: true });
  }
}
