import { InputError } from "../base/errors.js";
import type { Catalog } from "../model/catalog.js";
import type { Project } from "../model/note.js";
import { sourcesFrom } from "../projects/index.js";
import type { Source } from "../projects/source.js";
import { projectNamed } from "../question/project.js";
import { openStore, type Store } from "../store/store.js";
import { createFetcher } from "../sync/fetcher/index.js";
import { loadCatalog } from "../sync/publish.js";
import type { ProjectReport } from "../sync/report.js";
import { ensurePublished, sync } from "../sync/sync.js";
import type { SyncOptions } from "../sync/sync-project.js";
import type { Settings } from "./settings.js";

export interface Runtime {
  settings: Settings;
  store: Store;
  sources: Source[];
  projects: Project[];
}

export function configuredSources({ sources, githubToken }: Settings): Source[] {
  return sourcesFrom(sources, { githubToken });
}

export async function withRuntime<T>(settings: Settings, work: (runtime: Runtime) => Promise<T>): Promise<T> {
  const sources = configuredSources(settings);
  const store = await openStore(settings.databaseUrl);
  try {
    return await work({ settings, store, sources, projects: sources.map(({ project }) => project) });
  } finally {
    await store.close();
  }
}

export type SyncRequest = Pick<SyncOptions, "scope" | "onProgress"> & { skipIfBusy?: boolean };

/** A mirror has no rate limit, so every document of it is checked each time. */
export const scheduledScope = ({ mirror }: Settings): SyncRequest["scope"] => (mirror ? "all" : "due");

export async function syncSources(
  { settings, store, sources }: Runtime,
  request: SyncRequest,
): Promise<ProjectReport[] | undefined> {
  const fetcher = createFetcher({ mirror: settings.mirror });
  try {
    return await sync(store, sources, { ...request, fetcher, clock: Date.now });
  } finally {
    await fetcher.close();
  }
}

export function configuredProject(runtime: Runtime, name: string): Project {
  return projectNamed(runtime.projects, name) ?? refuseUnconfigured(runtime, name);
}

function refuseUnconfigured({ projects }: Runtime, name: string): never {
  throw new InputError(
    `"${name}" is not in SIGWATCH_SOURCES, which has ${projects.map(({ name }) => name).join(", ")}.`,
  );
}

export const NOTHING_STORED = "No release notes are stored yet. Run `sigwatch sync` first.";

export async function storedCatalog(
  { store, sources }: Runtime,
  project: Project,
): Promise<Catalog | undefined> {
  await ensurePublished(store, sources.find((source) => source.project === project) as Source);
  return loadCatalog(store.db, project);
}

/** One project's catalog, by default the first one's. */
export function openCatalog(settings: Settings, name?: string): Promise<Catalog> {
  return withRuntime(settings, async (runtime) => {
    const project = name ? configuredProject(runtime, name) : (runtime.projects[0] as Project);
    const catalog = await storedCatalog(runtime, project);
    if (!catalog) throw new InputError(NOTHING_STORED);
    return catalog;
  });
}
