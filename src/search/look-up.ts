import { listsBy } from "../base/collections.js";
import { type Catalog, perCatalog } from "../model/catalog.js";
import { endsOnlyGates } from "../model/citations.js";
import { cvesIn } from "../model/cves.js";
import { kindRank } from "../model/kinds.js";
import { type Change, isBreaking } from "../model/note.js";
import { NOTE_TYPES } from "../question/note-types.js";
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
/** On the scale of `kindRank`, where a deprecation is 3, an API change 4 and a feature 7. */
const URGENCY = { action: 0.5, stable: 3.3, beta: 3.6, retiredGate: 8, manySigs: 2 };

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

/** For a list that has no words to rank by: what needs action first, then promotions among the kinds, then the newest. */
export function byImportance(changes: readonly Change[]): Change[] {
  const urgency = (change: Change) => {
    const { actionRequired, kinds, sigs } = change;
    if (actionRequired) return URGENCY.action;
    if (endsOnlyGates(change) && isBreaking(change)) return URGENCY.retiredGate;
    const stage = (["stable", "beta"] as const).find((name) => NOTE_TYPES[name].fits(change));
    // Notes with many SIGs are mostly dependency bumps.
    return (
      Math.min(kindRank(kinds), stage ? URGENCY[stage] : Infinity) + (sigs.length >= 5 ? URGENCY.manySigs : 0)
    );
  };
  return changes
    .map((change) => ({ change, urgency: urgency(change) }))
    .sort((a, b) => a.urgency - b.urgency)
    .map(({ change }) => change);
}
