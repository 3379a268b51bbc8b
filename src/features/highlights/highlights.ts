import { groupBy } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import { changesCitedBy } from "../../model/citations.js";
import type { Event } from "../../model/event.js";
import { type Gate, gatesOf } from "../../model/gates.js";
import { arrivalOf } from "../../model/minors.js";
import type { Change } from "../../model/note.js";
import type { Subject } from "../../model/subject.js";
import { eventsBetween, type State, stateAt } from "../../model/timeline.js";
import { isPatch, minorOf } from "../../model/versions.js";

export interface Highlights {
  minor: string;
  previous: string;
  /** Each list of gates has the most written about first. */
  stable: Gate[];
  turnedOn: Gate[];
  /** By type and owner, or for APIs by version. Gates are left out: most go long after their feature is stable. */
  removed: Subject[][];
  deprecated: Subject[][];
  actions: Change[];
}

/** What most clusters would notice comes first. */
const TYPE_ORDER = ["api", "plugin", "name", "config", "field", "label", "flag", "metric"];

const needsAction = ({ actionRequired, revertedBy, reading }: Change) =>
  actionRequired && !revertedBy && !reading?.needsNoAction && reading?.audience !== "developers";

function ended(catalog: Catalog, events: Event[], step: Event["step"]): Subject[][] {
  const subjects = events
    .filter(
      (event) => event.step === step && !event.forecast && !event.earliest && event.subject.type !== "gate",
    )
    // A bare name in a note is as often a Go type as a component.
    .filter((event) => event.subject.type !== "name" || changesCitedBy(catalog, event).some(needsAction))
    .map(({ subject }) => subject)
    .sort((a, b) => TYPE_ORDER.indexOf(a.type) - TYPE_ORDER.indexOf(b.type));
  return [
    ...groupBy(
      subjects,
      ({ type, name, owner }) => `${type} ${type === "api" || type === "config" ? name : owner}`,
    ).values(),
  ];
}

export function highlightsOf(catalog: Catalog, previous: string, minor: string): Highlights {
  const gates = gatesOf(catalog).toSorted(
    (a, b) => b.changes.length + b.related.length - a.changes.length - a.related.length,
  );
  const becoming = (holds: (state: State) => unknown) =>
    gates.filter(({ subject }) => {
      const [before, after] = [previous, minor].map(
        (version) => stateAt(catalog, subject, version) as State,
      ) as [State, State];
      return after.exists && holds(after) && !holds(before) && after.certainty !== "forecast";
    });
  const stable = becoming(({ stage }) => stage === "stable");
  const events = eventsBetween(catalog, previous, minor);
  return {
    minor,
    previous,
    stable,
    turnedOn: becoming(({ onByDefault, stage }) => onByDefault && stage !== "deprecated").filter(
      (gate) => !stable.includes(gate),
    ),
    removed: ended(catalog, events, "removed"),
    deprecated: ended(catalog, events, "deprecated"),
    actions: catalog.changes.filter((change) => {
      const arrival = needsAction(change) && arrivalOf(change);
      return arrival && !isPatch(arrival) && minorOf(arrival) === minor;
    }),
  };
}
