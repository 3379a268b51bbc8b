import { groupBy } from "../base/collections.js";
import { type Catalog, perCatalog } from "./catalog.js";
import type { Event } from "./event.js";
import { type Subject, subjectKey } from "./subject.js";

const bySubject = perCatalog(({ events }) => groupBy(events, ({ subject }) => subjectKey(subject)));

/** One subject's events, oldest first. */
export function eventsOf(catalog: Catalog, subject: Subject): readonly Event[] {
  return bySubject(catalog).get(subjectKey(subject)) ?? [];
}
