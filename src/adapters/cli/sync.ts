import { compareVersions } from "../../model/versions.js";
import { printable } from "../../reply/printable.js";
import { counted } from "../../reply/reply.js";
import { syncParts, withParts } from "../../server/parts.js";
import type { Settings } from "../../server/settings.js";
import { printProblems, withProgressBar } from "./progress.js";

const MOST_NAMED = 6;

export async function runSync(settings: Settings): Promise<void> {
  const reports =
    (await withParts(settings, (parts) =>
      withProgressBar((onProgress) => syncParts(parts, { scope: "forced", onProgress })),
    )) ?? [];
  for (const { project, checked, addedReleases } of reports) {
    const added = addedReleases.sort((a, b) => compareVersions(b, a));
    const named = added.length > MOST_NAMED ? `, ${added.at(-1)} to ${added[0]}` : `: ${added.join(", ")}`;
    const news = added.length === 0 ? "no new releases" : `${counted(added.length, "new release")}${named}`;
    console.log(printable(`${project}: ${counted(checked, "document")} checked, ${news}`));
  }
  if (printProblems(reports)) process.exitCode = 1;
}
