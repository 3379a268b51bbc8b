import { groupBy } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import { endsOnlyGates, eventsCiting } from "../../model/citations.js";
import type { Change } from "../../model/note.js";
import type { BehaviourType } from "../../model/reading.js";
import { distinctSubjects, isApi, type Subject } from "../../model/subject.js";
import { stateAt, subjectsNamed } from "../../model/timeline.js";
import { isPatch } from "../../model/versions.js";
import { audienceOf, audienceOfSubject, type UpgradeItem } from "./item.js";
import { isProvidersJob, type Setup, wouldShow } from "./setup.js";

export type NoteKind = "action" | "requirement" | BehaviourType | "fix" | "removal" | "optional";

/** One thing that a hop brings. `items` are those of the report that it covers. */
export type Entry = { items: UpgradeItem[] } & (
  | { kind: NoteKind; markdown: string; items: [UpgradeItem] }
  | { kind: "gone" | "gates-gone" | "metrics-gone" | "on" | "off"; subjects: Subject[] }
);

const OPENING_LENGTH = 160;

function removedBy(catalog: Catalog, item: UpgradeItem): Subject[] {
  const events =
    "removals" in item ? item.removals : item.changes.flatMap((change) => eventsCiting(catalog, change));
  return events.filter(({ step }) => step === "removed").map(({ subject }) => subject);
}

/** A note on features that are alpha and off concerns only those who switched them on. */
function isOptIn(catalog: Catalog, { text, reading = {} }: Change, hop: string): boolean {
  const { gates = [], features = [] } = reading;
  const states = [...gates, ...features]
    .flatMap((name) => subjectsNamed(catalog, name).filter(({ type }) => type === "gate"))
    .map((gate) => stateAt(catalog, gate, hop));
  return states.length > 0
    ? states.every((state) => state?.stage === "alpha")
    : /\b(?:v\d)?alpha\d?\b/i.test(text.slice(0, OPENING_LENGTH));
}

/** A note that needs its own words, and not just the name of what it removes. */
function noteEntry(catalog: Catalog, item: UpgradeItem, setup: Setup): Entry | undefined {
  if (!("change" in item)) return undefined;
  const { change, category } = item;
  const { requirement, behaviour, withoutKubeadm, gist, needsNoAction } = change.reading ?? {};
  const text = (setup.provider && withoutKubeadm) || change.text;
  const entry = (kind: NoteKind, markdown: string): Entry => ({ kind, markdown, items: [item] });
  const removed = removedBy(catalog, item);

  if (requirement) return entry("requirement", requirement);
  // No provider offers alpha features on a cluster that can be upgraded.
  if (isOptIn(catalog, change, item.hop))
    return category === "action-required" && !setup.provider ? entry("optional", text) : undefined;
  // The assessment covers these, and retired gates share one line.
  const isListedElsewhere =
    removed.length > 0 && (endsOnlyGates(change) || removed.every((subject) => wouldShow(setup, subject)));
  if (isListedElsewhere || needsNoAction) return undefined;
  // A deprecation needs no action on this hop, whatever its label.
  if (category === "action-required")
    return change.alerts.join() === "deprecation" && !behaviour ? undefined : entry("action", text);
  if (behaviour) {
    // What upstream files as a mere bug fix seldom hurts by stopping something.
    const isMereFix = change.kinds.join() === "bug" && behaviour.type === "stop";
    return entry(isMereFix ? "fix" : behaviour.type, behaviour.sentence);
  }
  const isRemoval = category === "removal" || category === "planned-removal";
  const isNameless = removed.every(({ type }) => type === "name") && !endsOnlyGates(change);
  return isRemoval && isNameless ? entry("removal", gist ?? text) : undefined;
}

/** What goes, where no inventory can tell whether it is used. */
function goneEntries(catalog: Catalog, items: readonly UpgradeItem[], setup: Setup): Entry[] {
  const isOpen = (subject: Subject) =>
    subject.type !== "name" &&
    // Without an inventory, "What breaks" has told of every API and config version.
    (setup.inventory || !isApi(subject)) &&
    !wouldShow(setup, subject) &&
    // A command that is typed by hand says so itself when it has lost a flag, and so does a tool of unknown name.
    !/^kube(?:adm|ctl)\b/.test(subject.owner ?? "") &&
    (subject.type !== "flag" || subject.owner) &&
    !isProvidersJob(setup, audienceOfSubject(subject));
  const gone = items
    .filter((item) => item.category !== "deprecation" && !("flip" in item))
    .flatMap((item) =>
      removedBy(catalog, item)
        .filter(isOpen)
        .map((subject) => ({ item, subject })),
    );
  const kindOf = ({ type }: Subject) =>
    type === "gate" ? "gates-gone" : type === "metric" ? "metrics-gone" : "gone";
  return [...groupBy(gone, ({ subject }) => kindOf(subject)).values()].map((group) => ({
    kind: kindOf(group[0].subject),
    subjects: distinctSubjects(group.map(({ subject }) => subject)),
    items: group.map(({ item }) => item),
  }));
}

function flipEntries(items: readonly UpgradeItem[]): Entry[] {
  return (["off", "on"] as const).flatMap((kind) => {
    const flips = items
      .flatMap((item) => ("flip" in item && item.flip.onByDefault === (kind === "on") ? item : []))
      // One that has a note is more likely to be noticed.
      .sort((a, b) => b.changes.length - a.changes.length);
    return flips.length > 0 ? { kind, subjects: flips.map(({ flip }) => flip.subject), items: flips } : [];
  });
}

/** All that is worth saying of one hop's items to those who run this setup. */
export function entriesOf(catalog: Catalog, all: readonly UpgradeItem[], setup: Setup): Entry[] {
  const items = all.filter(
    (item) => audienceOf(item) !== "developers" && !isProvidersJob(setup, audienceOf(item)),
  );
  // What upstream has backported to patches is less likely to hurt.
  const isBackported = ({ changes }: UpgradeItem) => changes.some(({ versions }) => versions.some(isPatch));
  const notes = items
    .toSorted((a, b) => Number(isBackported(a)) - Number(isBackported(b)))
    .flatMap((item) => noteEntry(catalog, item, setup) ?? []);
  return [...notes, ...goneEntries(catalog, items, setup), ...flipEntries(items)];
}
