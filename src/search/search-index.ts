import MiniSearch from "minisearch";
import type { Catalog } from "../notes/catalog.js";

export type SearchIndex = MiniSearch;

/** One project, ready to be asked. */
export interface Shelf {
  catalog: Catalog;
  index: SearchIndex;
}

const OPTIONS = { fields: ["text"] };

export function buildIndex(catalog: Catalog, _previous?: string): string {
  const index = new MiniSearch(OPTIONS);
  index.addAll(catalog.changes.map(({ text }, id) => ({ id, text })));
  return JSON.stringify(index);
}

export function loadIndex(serialized: string, _catalog: Catalog): Promise<SearchIndex> {
  return MiniSearch.loadJSONAsync(serialized, OPTIONS);
}
