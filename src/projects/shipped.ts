import { readFileSync } from "node:fs";
import type { Catalog } from "../model/catalog.js";
import type { Event } from "../model/event.js";
import type { Project, Release } from "../model/note.js";
import type { Subject } from "../model/subject.js";

/** `npm run ship-facts` writes it. */
export const SHIPPED_FILE = new URL("../../assets/catalog.json", import.meta.url);

export interface ShippedFacts {
  project: Project;
  /** The day on which the sources were taken, as `YYYY-MM-DD`. */
  date: string;
  /** Of the shipped tables that went into it, so that a test notices when it must be made again. */
  tablesHash: string;
  facts: Pick<Catalog["facts"], "supportPeriods" | "providerPeriods">;
  renamedGates: Catalog["renamedGates"];
  releases: Release[];
  /** `cites` is a position in `sources`. */
  subjects: { subject: Subject; steps: (Omit<Event, "subject" | "source"> & { cites: number })[] }[];
  sources: Event["source"][];
}

export function unpackCatalog(shipped: ShippedFacts): Catalog {
  const { project, date, facts, renamedGates, releases, subjects, sources } = shipped;
  const events: Event[] = [];
  // In place, since copying thousands of events shows in a check's time.
  subjects.forEach(({ subject, steps }) => {
    steps.forEach((step: Partial<Event> & { cites: number }) => {
      step.subject = subject;
      step.source = sources[step.cites];
      events.push(step as Event);
    });
  });
  return {
    project,
    shippedAsOf: date,
    renamedGates,
    revision: 0,
    releases: new Map(releases.map((release) => [release.version, release])),
    events,
    facts: { ...facts, dates: releases.flatMap(({ version, date }) => (date ? { version, date } : [])) },
    notes: [],
    changes: [],
    cves: [],
    news: [],
  };
}

let catalog: Catalog | undefined;

/** Kubernetes' releases, lifecycle events and support dates, with no database. It has no notes and no CVEs. */
export function shippedCatalog(): Catalog {
  catalog ??= unpackCatalog(JSON.parse(readFileSync(SHIPPED_FILE, "utf8")));
  return catalog;
}
