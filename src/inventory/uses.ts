import { subjectKey } from "../model/subject.js";
import type { Use } from "../model/use.js";
import { readEmbedded, readNested } from "./embedded.js";
import { Node } from "./node.js";
import { FILE_READERS, OBJECT_READERS } from "./readers/index.js";
import { Resource, type Sighting } from "./resource.js";

const FOR_OBJECTS = [...OBJECT_READERS, readEmbedded, readNested];
const FOR_FILES = [...FILE_READERS, readNested];

export function sightingsIn(resource: Resource): Sighting[] {
  const readers = resource.kind ? FOR_OBJECTS : FOR_FILES;
  const found: Sighting[] = [];
  for (const read of readers) for (const sighting of read(resource)) found.push(sighting);
  return found;
}

/** The first of those that say the same. */
export function distinct(sightings: Sighting[]): Sighting[] {
  if (sightings.length < 2) return sightings;
  const seen = new Set<string>();
  return sightings.filter(({ subject, value, evidence }) => {
    const key = `${subjectKey(subject)} ${value} ${evidence}`;
    return !seen.has(key) && seen.add(key);
  });
}

/** What one parsed object uses. Its own `apiVersion` is the one use of type `api`. */
export function usesOf(parsed: object): Use[] {
  const resource = new Resource(new Node(parsed));
  const { object } = resource;
  return distinct(sightingsIn(resource)).map(({ at: _, ...use }) => ({ ...use, object }));
}
