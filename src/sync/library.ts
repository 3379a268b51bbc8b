import type { Project } from "../model/note.js";
import type { Shelf } from "../search/search-index.js";
import type { Db } from "../store/schema.js";
import { loadCatalog, publishedRevision } from "./publish.js";

/** Gives the newest published notes of each project that has any, whichever process synced them. */
export function libraryOf(db: Db, projects: readonly Project[]): () => Promise<Shelf[]> {
  const loaded = new Map<string, { revision: number; shelf: Promise<Shelf | undefined> }>();

  async function shelfOf(project: Project): Promise<Shelf | undefined> {
    const revision = await publishedRevision(db, project.name);
    if (revision !== undefined && revision > (loaded.get(project.name)?.revision ?? 0)) {
      const shelf = loadCatalog(db, project).then((catalog) => catalog && { catalog });
      loaded.set(project.name, { revision, shelf });
      shelf.catch(() => loaded.delete(project.name));
    }
    return loaded.get(project.name)?.shelf;
  }

  return async () =>
    (await Promise.all(projects.map(shelfOf))).flatMap((shelf) =>
      shelf?.catalog.releases.size ? shelf : [],
    );
}
