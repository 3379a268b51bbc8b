import type { Catalog } from "./catalog.js";
import type { Step } from "./event.js";
import type { Subject } from "./subject.js";
import { eventsOf, isTakenAt } from "./timeline.js";
import { FAR_FUTURE } from "./versions.js";

export interface Replacement {
  name?: string;
  /** The versions in which it comes and goes, where they are known. */
  since?: string;
  until?: string;
  /** False where it comes only after the target, or there is none. */
  available: boolean;
  /** In Markdown, where there is no name or the name does not say enough. */
  advice?: string;
}

/** What to move to at a target version, following replacements that go in their turn. Without one, the last. */
export function replacementAt(catalog: Catalog, subject: Subject, target = FAR_FUTURE): Replacement {
  const eventsNamed = (name: string) => eventsOf(catalog, { ...subject, name });
  const dateOf = (name: string, step: Step) =>
    eventsNamed(name).find(
      (event) => event.step === step && !(event.forecast && event.source.type === "note"),
    )?.version;

  const chain = new Map<string, string | undefined>([[subject.name, undefined]]);
  for (const name of chain.keys()) {
    // The removal's word comes first, as the later and better informed.
    for (const next of eventsNamed(name)
      .toReversed()
      .flatMap(({ replacements = [] }) => replacements))
      chain.set(next.name, chain.get(next.name) ?? next.since);
  }
  const alive = [...chain]
    .slice(1)
    .map(([name, since]) => ({ name, since: dateOf(name, "added") ?? since, until: dateOf(name, "removed") }))
    .filter(({ until }) => !until || !isTakenAt(until, target));
  const served = alive.filter(({ since }) => !since || isTakenAt(since, target));
  // One that is here to stay saves a second migration.
  const best = served.find(({ until }) => !until) ?? served[0] ?? alive[0];
  const advice = [...chain.keys()]
    .flatMap(eventsNamed)
    .find(({ advice, replacements }) => advice && (!best || replacements?.[0]?.name === best.name))?.advice;
  return { ...best, available: served.length > 0, advice };
}
