import { groupBy } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import { endsOnlyGates, eventsCiting } from "../../model/citations.js";
import type { NoteAnalysis } from "../../model/reading.js";
import { isApi, type Subject } from "../../model/subject.js";
import { stateAt, subjectsNamed } from "../../model/timeline.js";
import { subjectNames } from "../../reply/event.js";
import { gistOf, quoted } from "../../reply/gist.js";
import { bold, cited, code, counted, joined, type Rich, rich } from "../../reply/reply.js";
import { itemSources } from "./checklist.js";
import { audienceOf, audienceOfSubject, type UpgradeItem } from "./item.js";
import { isProvidersJob, type Setup, wouldShow } from "./setup.js";

/** What a hop can say, in the order in which it is said. When room runs out, the highest rank goes first. */
const KINDS = {
  action: { label: "Action required", rank: 1 },
  requirement: { label: "Requires", rank: 0 },
  default: { label: "Changes", rank: 1 },
  refusal: { label: "Changes", rank: 2 },
  stop: { label: "Changes", rank: 4 },
  removal: { label: "Removed", rank: 3 },
  gone: { label: "Removed", rank: 0 },
  off: { label: "Now off by default", rank: 0 },
  on: { label: "Now on by default", rank: 0 },
  optional: { label: "If enabled", rank: 5 },
};

type Kind = keyof typeof KINDS;

export interface Line {
  text: Rich;
  rank: number;
  /** The items that it covers. */
  items: UpgradeItem[];
}

type Draft = Omit<Line, "rank"> & { kind: Kind };

const ACTION_LENGTH = 210;
const NOTE_LENGTH = 160;
const MOST_GATES = 6;
const MOST_GONE = 2;

function removedBy(catalog: Catalog, item: UpgradeItem): Subject[] {
  const events =
    "removals" in item ? item.removals : item.changes.flatMap((change) => eventsCiting(catalog, change));
  return events.filter(({ step }) => step === "removed").map(({ subject }) => subject);
}

/** A note on features that are alpha and off concerns only those who switched them on. */
function isOptIn(catalog: Catalog, { gates = [], features = [] }: NoteAnalysis, hop: string): boolean {
  const states = [...gates, ...features]
    .flatMap((name) => subjectsNamed(catalog, name).filter(({ type }) => type === "gate"))
    .map((gate) => stateAt(catalog, gate, hop));
  return states.length > 0 && states.every((state) => state?.stage === "alpha");
}

/** A note that needs its own words, and not just the name of what it removes. */
function noteDraft(catalog: Catalog, item: UpgradeItem, setup: Setup): Draft | undefined {
  if (!("change" in item)) return undefined;
  const { reading = {} } = item.change;
  const { requirement, behaviour, withoutKubeadm } = reading;
  const change =
    setup.provider && withoutKubeadm ? { ...item.change, text: withoutKubeadm, reading: {} } : item.change;
  const draft = (kind: Kind, text: Rich) => ({
    kind,
    text: rich(text, cited(itemSources(catalog, item))),
    items: [item],
  });
  const removed = removedBy(catalog, item);

  if (requirement) return draft("requirement", quoted(requirement, ACTION_LENGTH));
  if (isOptIn(catalog, reading, item.hop)) {
    // No provider offers alpha features on a cluster that can be upgraded.
    return item.category === "action-required" && !setup.provider
      ? draft("optional", gistOf(change, NOTE_LENGTH))
      : undefined;
  }
  // The assessment covers these, and retired gates share one line.
  const isListedElsewhere =
    removed.length > 0 && (endsOnlyGates(change) || removed.every((subject) => wouldShow(setup, subject)));
  if (isListedElsewhere || reading.needsNoAction) return undefined;
  if (item.category === "action-required") return draft("action", gistOf(change, ACTION_LENGTH));
  // What upstream files as a mere bug fix seldom hurts, however it is worded.
  const isMereFix = change.kinds.join() === "bug";
  if (behaviour) return draft(isMereFix ? "stop" : behaviour.type, quoted(behaviour.sentence, ACTION_LENGTH));
  const isRemoval = item.category === "removal" || item.category === "planned-removal";
  const isNameless = removed.every(({ type }) => type === "name") && !endsOnlyGates(change);
  return isRemoval && isNameless ? draft("removal", gistOf(change, NOTE_LENGTH)) : undefined;
}

const andMore = (count: number) => count > 0 && ` (+${count} more)`;

/** The names of what goes, where no inventory can tell whether it is used. Gates and metrics go by the dozen. */
function goneDraft(catalog: Catalog, items: readonly UpgradeItem[], setup: Setup): Draft[] {
  const isOpen = (subject: Subject) =>
    subject.type !== "name" &&
    // Without an inventory, "What breaks" has told of every API and config version.
    (setup.inventory || !isApi(subject)) &&
    !wouldShow(setup, subject) &&
    // A command that is typed by hand says so itself when it has lost a flag.
    !/^kube(?:adm|ctl)\b/.test(subject.owner ?? "") &&
    !isProvidersJob(setup, audienceOfSubject(subject));
  const removing = items.filter(
    (item) => item.category !== "deprecation" && !("flip" in item) && removedBy(catalog, item).some(isOpen),
  );
  const subjects = removing.flatMap((item) => removedBy(catalog, item).filter(isOpen));
  const isMany = ({ type }: Subject) => type === "gate" || type === "metric";
  const groups = [...groupBy(subjects, ({ type, owner }) => `${type} ${owner}`).values()]
    .sort(([a], [b]) => Number(isMany(a)) - Number(isMany(b)))
    .map((group) => {
      const count = new Set(group.map(({ name }) => name)).size;
      if (isMany(group[0]) && count > 2)
        return counted(count, group[0].type === "gate" ? "feature gate" : "metric");
      return rich(subjectNames(group.slice(0, MOST_GONE)), andMore(count - MOST_GONE));
    });
  return groups.length > 0 ? [{ kind: "gone", text: rich(joined(groups, "; "), "."), items: removing }] : [];
}

function flipDrafts(items: readonly UpgradeItem[]): Draft[] {
  return (["off", "on"] as const).flatMap((kind) => {
    const flips = items
      .flatMap((item) => ("flip" in item && item.flip.onByDefault === (kind === "on") ? item : []))
      // One that has a note is more likely to be noticed.
      .sort((a, b) => b.changes.length - a.changes.length);
    const named = flips.slice(0, MOST_GATES);
    const names = joined(
      named.map(({ flip }) => code(flip.subject.name)),
      ", ",
    );
    return flips.length > 0
      ? { kind, text: rich(names, andMore(flips.length - named.length), "."), items: named }
      : [];
  });
}

/** All that is worth saying of one hop's items to those who run this setup. */
export function hopLines(catalog: Catalog, all: readonly UpgradeItem[], setup: Setup): Line[] {
  const items = all.filter(
    (item) => audienceOf(item) !== "developers" && !isProvidersJob(setup, audienceOf(item)),
  );
  const notes = items.flatMap((item) => noteDraft(catalog, item, setup) ?? []);
  const unworded = items.filter(
    (item) => !notes.some((draft) => draft.items.includes(item) && KINDS[draft.kind].rank < 2),
  );
  const order = Object.keys(KINDS);
  return [...notes, ...goneDraft(catalog, unworded, setup), ...flipDrafts(items)]
    .sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind))
    .map(({ kind, text, items }) => ({
      text: rich(bold(`${KINDS[kind].label}:`), " ", text),
      rank: KINDS[kind].rank,
      items,
    }));
}
