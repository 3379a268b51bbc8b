import type { Catalog } from "../model/catalog.js";
import type { Project } from "../model/note.js";
import type { Db } from "../store/schema.js";
import { loadCatalog, publishedRevision } from "./publish.js";

/** Gives the newest published notes of each project that has any, whichever process synced them. */
export function catalogCache(db: Db, projects: readonly Project[]): () => Promise<Catalog[]> {
  const loaded = new Map<string, { revision: number; catalog: Promise<Catalog | undefined> }>();

  async function newestOf(project: Project): Promise<Catalog | undefined> {
    const revision = await publishedRevision(db, project.name);
    if (revision !== undefined && revision > (loaded.get(project.name)?.revision ?? 0)) {
      const catalog = loadCatalog(db, project);
      loaded.set(project.name, { revision, catalog });
      catalog.catch(() => loaded.delete(project.name));
    }
    return loaded.get(project.name)?.catalog;
  }

  return async () =>
    (await Promise.all(projects.map(newestOf))).flatMap((catalog) => (catalog?.releases.size ? catalog : []));
}
