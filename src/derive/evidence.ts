import { groupBy } from "../base/collections.js";
import { type Event, earliestOf, isOpening, overlap, SOURCE_ORDER, type Step } from "../model/event.js";
import { compareMinors, nextMinor } from "../model/minors.js";
import { subjectKey } from "../model/subject.js";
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
const statedIn = ({ knownThrough, told }: Event) =>
  knownThrough ?? minorOf(told?.at(-1)?.change.split("/")[0] ?? "0.0");

/** The table can be late. Programs warn years after a deprecation, and a metric leaves its page after its removal. */
function isAnnouncedEarlier(winner: Event, loser: Event): boolean {
  const { step, subject, source } = winner;
  if (!source.shipped || loser.forecast || compareMinors(loser.version, earliestOf(winner)) >= 0)
    return false;
  if (step === "deprecated") return !["gate", "api"].includes(subject.type);
  const isOnPage = subject.type === "metric" && source.type === "page";
  return step === "removed" && isOnPage && nextMinor(minorOf(loser.version)) === earliestOf(winner);
}

/** The winner takes what only the loser has: the replacement and, if they agree on the date, the notes. */
function mergeInto(winner: Event, loser: Event): void {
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
  if (compareMinors(earliestOf(loser), winner.earliest) > 0) winner.earliest = minorOf(earliestOf(loser));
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
function mergeSubject(events: readonly Event[]): Event[] {
  const kept: Event[] = [];
  let knownThrough = "0.0";

  /** Keeps the event unless one of the better ones has the same step, or a better source would have seen it. */
  function merge(event: Event, better: readonly Event[]): void {
    const alike = better.filter(({ step }) => step === event.step);
    const duplicate = alike.find((other) => overlap(other, event));
    // Only the pages record a default that changed in a patch.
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
    const winner = duplicate ?? (isRefuted || !recurs ? alike.at(-1) : undefined);
    if (winner) mergeInto(winner, event);
    else if (!isRefuted) kept.push({ ...event });
    else if (event.replacements) {
      // What a note calls renamed is often only deprecated so far. The new name holds all the same.
      const deprecation = better.findLast(({ step }) => step === "deprecated");
      if (deprecation) deprecation.replacements ??= event.replacements;
    }
  }

  const facts = events
    .filter(({ forecast }) => !forecast)
    .sort(
      (a, b) => rankOf(a) - rankOf(b) || compareVersions(b.knownThrough ?? "0.0", a.knownThrough ?? "0.0"),
    );
  for (const source of groupBy(facts, (event) => `${rankOf(event)} ${event.knownThrough}`).values()) {
    const better = [...kept];
    for (const event of source.sort(oldestFirst)) {
      const duplicate = kept.find((other) => other.step === event.step && other.version === event.version);
      merge(event, duplicate ? [duplicate] : better);
    }
    const covered = source[0].knownThrough;
    if (covered && compareMinors(covered, knownThrough) > 0) knownThrough = covered;
  }

  // Upstream moves its dates, so of two plans the newer one counts.
  const forecasts = events
    .filter(({ forecast }) => forecast)
    .sort((a, b) => compareVersions(statedIn(b), statedIn(a)) || rankOf(a) - rankOf(b));
  for (const event of forecasts) merge(event, kept);

  // What was deprecated before a source begins was there by then.
  const [first] = kept.sort(oldestFirst);
  for (const event of kept) if (first && isOpening(event)) event.version = first.version;

  // Notes go on mentioning what is gone.
  const gone = kept.sort(oldestFirst).findLast(({ step }) => step === "removed" || step === "added");
  const isFinal = gone?.step === "removed" && !gone.forecast && gone.source.type !== "note";
  return kept.filter((event) => !isFinal || oldestFirst(event, gone) <= 0);
}

/** Where a better source lists the kinds that went with an API version, a further one in a third party's table is a mistake. */
function withoutUnconfirmedKinds(events: Event[]): Event[] {
  const endOf = ({ subject, version }: Event) => `${subject.name} ${version}`;
  const listed = events.filter(
    ({ step, source }) => step === "removed" && !["table", "note"].includes(source.type),
  );
  const ends = new Set(listed.map(endOf));
  const known = new Set(listed.map(({ subject }) => subjectKey(subject)));
  const unconfirmed = new Set(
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
  return events.filter(
    ({ subject, source }) => source.type !== "table" || !unconfirmed.has(subjectKey(subject)),
  );
}

/**
 * Decides between sources. A fact beats a forecast, and otherwise `SOURCE_ORDER` holds; a lesser source may
 * narrow a better one's span and add what comes after its end.
 */
export function mergeEvidence(events: readonly Event[], versions: Iterable<string>): Event[] {
  const newest = newestOf([...versions].filter((version) => !isPrerelease(version)).map(minorOf));
  const isAhead = (version: string) => newest !== undefined && compareMinors(version, newest) > 0;
  const dated = events.map((event) => {
    if (event.source.shipped) return event;
    if (isAhead(event.version)) return { ...event, forecast: true };
    return event.knownThrough && isAhead(event.knownThrough) ? { ...event, knownThrough: newest } : event;
  });
  return [...groupBy(withoutUnconfirmedKinds(dated), ({ subject }) => subjectKey(subject)).values()].flatMap(
    mergeSubject,
  );
}
