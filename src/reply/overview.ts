import type { Catalog } from "../notes/catalog.js";
import { type Block, paragraph } from "./reply.js";

export function overview(catalog: Catalog, _now: number): Block[] {
  return [paragraph(`Newest releases: ${[...catalog.releases.keys()].slice(0, 3).join(", ")}`)];
}
