import { listsBy } from "../base/collections.js";
import { type Catalog, perCatalog } from "../model/catalog.js";
import { cvesIn } from "../model/cves.js";
import { kindRank } from "../model/kinds.js";
import type { Change } from "../model/note.js";
import type { Question } from "../question/question.js";

const KEP_REFERENCE =
  /(?:\bKEP[ #-]{0,2}|kep\.k8s\.io\/|\/(?:enhancements|features)\/issues\/|\/keps\/(?:[\w-]{1,60}\/){1,3})0*(\d{1,5})\b/gi;

function indexedBy(namesOf: (change: Change) => string[]) {
  return perCatalog(({ changes }) => listsBy(changes, namesOf));
}

const byCve = indexedBy(({ notes }) => notes.flatMap(({ text }) => cvesIn(text)));
const byKep = indexedBy(({ keps, notes }) =>
  [...keps, ...notes.map(({ text }) => text)].flatMap((text) =>
    [...text.matchAll(KEP_REFERENCE)].map(([, number]) => `KEP-${number}`),
  ),
);

const MOST_LOOKED_UP = 20;

/** The changes of each PR, CVE and KEP that a question names. */
export function lookUp(catalog: Catalog, { prs, cves, keps }: Question): Map<string, Change[]> {
  const first = <T>(names: T[]) => names.slice(0, MOST_LOOKED_UP);
  return new Map<string, Change[]>([
    ...first(prs).map(
      (pr) => [`#${pr}`, catalog.changes.filter((change) => change.prs.includes(pr))] as const,
    ),
    ...first(cves).map((cve) => [cve, byCve(catalog).get(cve) ?? []] as const),
    ...first(keps).map((kep) => [`KEP-${kep}`, byKep(catalog).get(`KEP-${kep}`) ?? []] as const),
  ]);
}

/** For a list that has no words to rank by: what needs action first, then by kind, then the newest. */
export function byImportance(changes: readonly Change[]): Change[] {
  const urgency = ({ actionRequired, kinds, sigs }: Change) =>
    // Notes with many SIGs are mostly dependency bumps.
    (actionRequired ? 0.5 : kindRank(kinds)) + (sigs.length >= 5 && !actionRequired ? 4 : 0);
  return changes
    .map((change) => ({ change, urgency: urgency(change) }))
    .sort((a, b) => a.urgency - b.urgency)
    .map(({ change }) => change);
}
