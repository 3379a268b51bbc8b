import { type Finding, isBlocker, mayBreak, type Status, typeOf } from "../assessment/finding.js";
import { bySubject, findingSentence, sourceUrlOf } from "../assessment/wording.js";
import { groupBy, sum, unique } from "../base/collections.js";
import type { TrackedSubject } from "../model/plan.js";
import { subjectKey } from "../model/subject.js";
import { lastingName, type Use } from "../model/use.js";
import type { Rich } from "../reply/reply.js";
import type { NamespaceProgress } from "../store/progress.js";

/** What is kept of a finding, so that it can still be listed while an incomplete scan does not show it. */
export interface Detail {
  status: Status;
  since: string;
  sentence: Rich;
  source?: string;
}

export type Tracked = TrackedSubject<Detail>;
export type OpenFinding = Tracked["findings"][number];
export type Progress = NamespaceProgress<Detail>;

/**
 * What becomes of a blocker that the assessment no longer has. It is `fixed` after a complete, newer inventory, stays
 * `open` after any other, and is `withdrawn` if the inventory is the same and only the sources have changed.
 */
export type Missing = "fixed" | "open" | "withdrawn";

export interface Step {
  missing: Missing;
  /** When the inventory was taken. Absent for a cluster's first count, in which nothing is new. */
  at?: number;
}

/** A Helm release and its live object are one place, and so is an object whose manifest moves to another file. */
const identityOf = ({ object, file }: Use) =>
  object ? `${object.kind} ${lastingName(object)}` : `file ${file}`;

/** Nodes are replaced all the time, so one that has gone is not a fix. Only their number counts. */
const isLasting = ({ object }: Use) => object?.kind !== "Node" && object?.name !== "";

export const openIn = (findings: readonly OpenFinding[]) => sum(findings.map(({ count }) => count));

const placesIn = (findings: readonly OpenFinding[]) => findings.flatMap(({ places }) => places);

interface Placed {
  finding: Finding;
  namespace: string;
  /** Set for objects that the inventory counts and does not list. */
  unlisted?: number;
}

function placed(finding: Finding): Placed[] {
  const { object, others = 0, othersHere = 0 } = finding.use;
  const namespace = object?.namespace ?? "";
  // An add-on is upgraded once, however many objects run it.
  if (typeOf(finding) === "addon") return [{ finding, namespace }];
  return [
    { finding, namespace },
    { finding, namespace, unlisted: othersHere },
    { finding, namespace: "", unlisted: others - othersHere },
  ].filter(({ unlisted }) => unlisted !== 0);
}

/** Whether a blocker is in objects whose namespace the inventory does not give, and which may be any team's. */
export const hasUnplacedBlockers = (findings: readonly Finding[]) =>
  findings.some(
    (finding) =>
      isBlocker(finding) && finding.use.object?.namespace && placed(finding).some((it) => !it.namespace),
  );

/** One subject's findings in one namespace, with each object once. */
function openFindings(all: readonly Placed[]): OpenFinding[] {
  const seen = new Set<string>();
  const entriesOf = groupBy(all, ({ finding }) => finding);
  return bySubject([...entriesOf.keys()]).flatMap((alike) => {
    const [first] = alike;
    const entries = alike.flatMap((finding) => entriesOf.get(finding) ?? []);
    const places = entries
      .filter(({ unlisted }) => unlisted === undefined)
      .map(({ finding: { use } }) => ({ ...use, others: undefined, othersHere: undefined }))
      .filter((use) => !seen.has(identityOf(use)) && seen.add(identityOf(use)));
    const count = places.length + sum(entries.map(({ unlisted = 0 }) => unlisted));
    if (count === 0) return [];
    const { status, since } = first;
    return { status, since, sentence: findingSentence(first), source: sourceUrlOf(first), places, count };
  });
}

/** The last findings, as far as the present ones leave them out. */
function heldOpen(last: readonly OpenFinding[], present: readonly OpenFinding[]): OpenFinding[] {
  const listed = new Set(placesIn(present).map(identityOf));
  const held = last.map((finding) => {
    const places = finding.places.filter((use) => isLasting(use) && !listed.has(identityOf(use)));
    return { ...finding, places, count: places.length };
  });
  if (held[0]) held[0].count += Math.max(0, openIn(last) - openIn(present) - openIn(held));
  return held.filter(({ count }) => count > 0);
}

function nextSubject(last: Tracked, found: OpenFinding[], { missing, at }: Step): Tracked {
  const { findings: before, fixed, fixedPlaces } = last;
  const dates = new Map(placesIn(before).map((use) => [identityOf(use), use.at]));
  // Where not all were listed, a name that is new to the list may have been there all along.
  const newAt = placesIn(before).length === openIn(before) ? at : undefined;
  const dated = (use: Use) => ({
    ...use,
    at: dates.has(identityOf(use)) || !isLasting(use) ? dates.get(identityOf(use)) : newAt,
  });
  const present = found.map((finding) => ({ ...finding, places: finding.places.map(dated) }));
  const findings = missing === "open" ? [...present, ...heldOpen(before, present)] : present;
  if (!before.some(isBlocker) && fixed === 0) return { ...last, findings };
  const listed = new Set(placesIn(findings).map(identityOf));
  const isGone = (use: Use) => isLasting(use) && !listed.has(identityOf(use));
  const stillFixed = fixedPlaces.filter(isGone);
  if (missing !== "fixed")
    return {
      ...last,
      findings,
      fixed: fixed - fixedPlaces.length + stillFixed.length,
      fixedPlaces: stillFixed,
    };
  // A name that is no longer listed may only have moved among the unlisted, so then the numbers decide.
  const isWhole = placesIn(findings).length === openIn(findings);
  const gone = isWhole
    ? [
        ...stillFixed,
        ...placesIn(before)
          .filter(isGone)
          .map((use) => ({ ...use, at })),
      ]
    : stillFixed;
  const byNumber = fixed + openIn(before) - openIn(findings);
  return { ...last, findings, fixed: Math.max(byNumber, gone.length), fixedPlaces: gone };
}

const keyOf = ({ finding }: Placed) => `${isBlocker(finding)} ${subjectKey(finding.use.subject)}`;

/** A cluster's progress by namespace, from its last progress and what an assessment finds now. */
export function nextProgress(
  last: readonly Progress[],
  findings: readonly Finding[],
  step: Step,
): Progress[] {
  const present = groupBy(findings.filter(mayBreak).flatMap(placed), ({ namespace }) => namespace);
  const before = new Map(last.map(({ namespace, subjects }) => [namespace, subjects]));
  return unique([...before.keys(), ...present.keys()]).flatMap((namespace) => {
    const found = groupBy(present.get(namespace) ?? [], keyOf);
    const known = new Map(before.get(namespace)?.map((subject) => [subject.key, subject]));
    for (const [key, [{ finding }]] of found) {
      const first = { key, type: typeOf(finding), subject: finding.use.subject.name };
      if (!known.has(key)) known.set(key, { ...first, findings: [], fixed: 0, fixedPlaces: [] });
    }
    const subjects = [...known.values()]
      .sort((a, b) => (a.key < b.key ? -1 : 1))
      .map((subject) => nextSubject(subject, openFindings(found.get(subject.key) ?? []), step))
      .filter(({ findings, fixed }) => findings.length > 0 || fixed > 0);
    const all = subjects.flatMap(({ findings }) => findings);
    const open = openIn(all.filter(isBlocker));
    const fixed = sum(subjects.map(({ fixed }) => fixed));
    return subjects.length > 0 ? { namespace, open, fixed, risks: openIn(all) - open, subjects } : [];
  });
}
