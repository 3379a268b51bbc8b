import type { CveRecord } from "./cves.js";
import type { Event } from "./event.js";
import type { Facts } from "./facts.js";
import type { Change, Note, Project, Release } from "./note.js";
import { minorOf, ownVersions } from "./versions.js";

/** A release, or a CVE, that is to be posted to channels. */
export interface News {
  /** Rises in the order of discovery, across projects. */
  id: number;
  /** A version or a CVE id. */
  subject: string;
  type: "release" | "cve";
  foundAt: number;
}

/** All that is known of one project at one moment. It never changes, so what is derived from it can be cached. */
export interface Catalog {
  project: Project;
  /** Only in the shipped catalog, which has no notes: the day on which its sources were taken. */
  shippedAsOf?: string;
  /** Only there too, in place of the gates' reference pages: the later name of each gate that was renamed. */
  renamedGates?: Record<string, string>;
  /** Rises whenever a sync stores something for this project. */
  revision: number;
  /** By version, newest first, and the parts of a monorepo after the project itself. */
  releases: ReadonlyMap<string, Release>;
  /** Newest release first, with the labels of upstream's JSON and of the same PR's other notes joined in. */
  notes: readonly Note[];
  changes: readonly Change[];
  /** Where sources differ, only the winner's. Each subject's are oldest first. */
  events: readonly Event[];
  cves: readonly CveRecord[];
  /** A list is absent until its document has been read. */
  facts: Partial<Facts>;
  news: readonly News[];
}

/** Computes a value once for each catalog. */
export function perCatalog<T>(derive: (catalog: Catalog) => T): (catalog: Catalog) => T {
  const derived = new WeakMap<Catalog, T>();
  return (catalog) => {
    if (!derived.has(catalog)) derived.set(catalog, derive(catalog));
    return derived.get(catalog) as T;
  };
}

/** The minors that have any release, newest first. */
export const minorsOf = perCatalog(
  ({ releases }): ReadonlySet<string> => new Set(ownVersions(releases.keys()).map(minorOf)),
);
