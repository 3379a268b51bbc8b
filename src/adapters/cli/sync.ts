import { union } from "../../base/collections.js";
import { compileForShortRun } from "../../base/compiler.js";
import { newestFirst, ownVersions } from "../../model/versions.js";
import { printable } from "../../reply/printable.js";
import { counted } from "../../reply/reply.js";
import { syncSources, withRuntime } from "../../server/runtime.js";
import type { Settings } from "../../server/settings.js";
import { storedReleases } from "../../store/releases.js";
import { printProblems, withProgressBar } from "./progress.js";
import { understood } from "./understood.js";

const MOST_NAMED = 6;

export function runSync(settings: Settings): Promise<void> {
  compileForShortRun();
  return withRuntime(settings, async (runtime) => {
    const reports =
      (await withProgressBar((onProgress) => syncSources(runtime, { scope: "forced", onProgress }))) ?? [];
    for (const { project, checked, addedReleases } of reports) {
      const added = ownVersions(addedReleases).sort(newestFirst);
      const named =
        addedReleases.length > MOST_NAMED
          ? `, ${added.at(-1)} to ${added[0]}`
          : `: ${union(added, addedReleases).join(", ")}`;
      const news =
        added.length === 0 ? "no new releases" : `${counted(addedReleases.length, "new release")}${named}`;
      console.log(printable(`${project}: ${counted(checked, "document")} checked, ${news}`));
      if (runtime.sources.some((source) => source.project.name === project && source.isFreeForm))
        console.log(printable(`  ${understood(await storedReleases(runtime.store.db, project))}`));
    }
    if (printProblems(reports)) process.exitCode = 1;
  });
}
