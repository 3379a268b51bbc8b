import { groupBy, listsBy } from "../base/collections.js";
import { type Event, isOpening, SOURCE_ORDER, type Step } from "../model/event.js";
import { compareMinors } from "../model/minors.js";
import { type Subject, subjectKey } from "../model/subject.js";
import { compareVersions, isPatch, isPrerelease, minorOf, newestOf } from "../model/versions.js";

/** The order of steps within one version. */
const STEPS: readonly Step[] = [
  "added",
  "alpha",
  "beta",
  "stable",
  "default",
  "deprecated",
  "undeprecated",
  "ineffective",
  "removed",
];

const oldestFirst = (a: Event, b: Event) =>
  compareVersions(a.version, b.version) || STEPS.indexOf(a.step) - STEPS.indexOf(b.step);

const rankOf = ({ source }: Event) => (source.shipped ? -1 : SOURCE_ORDER.indexOf(source.type));

/** When it was said, as far as that is known. A change's id begins with its version. */
const saidIn = ({ knownThrough, told }: Event) =>
  knownThrough ?? minorOf(told?.at(-1)?.change.split("/")[0] ?? "0.0");

const firstOf = (event: Event) => event.earliest ?? event.version;

const overlap = (a: Event, b: Event) =>
  compareMinors(firstOf(a), b.version) <= 0 && compareMinors(firstOf(b), a.version) <= 0;

/** Only gates and APIs are marked deprecated as soon as they are. Other marks can come years after the note. */
const isAnnouncedEarlier = (winner: Event, loser: Event) =>
  winner.step === "deprecated" &&
  winner.source.shipped &&
  !["gate", "api"].includes(winner.subject.type) &&
  !loser.forecast &&
  compareMinors(loser.version, firstOf(winner)) < 0;

/** The winner takes what only the loser has: the way out and, if they agree on the date, the notes. */
function absorb(winner: Event, loser: Event): void {
  if (loser.replacements?.length && (!winner.replacements?.length || loser.source.type === "guide")) {
    winner.replacements = loser.replacements;
  }
  if (loser.advice) winner.advice ??= loser.advice;
  if (isAnnouncedEarlier(winner, loser)) {
    Object.assign(winner, { version: loser.version, earliest: loser.earliest, source: loser.source });
  }
  if (!overlap(winner, loser)) return;
  if (loser.told) winner.told = [...(winner.told ?? []), ...loser.told];
  if (!winner.source.url && loser.source.url && loser.source.type === "guide") {
    winner.source = { ...winner.source, url: loser.source.url };
  }
  if (!winner.earliest || loser.forecast) return;
  if (compareMinors(firstOf(loser), winner.earliest) > 0) winner.earliest = minorOf(firstOf(loser));
  if (compareMinors(loser.version, winner.version) < 0) winner.version = loser.version;
  if (compareMinors(winner.earliest, winner.version) === 0) {
    delete winner.earliest;
    // A note only dates what the better source has shown.
    if (loser.source.type !== "note") winner.source = loser.source;
  }
}

/** A binary shows all of a gate's state and whether other things are there, but it accepts any label. */
function isObservable({ step, forecast, subject: { type } }: Event): boolean {
  if (type === "gate") return step !== "ineffective";
  // Its warning would tell if a plan to end a label had come true.
  return (step === "added" || step === "removed") && (type !== "label" || Boolean(forecast));
}

/** One subject's events, from what each source says of it. */
function settleSubject(stated: readonly Event[]): Event[] {
  const kept: Event[] = [];
  let knownThrough = "0.0";

  /** Keeps the event unless one of the better ones tells the same step, or a better source would have seen it. */
  function weigh(event: Event, better: readonly Event[]): void {
    const alike = better.filter(({ step }) => step === event.step);
    const twin = alike.find((other) => overlap(other, event));
    // Only the pages tell of a default that changed in a patch.
    const isInPatch = event.step === "default" && event.source.type === "page" && isPatch(event.version);
    const workedLonger = better.some(
      ({ step, earliest, version }) =>
        step === "ineffective" && compareMinors(event.version, earliest ?? version) < 0,
    );
    const isRefuted =
      (isObservable(event) && !isInPatch && compareMinors(event.version, knownThrough) <= 0) ||
      (event.step === "removed" && workedLonger);
    // A gate's default can flip many times, and what was taken back can be deprecated again.
    const recurs =
      event.step === "default" ||
      better.some((other) => other.step === "undeprecated" && oldestFirst(other, event) < 0);
    const winner = twin ?? (isRefuted || !recurs ? alike.at(-1) : undefined);
    if (winner) absorb(winner, event);
    else if (!isRefuted) kept.push({ ...event });
  }

  const facts = stated
    .filter(({ forecast }) => !forecast)
    .sort(
      (a, b) => rankOf(a) - rankOf(b) || compareVersions(b.knownThrough ?? "0.0", a.knownThrough ?? "0.0"),
    );
  for (const account of groupBy(facts, (event) => `${rankOf(event)} ${event.knownThrough}`).values()) {
    const better = [...kept];
    for (const event of account.sort(oldestFirst)) {
      const twin = kept.find((other) => other.step === event.step && other.version === event.version);
      weigh(event, twin ? [twin] : better);
    }
    const reach = account[0].knownThrough;
    if (reach && compareMinors(reach, knownThrough) > 0) knownThrough = reach;
  }

  // Upstream moves its dates, so of two plans the later-told one counts.
  const forecasts = stated
    .filter(({ forecast }) => forecast)
    .sort((a, b) => compareVersions(saidIn(b), saidIn(a)) || rankOf(a) - rankOf(b));
  for (const event of forecasts) weigh(event, kept);

  // What was deprecated before a source begins was there by then.
  const [first] = kept.sort(oldestFirst);
  for (const event of kept) if (first && isOpening(event)) event.version = first.version;

  // Notes go on mentioning what is gone.
  const gone = kept.sort(oldestFirst).findLast(({ step }) => step === "removed" || step === "added");
  const isFinal = gone?.step === "removed" && !gone.forecast && gone.source.type !== "note";
  return kept.filter((event) => !isFinal || oldestFirst(event, gone) <= 0);
}

const nameKey = ({ type, name }: Subject) => `${type} ${name.toLowerCase()}`;

/** Gives a note's subject the spelling that a table has for it and, where that is clear, the owner. */
function withKnownSubjects(events: readonly Event[]): Event[] {
  const tabled = listsBy(
    events.filter(({ source }) => source.type !== "note"),
    ({ subject }) => [nameKey(subject)],
  );
  return events.flatMap((event) => {
    if (event.source.type !== "note") return event;
    const { owner } = event.subject;
    const named = (tabled.get(nameKey(event.subject)) ?? []).filter(
      ({ subject }) => !owner || subject.owner?.toLowerCase() === owner.toLowerCase(),
    );
    const subjectsOf = (some: Event[]) =>
      [...groupBy(some, ({ subject }) => subjectKey(subject)).values()].map(([{ subject }]) => subject);
    // Of several owners, those to whom the same thing happened at that time.
    const agreeing = subjectsOf(named.filter((other) => other.step === event.step && overlap(other, event)));
    const all = subjectsOf(named);
    const subjects = agreeing.length > 0 ? agreeing : all.length === 1 ? all : [event.subject];
    return subjects.map((subject) => ({ ...event, subject }));
  });
}

/** Where a better source lists the kinds that went with an API version, a further one in a third party's table is a slip. */
function withoutSlips(events: Event[]): Event[] {
  const endOf = ({ subject, version }: Event) => `${subject.name} ${version}`;
  const listed = events.filter(
    ({ step, source }) => step === "removed" && !["table", "note"].includes(source.type),
  );
  const ends = new Set(listed.map(endOf));
  const known = new Set(listed.map(({ subject }) => subjectKey(subject)));
  const slips = new Set(
    events
      .filter(
        (event) =>
          event.source.type === "table" &&
          event.step === "removed" &&
          !event.forecast &&
          ends.has(endOf(event)),
      )
      .map(({ subject }) => subjectKey(subject))
      .filter((key) => !known.has(key)),
  );
  return events.filter(({ subject, source }) => source.type !== "table" || !slips.has(subjectKey(subject)));
}

/**
 * Decides between sources. A fact beats a forecast, and otherwise `SOURCE_ORDER` holds; a lesser source may
 * narrow a better one's span and add what comes after its end.
 */
export function settle(events: readonly Event[], versions: Iterable<string>): Event[] {
  const newest = newestOf([...versions].filter((version) => !isPrerelease(version)).map(minorOf));
  const isAhead = (version: string) => newest !== undefined && compareMinors(version, newest) > 0;
  const dated = events.map((event) => {
    if (event.source.shipped) return event;
    if (isAhead(event.version)) return { ...event, forecast: true };
    return event.knownThrough && isAhead(event.knownThrough) ? { ...event, knownThrough: newest } : event;
  });
  return [
    ...groupBy(withKnownSubjects(withoutSlips(dated)), ({ subject }) => subjectKey(subject)).values(),
  ].flatMap(settleSubject);
}
