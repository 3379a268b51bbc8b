import { groupBy, listsBy, unique } from "../base/collections.js";
import { type Catalog, perCatalog } from "./catalog.js";
import { type Gate, gatesOf, kepsOf } from "./gates.js";
import type { Proposal } from "./lifecycle-facts.js";
import type { Change } from "./note.js";

/** A KEP with its gates, or a gate that has no KEP. */
export interface Feature {
  proposal?: Proposal;
  gates: Gate[];
  /** The notes that name one of its gates or link to its KEP. */
  changes: Change[];
}

const proposalsByNumber = perCatalog(
  ({ facts: { proposals = [] } }) =>
    new Map(
      proposals.toReversed().flatMap((proposal) => (proposal.number ? [[proposal.number, proposal]] : [])),
    ),
);

export const proposalNumbered = (catalog: Catalog, number: number) => proposalsByNumber(catalog).get(number);

/** The KEPs that a note links to. */
export const proposalsOf = (catalog: Catalog, change: Pick<Change, "keps">) =>
  kepsOf(change).flatMap((number) => proposalNumbered(catalog, number) ?? []);

export const isAboutRemoval = ({ title }: Proposal) => /^(?:remov|deprecat|drop|retir)/i.test(title);

/** A gate's KEP. The list of KEPs misspells or omits many gates, and then the notes that are about it alone tell. */
function proposalOf(catalog: Catalog, gate: Gate): Proposal | undefined {
  if (gate.proposal) return proposalNumbered(catalog, gate.proposal.number);
  const own = gate.changes.filter(({ reading }) => (reading?.gates ?? []).length <= 1);
  const linked = unique(own.flatMap((change) => proposalsOf(catalog, change)));
  return linked.length === 1 ? linked[0] : undefined;
}

export const featuresOf = perCatalog((catalog): Feature[] => {
  const gates = groupBy(gatesOf(catalog), (gate) => proposalOf(catalog, gate));
  const linking = listsBy(catalog.changes, kepsOf);
  return [
    ...[...proposalsByNumber(catalog).values()].map((proposal) => {
      const own = gates.get(proposal) ?? [];
      const changes = unique([
        ...own.flatMap(({ changes }) => changes),
        ...(linking.get(proposal.number) ?? []),
      ]);
      return { proposal, gates: own, changes };
    }),
    ...(gates.get(undefined) ?? []).map((gate) => ({ gates: [gate], changes: gate.changes })),
  ];
});

const featuresByGate = perCatalog((catalog) =>
  listsBy(featuresOf(catalog), ({ gates }) => gates.map(({ name }) => name.toLowerCase())),
);

export const featureOfGate = (catalog: Catalog, name: string): Feature | undefined =>
  featuresByGate(catalog).get(name.toLowerCase())?.[0];
