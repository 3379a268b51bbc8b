import { union } from "../../base/collections.js";
import { compileForShortRun } from "../../base/compiler.js";
import { newestFirst, ownVersions } from "../../model/versions.js";
import { printable } from "../../reply/printable.js";
import { counted } from "../../reply/reply.js";
import { syncParts, withParts } from "../../server/parts.js";
import type { Settings } from "../../server/settings.js";
import { storedReleases } from "../../store/releases.js";
import { printProblems, withProgressBar } from "./progress.js";
import { understood } from "./understood.js";

const MOST_NAMED = 6;

export function runSync(settings: Settings): Promise<void> {
  compileForShortRun();
  return withParts(settings, async (parts) => {
    const reports =
      (await withProgressBar((onProgress) => syncParts(parts, { scope: "forced", onProgress }))) ?? [];
    for (const { project, checked, addedReleases } of reports) {
      const added = ownVersions(addedReleases).sort(newestFirst);
      const named =
        addedReleases.length > MOST_NAMED
          ? `, ${added.at(-1)} to ${added[0]}`
          : `: ${union(added, addedReleases).join(", ")}`;
      const news =
        added.length === 0 ? "no new releases" : `${counted(addedReleases.length, "new release")}${named}`;
      console.log(printable(`${project}: ${counted(checked, "document")} checked, ${news}`));
      if (parts.sources.some((source) => source.project.name === project && source.isFreeForm))
        console.log(printable(`  ${understood(await storedReleases(parts.store.db, project))}`));
    }
    if (printProblems(reports)) process.exitCode = 1;
  });
}
