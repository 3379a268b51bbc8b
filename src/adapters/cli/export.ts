import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { Catalog } from "../../model/catalog.js";
import { notesIn } from "../../model/mentions.js";
import { isMinor, minorOf } from "../../model/versions.js";
import { configuredProject, NOTHING_STORED, storedCatalog, withRuntime } from "../../server/runtime.js";
import type { Settings } from "../../server/settings.js";

export async function runExport(
  settings: Settings,
  options: { project?: string; release?: string },
): Promise<void> {
  const catalogs = await withRuntime(settings, async (runtime) => {
    const found: Catalog[] = [];
    for (const project of options.project
      ? [configuredProject(runtime, options.project)]
      : runtime.projects) {
      const catalog = await storedCatalog(runtime, project);
      if (catalog) found.push(catalog);
    }
    return found;
  });
  // Nothing stored is an empty export, which a script can tell from a failure.
  if (catalogs.length === 0) return console.error(NOTHING_STORED);

  const wanted = options.release?.trim().replace(/^v/i, "").toLowerCase();
  const fits = (version: string) =>
    !wanted || version.toLowerCase() === wanted || (isMinor(wanted) && minorOf(version) === wanted);
  const releases = catalogs.flatMap((catalog) =>
    [...catalog.releases.keys()].filter(fits).map((version) => ({ catalog, version })),
  );
  if (wanted && releases.length === 0)
    console.error(`No release ${wanted} is stored. Name a release, such as 1.33.0, or a minor.`);

  function* lines() {
    for (const release of releases) {
      yield notesIn(release.catalog, [release.version])
        .map(
          ({ project, version, text, prs, sigs, kinds, actionRequired, alerts, authors, keps }) =>
            `${JSON.stringify({ project, version, text, prs, sigs, kinds, actionRequired, alerts, authors, keps })}\n`,
        )
        .join("");
    }
  }
  await pipeline(Readable.from(lines()), process.stdout, { end: false });
}
