import { DAY } from "../base/time.js";
import type { Catalog } from "./catalog.js";
import type { Project } from "./note.js";
import type { Provider } from "./provider.js";
import type { SharedFrom } from "./share.js";
import type { Inventory } from "./use.js";

/** A cluster that a channel says it runs. */
export interface Cluster {
  name: string;
  /** A minor or a release: `1.29`, `1.29.4`. */
  version: string;
  provider?: Provider;
  /** `YYYY-MM-DD`, for a managed cluster whose vendor sets its own date. */
  endOfLife?: string;
  /** Set where another channel owns it. Its inventory then holds only the shared namespaces. */
  share?: SharedFrom;
}

/** An inventory as `sigwatch inventory` prints it. `listed` has the kinds that a scan listed to the end. */
export type InventoryExport = Inventory & { takenAt: number; listed?: string[] };

/** A cluster changes every day, so an inventory older than this cannot show that it is ready. */
export const STALE_AFTER_DAYS = 14;

export const isStale = ({ takenAt }: { takenAt: number }, now: number) =>
  now - takenAt > STALE_AFTER_DAYS * DAY;

export const CLUSTER_NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.:/@-]{0,99}$/u;

/** The project whose versions clusters have. */
export const clusterProject = (projects: readonly Project[]) =>
  projects.find(({ runsOnClusters }) => runsOnClusters);

/** The catalog that clusters are judged by. */
export const clusterCatalog = (catalogs: readonly Catalog[]) =>
  catalogs.find(({ project }) => project.runsOnClusters);
