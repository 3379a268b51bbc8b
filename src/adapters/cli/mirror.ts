import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { groupBy } from "../../base/collections.js";
import { InputError, messageOf } from "../../base/errors.js";
import { counted } from "../../reply/reply.js";
import { configuredSources } from "../../server/runtime.js";
import type { Settings } from "../../server/settings.js";
import { crawl } from "../../sync/crawl.js";
import { createFetcher, mirrorPath } from "../../sync/fetcher/index.js";
import { printProblems, withProgressBar } from "./progress.js";

export async function runMirror(settings: Settings, folder: string): Promise<void> {
  const fetcher = createFetcher({ mirror: settings.mirror });
  const reports = [];
  for (const source of configuredSources(settings)) {
    const { bodies, problems } = await withProgressBar((onProgress) =>
      crawl(source, fetcher, { onProgress }),
    );
    const remote = [...bodies].filter(([url]) => !url.startsWith("file:"));
    for (const [path, pages] of groupBy(remote, ([url]) => mirrorPath(folder, url)))
      await save(
        path,
        pages.map(([, body]) => body),
      );
    const local = remote.length < bodies.size ? "; its local file must be copied by hand" : "";
    console.log(`${source.project.name}: ${counted(remote.length, "document")} written to ${folder}${local}`);
    reports.push({ project: source.project.name, problems });
  }
  await fetcher.close();
  if (printProblems(reports)) process.exitCode = 1;
}

/** A folder has no queries, so the pages of a list become one list. A bot reading the folder never sees half a file. */
async function save(path: string, pages: string[]): Promise<void> {
  const body = pages.length > 1 ? JSON.stringify(pages.flatMap((page) => JSON.parse(page))) : pages.join("");
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(`${path}.part`, body);
    await rename(`${path}.part`, path);
  } catch (error) {
    throw new InputError(
      `Cannot write the mirror: ${messageOf(error)}. Name a folder that you may write to.`,
    );
  }
}
