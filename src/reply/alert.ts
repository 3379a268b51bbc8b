import type { Catalog } from "../notes/catalog.js";
import type { Cluster } from "../notes/cluster.js";
import type { Change } from "../notes/model.js";
import { type Block, rich } from "./reply.js";

export function alertEntries(_catalog: Catalog, change: Change, _clusters: readonly Cluster[]): Block[] {
  return [{ type: "entry", text: rich(change.text), details: rich(change.versions.join(", ")) }];
}

export function cveEntries(catalog: Catalog, id: string, _clusters: readonly Cluster[]): Block[] {
  const advisory = catalog.facts.advisories?.find((candidate) => candidate.id === id);
  return [{ type: "entry", text: rich(id), details: rich(advisory?.title) }];
}
