import { cached } from "../base/collections.js";
import { withoutOwnKey } from "../model/fields.js";
import { type Subject, subjectKey } from "../model/subject.js";
import { isPreviewApi, type Use } from "../model/use.js";

const MOST_PLACES = 100;
const PLACES_PER_NAMESPACE = 3;
/** The sizes up to which a namespace gets several places of its own, and one. */
const ROOM_FOR_SEVERAL = 10_000;
const ROOM_FOR_ONE = 30_000;

/** The unlisted places that are counted with `last`. */
interface Remainder {
  last: Use;
  others: number;
  othersHere: number;
}

interface Group {
  places: Map<string, Use>;
  namespaces: Map<string | undefined, Remainder & { listed: number }>;
  /** Takes what is in a namespace that has no listed place. */
  latest?: Remainder;
  isWhole: boolean;
}

/**
 * Gathers uses in bounded memory: past 100 places, a subject's others are only counted. Each namespace still lists
 * its first few and has its own count, because a team sees only its namespaces.
 */
export class Tally {
  /** How many uses are listed. */
  size = 0;
  private readonly groups = new Map<string, Group>();

  /** `isWanted` picks the uses that must all be listed. It is asked once for those that differ only in their place. */
  constructor(private readonly isWanted: (use: Use) => boolean = () => false) {}

  add(found: Use): void {
    const use = withoutOwnKey(found);
    const { subject, value, evidence, object, file, line, others = 0, othersHere = 0 } = use;
    const group = cached(
      this.groups,
      `${subjectKey(subject)} ${value} ${evidence}`,
      (): Group => ({ places: new Map(), namespaces: new Map(), isWhole: this.isWanted(use) }),
    );
    const place = `${file} ${line} ${object?.kind} ${object?.namespace} ${object?.name}`;
    if (group.places.has(place)) return;
    const here = group.namespaces.get(object?.namespace);
    const remainder = here ?? group.latest;
    const isFull = !group.isWhole && group.places.size >= MOST_PLACES;
    if (remainder && isFull && (here?.listed ?? 0) >= this.placesPerNamespace(subject)) {
      remainder.others += 1 + others;
      if (here) here.othersHere += 1 + othersHere;
      return;
    }
    const next = { others: 0, othersHere: 0, ...here, last: use, listed: (here?.listed ?? 0) + 1 };
    group.namespaces.set(object?.namespace, next);
    group.latest = next;
    group.places.set(place, use);
    this.size++;
  }

  private placesPerNamespace(subject: Subject): number {
    if (this.size >= ROOM_FOR_SEVERAL) return this.size < ROOM_FOR_ONE ? 1 : 0;
    // An old API is the blocker that a team most often has in many objects.
    return isPreviewApi(subject) ? MOST_PLACES : PLACES_PER_NAMESPACE;
  }

  /** Whether any subject has these parts. */
  has(parts: Partial<Subject>): boolean {
    const wanted = Object.entries(parts) as [keyof Subject, string][];
    return [...this.groups.values()].some(({ latest }) =>
      wanted.every(([part, text]) => latest?.last.subject[part] === text),
    );
  }

  uses(): Use[] {
    return [...this.groups.values()].flatMap(({ places, namespaces }) =>
      [...places.values()].map((use) => {
        const here = namespaces.get(use.object?.namespace);
        if (here?.last !== use || here.others === 0) return use;
        const { others = 0, othersHere = 0 } = use;
        return { ...use, others: others + here.others, othersHere: othersHere + here.othersHere };
      }),
    );
  }
}
