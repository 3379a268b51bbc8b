import { withoutOwnKey } from "../model/fields.js";
import { type Subject, subjectKey } from "../model/subject.js";
import type { Use } from "../model/use.js";

const MOST_PLACES = 100;

/** Gathers uses in memory that does not grow with a cluster: past 100 places, a subject's others are only counted. */
export class Tally {
  /** How many uses are listed. */
  size = 0;
  private readonly groups = new Map<
    string,
    { places: Map<string, Use>; last: Use; others: number; isWhole: boolean }
  >();

  /** `isWanted` picks the uses that must all be listed. It is asked once for those that differ only in their place. */
  constructor(private readonly isWanted: (use: Use) => boolean = () => false) {}

  add(found: Use): void {
    const use = withoutOwnKey(found);
    const { subject, value, evidence, object, file, line, others = 0 } = use;
    const key = `${subjectKey(subject)} ${value} ${evidence}`;
    const group = this.groups.get(key) ?? {
      places: new Map(),
      last: use,
      others: 0,
      isWhole: this.isWanted(use),
    };
    this.groups.set(key, group);
    const place = `${file} ${line} ${object?.kind} ${object?.namespace} ${object?.name}`;
    if (group.places.has(place)) return;
    if (group.isWhole || group.places.size < MOST_PLACES) {
      group.places.set(place, use);
      group.last = use;
      this.size++;
    } else {
      group.others += 1 + others;
    }
  }

  /** Whether any subject has these parts. */
  has(parts: Partial<Subject>): boolean {
    const wanted = Object.entries(parts) as [keyof Subject, string][];
    return [...this.groups.values()].some(({ last }) =>
      wanted.every(([part, text]) => last.subject[part] === text),
    );
  }

  uses(): Use[] {
    return [...this.groups.values()].flatMap(({ places, last, others }) =>
      [...places.values()].map((use) =>
        use === last && others > 0 ? { ...use, others: others + (use.others ?? 0) } : use,
      ),
    );
  }
}
