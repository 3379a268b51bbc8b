import { groupBy } from "../base/collections.js";
import type { Event } from "../model/event.js";
import { arrivalOf, compareMinors, isAhead } from "../model/minors.js";
import type { Change } from "../model/note.js";
import type { Statement } from "../model/reading.js";
import { subjectKey } from "../model/subject.js";
import { compareVersions, isPatch, minorOf } from "../model/versions.js";
import { subjectResolver } from "./identity.js";

/** An event as one sentence gives it. */
interface Claim extends Omit<Event, "source" | "told"> {
  change: Change;
  statement: Statement;
}

/** When a statement's step is taken. Undefined for a plan whose date had passed when it was written. */
function dateOf({ step, version, isPlan }: Statement, change: Change) {
  const arrival = arrivalOf(change);
  if (version && step === "removed" && isAhead(version, arrival)) return { version, forecast: true };
  if (isPlan) return undefined;
  const isRecalled =
    version && version.split(".")[0] === arrival.split(".")[0] && compareMinors(version, arrival) < 0;
  return { version: isRecalled ? version : isPatch(arrival) ? arrival : minorOf(arrival) };
}

/** A note's claims, with their subjects as it writes them. */
function claimsOf(change: Change): Claim[] {
  const { reading, revertedBy } = change;
  if (revertedBy && compareMinors(revertedBy.version, arrivalOf(change)) <= 0) return [];
  return (reading?.statements ?? []).flatMap((statement) => {
    const date = dateOf(statement, change);
    const step = statement.step === "restored" ? "added" : statement.step;
    return date
      ? statement.subjects.map((subject): Claim => ({ subject, step, ...date, change, statement }))
      : [];
  });
}

/** Only a gate has a default and a lock, and it can outlive its feature. */
function withGateState(claim: Claim, ofNote: readonly Claim[], tabled: readonly Event[]): Claim | [] {
  const { subject, step, forecast, statement, change } = claim;
  if (subject.type !== "gate") return step === "default" ? [] : claim;
  if (step !== "removed") {
    // One note often gives the stage in one sentence and the default in the next.
    const switched = [claim, ...ofNote].find(
      (other) => other.subject.name === subject.name && other.statement.onByDefault !== undefined,
    );
    return { ...claim, onByDefault: switched?.statement.onByDefault, locked: statement.locked };
  }
  // "Dropped support for X on Windows" leaves the gate in place.
  if (forecast || statement.mentionsGate) return claim;
  const wasDeprecated = tabled.some(
    (event) =>
      event.step === "deprecated" &&
      event.subject.name === subject.name &&
      compareMinors(event.version, claim.version) < 0,
  );
  return wasDeprecated && change.reading?.features?.includes(subject.name)
    ? { ...claim, step: "ineffective" }
    : [];
}

/** By when they were said. Within a release, a removal and then the later PR have the last word. */
const inOrder = (a: Claim, b: Claim) =>
  compareVersions(
    a.forecast ? arrivalOf(a.change) : a.version,
    b.forecast ? arrivalOf(b.change) : b.version,
  ) ||
  Number(a.step === "removed") - Number(b.step === "removed") ||
  (a.change.prs[0] ?? Number.MAX_SAFE_INTEGER) - (b.change.prs[0] ?? Number.MAX_SAFE_INTEGER);

/** Later notes often repeat a step in passing. It is news again only after the opposite step. */
function isNew({ subject, step, version, onByDefault }: Claim, earlier: readonly Event[]): boolean {
  const last = earlier.at(-1);
  if (!last) return true;
  // Without its program, each note may be about another flag.
  if (subject.type === "flag" && !subject.owner) return last.step !== step || last.version !== version;
  if (step === "added") return last.step === "removed";
  if (step === "alpha" || step === "default") return false;
  if (step === "removed" || step === "deprecated") {
    const opposite = step === "removed" ? "added" : "undeprecated";
    const latest = earlier.findLast((event) => [step, opposite, "removed"].includes(event.step));
    return !latest || latest.step === opposite;
  }
  const isBetaAgain =
    step === "beta" && last.step === "default" && !last.onByDefault && onByDefault !== false;
  return isBetaAgain || !earlier.some((event) => event.step === step);
}

function eventOf({ change, statement: { sentence, replacements }, ...claim }: Claim): Event {
  const name = replacements?.[claim.subject.name];
  return {
    ...claim,
    replacements: name ? [{ name }] : undefined,
    source: { type: "note" },
    told: [{ change: change.id, sentence }],
  };
}

/** What is promoted or deprecated after its removal was not removed: the note meant something near it. */
const outlives = ({ step, version, subject }: Claim, removal: Claim) =>
  step === (subject.type === "gate" ? "stable" : "deprecated") && compareMinors(version, removal.version) > 0;

/** One subject's events, from its notes alone. */
function timelineOf(unordered: Claim[]): Event[] {
  const claims = unordered.toSorted(inOrder);
  const events: Event[] = [];
  for (const [position, claim] of claims.entries()) {
    const { subject, step, version, onByDefault, change, statement } = claim;
    if (claim.forecast) continue;
    if (step === "removed" && claims.slice(position).some((later) => outlives(later, claim))) continue;
    // Nothing follows a gate's removal: later notes mean a namesake.
    if (subject.type === "gate" && events.at(-1)?.step === "removed" && step !== "removed") continue;

    const same = events.find((event) => event.step === step && event.version === version);
    const lastDefault = events.findLast((event) => event.onByDefault !== undefined)?.onByDefault;
    if (same?.told?.every((citation) => citation.change !== change.id))
      same.told.push({ change: change.id, sentence: statement.sentence });
    if (same && claim.locked) same.locked = true;
    if (isNew(claim, events)) events.push(eventOf(claim));
    else if (
      (onByDefault !== undefined && onByDefault !== lastDefault) ||
      (claim.locked && !events.at(-1)?.locked)
    )
      events.push(eventOf({ ...claim, step: "default" }));
  }
  // A forecast gives way to a later one, to a reprieve and to the removal itself.
  const last = claims.findLast(({ step }) => step === "removed" || step === "undeprecated");
  const isOpen = last?.forecast && events.at(-1)?.step !== "removed";
  return isOpen ? [...events, eventOf(last)].sort((a, b) => compareVersions(a.version, b.version)) : events;
}

/** What the notes say happened or is planned. The tables' events lend their subjects. */
export function noteEvents(changes: readonly Change[], tabled: readonly Event[]): Event[] {
  const written = changes.map(claimsOf);
  const resolve = subjectResolver(
    tabled,
    written.flat(),
    changes.flatMap(({ reading }) => reading?.gates ?? []),
  );
  const claims = written
    .map((ofNote) => ofNote.flatMap((claim) => resolve(claim).map((subject) => ({ ...claim, subject }))))
    .flatMap((ofNote) => ofNote.flatMap((claim) => withGateState(claim, ofNote, tabled)));
  return (
    [...groupBy(claims, ({ subject }) => subjectKey(subject)).values()]
      .map(timelineOf)
      // Most CamelCase words are mere types. One is a subject once something is announced for it.
      .filter((events) =>
        events.some(
          ({ subject, step }) => subject.type !== "name" || step === "deprecated" || step === "removed",
        ),
      )
      .flat()
  );
}
