import type { Event, KnownReplacement } from "../model/event.js";
import { subjectKey } from "../model/subject.js";

/** Gives each step of a subject's end the replacement that was checked by hand, where there is one. */
export function withReplacements(events: readonly Event[], known: readonly KnownReplacement[]): Event[] {
  const bySubject = new Map(known.map(({ subject, ...rest }) => [subjectKey(subject), rest]));
  return events.map((event) =>
    ["deprecated", "ineffective", "removed"].includes(event.step)
      ? { ...event, ...bySubject.get(subjectKey(event.subject)) }
      : event,
  );
}
