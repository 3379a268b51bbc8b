import { subjectKey } from "../model/subject.js";
import type { Use } from "../model/use.js";
import { readEmbedded, readNested } from "./embedded.js";
import { Node } from "./node.js";
import { FILE_READERS, OBJECT_READERS } from "./readers/index.js";
import { type RawUse, Resource } from "./resource.js";

const FOR_OBJECTS = [...OBJECT_READERS, readEmbedded, readNested];
const FOR_FILES = [...FILE_READERS, readNested];

export function rawUsesIn(resource: Resource): RawUse[] {
  const readers = resource.kind ? FOR_OBJECTS : FOR_FILES;
  const found: RawUse[] = [];
  for (const read of readers) for (const use of read(resource)) found.push(use);
  return found;
}

/** The first of those that say the same. */
export function distinct(uses: RawUse[]): RawUse[] {
  if (uses.length < 2) return uses;
  const seen = new Set<string>();
  return uses.filter(({ subject, value, evidence }) => {
    const key = `${subjectKey(subject)} ${value} ${evidence}`;
    return !seen.has(key) && seen.add(key);
  });
}

/** What one parsed object uses. Its own `apiVersion` is the one use of type `api`. */
export function usesOf(parsed: object): Use[] {
  const resource = new Resource(new Node(parsed));
  const { object } = resource;
  return distinct(rawUsesIn(resource)).map(({ at: _, ...use }) => ({ ...use, object }));
}
