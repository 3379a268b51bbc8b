import { groupBy, listsBy, unique } from "../base/collections.js";
import { type Catalog, perCatalog } from "./catalog.js";
import { changesCitedBy } from "./citations.js";
import type { GateDescription, Proposal } from "./lifecycle-facts.js";
import type { Change } from "./note.js";
import type { Subject } from "./subject.js";
import { eventsOf, isTakenAt, subjectsOfType } from "./timeline.js";

/** A feature gate, with all that says what it is for. */
export interface Gate {
  subject: Subject;
  name: string;
  description?: GateDescription;
  proposal?: Proposal;
  /** The notes that name it. */
  changes: Change[];
  /** The notes that only link to its KEP. */
  related: Change[];
}

const KEP_NUMBER = /(?:\/issues\/|kep\.k8s\.io\/|\/keps\/(?:[\w-]+\/)+)0*(\d+)/;

/** The numbers of the KEPs that a note links to. */
export const kepsOf = ({ keps }: Pick<Change, "keps">) =>
  keps.flatMap((url) => Number(KEP_NUMBER.exec(url)?.[1]) || []);

export const gatesOf = perCatalog((catalog): Gate[] => {
  const { gateDescriptions = [], proposals = [] } = catalog.facts;
  const lower = (names: readonly string[]) => names.map((name) => name.toLowerCase());
  const descriptions = listsBy(gateDescriptions, ({ gate }) => lower([gate]));
  const proposed = listsBy(proposals, ({ gates }) => lower(gates));
  const naming = listsBy(catalog.changes, ({ reading }) => lower(reading?.gates ?? []));
  const linking = listsBy(catalog.changes, kepsOf);

  return subjectsOfType(catalog, "gate").map((subject) => {
    const key = subject.name.toLowerCase();
    const citing = eventsOf(catalog, subject).flatMap((event) => changesCitedBy(catalog, event));
    const changes = unique([...citing.reverse(), ...(naming.get(key) ?? [])]);
    // Later KEPs list the gates that they build on. The one that the notes link to, or else the first, is its own.
    const linked = ({ number }: Proposal) => linking.get(number) ?? [];
    const listing = proposed.get(key) ?? [];
    const ties = (proposal: Proposal) => linked(proposal).filter((change) => changes.includes(change)).length;
    // Where the first was abandoned, age no longer tells, and its successor is the one most written about.
    const rank = listing.some((proposal) => proposal.isAbandoned)
      ? (proposal: Proposal) => (proposal.isAbandoned ? -1 : linked(proposal).length)
      : ties;
    const [proposal] = listing.toSorted((a, b) => rank(b) - rank(a) || a.number - b.number);
    const related = proposal ? linked(proposal).filter((change) => !changes.includes(change)) : [];
    return {
      subject,
      name: subject.name,
      description: descriptions.get(key)?.[0],
      proposal,
      changes,
      related,
    };
  });
});

/** The pairs of a gate's old and new name: one went unfinished as the other came, and a page of either names both. */
export const renamesOf = perCatalog((catalog) => {
  const gates = gatesOf(catalog);
  const arriving = groupBy(gates, ({ subject }) => eventsOf(catalog, subject)[0]?.version);
  const names = (gate: Gate, other: Gate) =>
    gate.description?.text.includes(`\`${other.name}\``) ?? catalog.renamedGates?.[gate.name] === other.name;
  return gates.flatMap((former) => {
    const events = eventsOf(catalog, former.subject);
    const end = events.at(-1);
    if (end?.step !== "removed" || events.some(({ step }) => step === "stable")) return [];
    const later = arriving.get(end.version)?.find((gate) => names(gate, former) || names(former, gate));
    return later && later !== former ? { former, later, version: end.version } : [];
  });
});

/** The same feature's gate under the name that it has in a version. */
export function gateIn(catalog: Catalog, gate: Gate, version: string): Gate {
  const rename = renameOf(catalog, gate);
  return !rename ? gate : isTakenAt(rename.version, version) ? rename.later : rename.former;
}

export const renameOf = (catalog: Catalog, gate: Gate) =>
  renamesOf(catalog).find(({ former, later }) => former === gate || later === gate);
