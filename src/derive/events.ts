import { groupBy } from "../base/collections.js";
import type { Event } from "../model/event.js";
import { arrivalOf, compareMinors, isAhead } from "../model/minors.js";
import type { Change } from "../model/note.js";
import type { Statement } from "../model/reading.js";
import { subjectKey } from "../model/subject.js";
import { compareVersions, isPatch, minorOf } from "../model/versions.js";
import { featuresIn, SAYS_GATE } from "./english/names.js";
import { type Resolver, subjectResolver } from "./known-subjects.js";

/** An event as one sentence gives it. */
interface Claim extends Omit<Event, "source" | "told"> {
  change: Change;
  sentence: string;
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

function claimsOf(change: Change, resolve: Resolver, stated: readonly Event[]): Claim[] {
  const { reading, revertedBy } = change;
  if (revertedBy && compareMinors(revertedBy.version, arrivalOf(change)) <= 0) return [];
  const claims = (reading?.statements ?? []).flatMap((statement) => {
    const { subjects, onByDefault, locked, sentence } = statement;
    const date = dateOf(statement, change);
    if (!date) return [];
    const step = statement.step === "restored" ? "added" : statement.step;
    return subjects.flatMap((written) => {
      const name = statement.replacements?.[written.name];
      const claim = { step, ...date, onByDefault, locked, change, sentence } as const;
      return resolve(written, claim).map(
        (subject): Claim => ({ subject, ...claim, replacements: name ? [{ name }] : undefined }),
      );
    });
  });
  return claims.flatMap((claim) => {
    const { subject, step, forecast, sentence } = claim;
    if (subject.type !== "gate")
      return step === "default" ? [] : { ...claim, onByDefault: undefined, locked: undefined };
    // "Dropped support for X on Windows" leaves the gate in place.
    if (step === "removed") {
      if (forecast || SAYS_GATE.test(sentence) || /\bgates?\b/i.test(sentence)) return claim;
      // A deprecated feature can go before its gate does.
      const isDue = stated.some(
        (event) =>
          event.step === "deprecated" &&
          event.subject.name === subject.name &&
          compareMinors(event.version, claim.version) < 0,
      );
      return isDue && featuresIn(sentence).includes(subject.name)
        ? { ...claim, step: "ineffective" as const }
        : [];
    }
    // One note often gives the stage in one sentence and the default in the next.
    const switched = claims.find(
      (other) => other.subject.name === subject.name && other.onByDefault !== undefined,
    );
    return { ...claim, onByDefault: claim.onByDefault ?? switched?.onByDefault };
  });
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

const eventOf = ({ change, sentence, ...claim }: Claim): Event => ({
  ...claim,
  source: { type: "note" },
  told: [{ change: change.id, sentence }],
});

/** What is promoted or deprecated after its removal was not removed: the note meant something near it. */
const outlives = ({ step, version, subject }: Claim, removal: Claim) =>
  step === (subject.type === "gate" ? "stable" : "deprecated") && compareMinors(version, removal.version) > 0;

/** One subject's life, as its notes tell it. */
function lifeOf(unordered: Claim[]): Event[] {
  const claims = unordered.toSorted(inOrder);
  const events: Event[] = [];
  for (const [position, claim] of claims.entries()) {
    const { subject, step, version, onByDefault, change, sentence } = claim;
    if (claim.forecast) continue;
    if (step === "removed" && claims.slice(position).some((later) => outlives(later, claim))) continue;
    // Nothing follows a gate's removal: later notes mean a namesake.
    if (subject.type === "gate" && events.at(-1)?.step === "removed" && step !== "removed") continue;

    const same = events.find((event) => event.step === step && event.version === version);
    const lastDefault = events.findLast((event) => event.onByDefault !== undefined)?.onByDefault;
    if (same?.told?.every((told) => told.change !== change.id))
      same.told.push({ change: change.id, sentence });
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

/** What the notes say happened or is planned. `stated` are the tables' events, which lend their names. */
export function noteEvents(changes: readonly Change[], stated: readonly Event[] = []): Event[] {
  const resolve = subjectResolver(changes, stated);
  const claims = changes.flatMap((change) => claimsOf(change, resolve, stated));
  return (
    [...groupBy(claims, ({ subject }) => subjectKey(subject)).values()]
      .map(lifeOf)
      // Most CamelCase words are mere types. One is a subject once something is announced for it.
      .filter((life) =>
        life.some(
          ({ subject, step }) => subject.type !== "name" || step === "deprecated" || step === "removed",
        ),
      )
      .flat()
  );
}
