import { existsSync } from "node:fs";
import { messageOf } from "../base/errors.js";
import type { Catalog } from "../model/catalog.js";
import { clusterProject } from "../model/cluster.js";
import { compareMinors, newestMinor } from "../model/minors.js";
import { shippedCatalog } from "../projects/shipped.js";
import { sqlitePath } from "../store/url.js";
import type { Settings } from "./settings.js";

/** The database's code is loaded only where there is one, since that takes longer than a whole check. */
async function syncedCatalog(settings: Settings): Promise<Catalog | undefined> {
  const path = sqlitePath(settings.databaseUrl);
  if (path && !existsSync(path)) return undefined;
  if (!(await (await import("../store/existing.js")).hasSynced(settings.databaseUrl))) return undefined;
  const { storedCatalog, withRuntime } = await import("./runtime.js");
  return withRuntime(settings, async (runtime) => {
    const project = clusterProject(runtime.projects);
    return project && storedCatalog(runtime, project);
  });
}

/** The catalog that clusters are judged by: the database's, unless the shipped one is newer. It creates no database. */
export async function newestCatalog(settings: Settings, warn: (message: string) => void): Promise<Catalog> {
  const synced = await syncedCatalog(settings).catch((error) =>
    warn(`Using the shipped facts, because the database in DATABASE_URL cannot be read: ${messageOf(error)}`),
  );
  return syncedOrShipped(synced ?? undefined);
}

export function syncedOrShipped(synced: Catalog | undefined): Catalog {
  const shipped = shippedCatalog();
  return synced && compareMinors(newestMinor(synced) ?? "0.0", newestMinor(shipped) ?? "0.0") >= 0
    ? synced
    : shipped;
}
