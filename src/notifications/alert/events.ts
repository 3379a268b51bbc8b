import { cached, groupBy } from "../../base/collections.js";
import { type Catalog, perCatalog } from "../../model/catalog.js";
import { changesCitedBy } from "../../model/citations.js";
import type { Event } from "../../model/event.js";
import { featureOfGate, isAboutRemoval } from "../../model/features.js";
import type { Proposal } from "../../model/lifecycle-facts.js";
import { eventsOf, stateAfter } from "../../model/timeline.js";
import { isPatch, isPrerelease, minorOf } from "../../model/versions.js";

/** The version by which events date what a release does. A pre-release has none. */
export const eventVersionOf = (release: string) =>
  isPrerelease(release) ? undefined : isPatch(release) ? release : minorOf(release);

/** A span does not say in which release the step was taken. */
const datedEvents = perCatalog(({ events }) =>
  groupBy(
    events.filter(({ forecast, earliest }) => !forecast && !earliest),
    ({ version }) => version,
  ),
);

export const eventsIn = (catalog: Catalog, release: string): readonly Event[] =>
  datedEvents(catalog).get(eventVersionOf(release) ?? "") ?? [];

export function removalProposalOf(catalog: Catalog, { subject }: Event): Proposal | undefined {
  const proposal = subject.type === "gate" ? featureOfGate(catalog, subject.name)?.proposal : undefined;
  return proposal && isAboutRemoval(proposal) ? proposal : undefined;
}

/** Whether a gate's step takes away by default what was there: the gate of a removal flips, or a deprecated one goes off. */
export function turnsOff(catalog: Catalog, event: Event): boolean {
  const { subject, version, step, onByDefault } = event;
  if (subject.type !== "gate" || step === "removed" || onByDefault === undefined) return false;
  const history = eventsOf(catalog, subject);
  const before = stateAfter(history.slice(0, history.indexOf(event)), version);
  if (!removalProposalOf(catalog, event))
    return !onByDefault && before.onByDefault === true && [step, before.stage].includes("deprecated");
  const isOn = /^(?:Disable|Remove)/.test(subject.name);
  // Once the gate is locked, the way back is gone.
  return onByDefault === isOn && (before.onByDefault !== isOn || (event.locked === true && !before.locked));
}

function isEnding(catalog: Catalog, event: Event): boolean {
  if (turnsOff(catalog, event)) return true;
  const steps = event.subject.type === "gate" ? ["removed"] : ["deprecated", "ineffective", "removed"];
  return event.source.type !== "note" && steps.includes(event.step);
}

const endingsByRelease = perCatalog(() => new Map<string, Event[]>());

/** What a release deprecates, removes or turns off, by the tables. What only a note says is alerted as that note. */
export function endingsIn(catalog: Catalog, release: string): readonly Event[] {
  return cached(endingsByRelease(catalog), release, () =>
    eventsIn(catalog, release).filter((event) => isEnding(catalog, event)),
  );
}

/** Those of its notes and of its KEP. Most of what only a table tells has none. */
export function sigsOfEvent(catalog: Catalog, event: Event): string[] {
  const owner = event.subject.type === "gate" && featureOfGate(catalog, event.subject.name)?.proposal?.sig;
  return [...changesCitedBy(catalog, event).flatMap(({ sigs }) => sigs), ...(owner ? [owner] : [])];
}
