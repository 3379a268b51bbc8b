import { cached, groupBy, unique } from "../../base/collections.js";
import { type Catalog, perCatalog } from "../../model/catalog.js";
import { changesCitedBy, subjectsEndedBy } from "../../model/citations.js";
import type { Event } from "../../model/event.js";
import { featureOfGate, isAboutRemoval, proposalsOf } from "../../model/features.js";
import type { Proposal } from "../../model/lifecycle-facts.js";
import { type Mention, mentionsOf, notesIn } from "../../model/mentions.js";
import { arrivalOf, compareMinors } from "../../model/minors.js";
import { type Change, isBreaking } from "../../model/note.js";
import { replacementAt } from "../../model/replacement.js";
import { isApi, type Subject } from "../../model/subject.js";
import { isMinor, isPatch } from "../../model/versions.js";
import { endingsIn, eventVersionOf, removalProposalOf, turnsOff } from "./events.js";

/** The first three are entries of their own. Each of the others is one entry, however many notes it has. */
export type ItemType =
  "removed" | "turned-off" | "deprecated" | "security" | "gates" | "developers" | "postponed";

/** One thing that goes, with the notes and the tables' events that tell of it. It has at least one of either. */
export interface AlertItem {
  type: ItemType;
  mentions: Mention[];
  /** They name all that goes, so the entry can do without the notes' words. */
  events: Event[];
  /** The KEP that is about this removal. */
  proposal?: Proposal;
}

export const isCollective = ({ type }: AlertItem) => ["gates", "developers", "postponed"].includes(type);

/** An API goes by its kind, which is what a note calls it. */
const nameOf = (subject: Subject) => ((isApi(subject) && subject.owner) || subject.name).toLowerCase();

const isGate = ({ type }: Subject) => type === "gate";

function namesSubject(text: string, subject: Subject): boolean {
  const words = new Set(text.toLowerCase().match(/[\w-]+(?:[./][\w-]+)*/g));
  const name = nameOf(subject).replace(/\/\*$/, "");
  const isNamed = words.has(name) || (/^--\w+-/.test(name) && words.has(name.slice(2)));
  // A plugin's name may be an ordinary word or a company's, which says nothing without the plugin's sort.
  if (subject.type === "plugin" && subject.name === name)
    return isNamed && text.toLowerCase().includes(subject.owner ?? "");
  return isNamed && (!isApi(subject) || text.includes(subject.name.replace(/.*\//, "")));
}

/** Whether one of a release's alerting notes tells of one of its events. */
function tells(catalog: Catalog, change: Change, event: Event): boolean {
  const { subject } = event;
  if (changesCitedBy(catalog, event).includes(change)) return true;
  if (isGate(subject)) {
    const feature = turnsOff(catalog, event) ? featureOfGate(catalog, subject.name) : undefined;
    const isOwn = removalProposalOf(catalog, event) !== undefined || feature?.gates.length === 1;
    return isOwn && feature?.changes.includes(change) === true;
  }
  const ended = subjectsEndedBy(catalog, change).filter((other) => !isGate(other));
  const isSame = (other: Subject) =>
    nameOf(other) === nameOf(subject) && (!isApi(other) || other.name === subject.name);
  const words = (ended.length > 0 && change.reading?.ending?.sentence) || change.text;
  return ended.some(isSame) || (!change.kinds.includes("theme") && namesSubject(words, subject));
}

const unannouncedByRelease = perCatalog(() => new Map<string, Event[]>());

/** The endings of a release that none of its alerting notes tells of. */
export function unannouncedIn(catalog: Catalog, release: string): readonly Event[] {
  return cached(unannouncedByRelease(catalog), release, () => {
    const announced = mentionsOf(catalog, notesIn(catalog, [release]).filter(isBreaking));
    return endingsIn(catalog, release).filter(
      (event) => !announced.some(({ change }) => tells(catalog, change, event)),
    );
  });
}

function typeOfNote(catalog: Catalog, { change, notes }: Mention): ItemType {
  const { reading, revertedBy } = change;
  if (!notes.some(isBreaking)) return "security";
  const isTakenBack =
    revertedBy && !isPatch(revertedBy.version) && compareMinors(revertedBy.version, arrivalOf(change)) <= 0;
  if (isTakenBack || reading?.ending?.type === "postponed") return "postponed";
  const subjects = subjectsEndedBy(catalog, change);
  const isCalledFeature =
    subjects.length > 0 &&
    subjects.every((subject) => isGate(subject) && reading?.features?.includes(subject.name));
  if (
    isCalledFeature ||
    (reading?.ending?.type === "gate" && subjects.every(({ type }) => type === "gate" || type === "name"))
  )
    return "gates";
  // A library's users are all developers.
  if (reading?.audience === "developers" && catalog.project.runsOnClusters) return "developers";
  if (reading?.ending?.type === "turned-off") return "turned-off";
  return notes.some(({ alerts }) => alerts.includes("removal")) ? "removed" : "deprecated";
}

function typeOfEvent(catalog: Catalog, event: Event): ItemType {
  if (turnsOff(catalog, event)) return event.locked ? "removed" : "turned-off";
  if (isGate(event.subject)) return "gates";
  return event.step === "ineffective" ? "turned-off" : event.step === "removed" ? "removed" : "deprecated";
}

function itemOfNote(catalog: Catalog, mention: Mention): AlertItem {
  const { change, notes } = mention;
  const type = typeOfNote(catalog, mention);
  const announced = unique(notes.flatMap(({ version }) => endingsIn(catalog, version))).filter(
    (event) => typeOfEvent(catalog, event) !== "gates" && tells(catalog, change, event),
  );
  const isNamed = (subject: Subject) =>
    announced.some(
      (event) =>
        nameOf(event.subject) === nameOf(subject) || `/${event.subject.name}`.endsWith(`/${nameOf(subject)}`),
    );
  const isCovered = subjectsEndedBy(catalog, change).every((subject) => isGate(subject) || isNamed(subject));
  // The note on a removal says more than the gate that went with it.
  const isPlainer = (event: Event) => !isGate(event.subject) || type === "gates" || type === "turned-off";
  const events = isCovered && type !== "postponed" ? announced.filter(isPlainer) : [];
  const types = events.map((event) => typeOfEvent(catalog, event));
  // A note that removes one thing and deprecates another is better told in its own words.
  const [tabled] = unique(types).length === 1 ? types : [];
  return {
    type: tabled ?? type,
    mentions: [mention],
    events: tabled ? events : [],
    proposal:
      announced.flatMap((event) => removalProposalOf(catalog, event) ?? [])[0] ??
      proposalsOf(catalog, change).find(isAboutRemoval),
  };
}

/** The notes of its own release that tell of an event without alerting. */
function notesOn(catalog: Catalog, event: Event): Mention[] {
  const feature = removalProposalOf(catalog, event) && featureOfGate(catalog, event.subject.name);
  return unique([...changesCitedBy(catalog, event), ...(feature?.changes ?? [])]).flatMap((change) => {
    const notes = change.notes.filter(({ version }) => eventVersionOf(version) === event.version);
    return notes.length > 0 ? { change, notes } : [];
  });
}

const itemOfEvent = (catalog: Catalog, event: Event): AlertItem => ({
  type: typeOfEvent(catalog, event),
  mentions: notesOn(catalog, event),
  events: [event],
  proposal: turnsOff(catalog, event) ? removalProposalOf(catalog, event) : undefined,
});

/** Items that share a key are one. */
function keysOf(catalog: Catalog, item: AlertItem): unknown[] {
  const { type, mentions, events, proposal } = item;
  if (isCollective(item)) return [type];
  const keysOfEvent = ({ subject, version }: Event) => {
    const { name, advice } = replacementAt(catalog, subject);
    const kind = `${type} ${version} ${subject.type}`;
    if (isGate(subject)) return [proposal && `${version} ${proposal.number}`];
    // A table lists kinds, flags and metrics one by one, and so do the notes on plugins that go together.
    const isListed =
      mentions.length === 0 ||
      (subject.type === "plugin" &&
        !name &&
        !advice &&
        mentions.every(({ change }) => !change.reading?.ending?.advice));
    const list =
      isApi(subject) || subject.type === "label" ? subject.name : `${subject.owner} ${mentions.length === 0}`;
    const removal = removalNaming(catalog, subject, version);
    return [
      isListed && `${kind} ${list}`,
      !(isApi(subject) && mentions.length === 0) && `${type} ${version} ${nameOf(subject)}`,
      removal && `${version} ${removal.number}`,
    ];
  };
  return [...mentions.map(({ change }) => change), ...events.flatMap(keysOfEvent)].filter(Boolean);
}

/** The KEP, among those whose gates turn something off in a version, that names a subject in its title. */
function removalNaming(catalog: Catalog, subject: Subject, version: string): Proposal | undefined {
  return endingsIn(catalog, isMinor(version) ? `${version}.0` : version)
    .flatMap((event) => (turnsOff(catalog, event) && removalProposalOf(catalog, event)) || [])
    .find(({ title }) => namesSubject(title, subject));
}

function merged(catalog: Catalog, items: readonly AlertItem[]): AlertItem[] {
  const holders = new Map<unknown, AlertItem>();
  const groups = groupBy(items, (item) => {
    const keys = keysOf(catalog, item);
    const holder = keys.flatMap((key) => holders.get(key) ?? [])[0] ?? item;
    for (const key of keys) if (!holders.has(key)) holders.set(key, holder);
    return holder;
  });
  return [...groups].map(([first, all]) => ({
    ...first,
    proposal: all.find(({ proposal }) => proposal)?.proposal,
    mentions: [
      ...groupBy(
        all.flatMap(({ mentions }) => mentions),
        ({ change }) => change,
      ).values(),
    ].map(([one]) => one),
    events: unique(all.flatMap(({ events }) => events)),
  }));
}

/** `events` are those that no note among the mentions tells of. */
export const alertItems = (catalog: Catalog, mentions: readonly Mention[], events: readonly Event[]) =>
  merged(catalog, [
    ...mentions.map((mention) => itemOfNote(catalog, mention)),
    ...events.map((event) => itemOfEvent(catalog, event)),
  ]);
