import type { Catalog } from "../notes/catalog.js";
import type { Change } from "../notes/model.js";
import type { Block } from "../reply/reply.js";

export interface Story {
  summary: string;
  blocks: Block[];
  changes: Change[];
}

export function storyFor(_catalog: Catalog, _question: string, _now: number): Story | undefined {
  return undefined;
}
