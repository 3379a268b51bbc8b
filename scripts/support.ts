import { join } from "node:path";
import { sourcesFrom } from "../src/projects/index.js";
import type { Source } from "../src/projects/source.js";
import { openStore } from "../src/store/store.js";
import { catalogCache } from "../src/sync/catalog-cache.js";
import { createFetcher } from "../src/sync/fetcher/index.js";
import { sync } from "../src/sync/sync.js";

/** The folder of real upstream files and labelled questions that measurements run on. */
export function corpusFolder(): string {
  const folder = process.env.SIGWATCH_CORPUS;
  if (folder) return folder;
  console.error("Set SIGWATCH_CORPUS to the corpus folder; docs/measurements.md describes it.");
  process.exit(2);
}

function usualMirror(): string {
  const { SIGWATCH_CORPUS, SIGWATCH_MIRROR } = process.env;
  return !SIGWATCH_CORPUS && SIGWATCH_MIRROR ? SIGWATCH_MIRROR : join(corpusFolder(), "upstream");
}

/** Syncs, by default from `SIGWATCH_CORPUS` or else from `SIGWATCH_MIRROR`, and loads the result. */
export async function openCatalogs(
  databaseUrl: string,
  setting: string | Source[] = "kubernetes",
  mirror = usualMirror(),
) {
  const store = await openStore(databaseUrl);
  const sources = typeof setting === "string" ? sourcesFrom(setting, {}) : setting;
  await sync(store, sources, { fetcher: createFetcher({ mirror }), clock: Date.now, scope: "forced" });
  const catalogs = await catalogCache(
    store.db,
    sources.map(({ project }) => project),
  )();
  await store.close();
  return catalogs;
}
