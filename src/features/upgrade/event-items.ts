import { groupBy, unique } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import { changesCitedBy } from "../../model/citations.js";
import type { Event } from "../../model/event.js";
import { compareMinors } from "../../model/minors.js";
import { apiRemovals, isTabledRemoval } from "../../model/removal.js";
import { isApi } from "../../model/subject.js";
import { coveredThrough, eventsBetween, stateAt } from "../../model/timeline.js";
import { compareVersions, isMinor, minorOf } from "../../model/versions.js";
import type { UpgradeItem } from "./item.js";
import { hopOf, type Route } from "./route.js";

const citedChanges = (catalog: Catalog, events: readonly Event[]) =>
  unique(events.flatMap((event) => changesCitedBy(catalog, event)));

export function apiItems(catalog: Catalog, route: Route): UpgradeItem[] {
  return apiRemovals(catalog).flatMap((removals) => {
    const hop = hopOf(route, [removals[0].version]);
    const changes = citedChanges(catalog, removals).filter((change) => hopOf(route, change.versions) === hop);
    return hop ? { category: "removed-api", hop, removals, changes } : [];
  });
}

const startOf = ({ from }: Route) => (isMinor(from) ? `${from}.0` : from);

/** What the tables show to be gone although no note says so. */
export function tableOnlyItems(catalog: Catalog, route: Route): UpgradeItem[] {
  const uncited = eventsBetween(catalog, startOf(route), route.to).filter(
    (event) => isTabledRemoval(event) && !isApi(event.subject) && !event.told,
  );
  const groups = groupBy(
    uncited,
    ({ subject, earliest, version }) => `${subject.type} ${subject.owner} ${earliest} ${version}`,
  );
  return [...groups.values()].map((removals) => {
    const { earliest, version, forecast } = removals[0];
    // Of a span, the first hop that may bring it.
    const hop = route.hops.find((candidate) => compareVersions(candidate, minorOf(earliest ?? version)) >= 0);
    return {
      category: forecast ? "planned-removal" : "removal",
      hop: hop ?? minorOf(version),
      removals,
      changes: [],
    };
  });
}

/** The step that changes what a cluster gets by default between two versions, if one does. */
function flipOf(catalog: Catalog, events: [Event, ...Event[]], from: string, to: string): Event | undefined {
  const { subject } = events[0];
  const [before, after] = [stateAt(catalog, subject, from), stateAt(catalog, subject, to)];
  const last = events.findLast(({ step }) => step !== "removed");
  if (!last || !before || !after?.exists) return undefined;
  if (after.onByDefault === undefined) return last.step === "beta" ? last : undefined;
  // A gate that is born deprecated and off switches an old behaviour off.
  const isNew = !before.exists || before.onByDefault === undefined;
  const flips = !isNew
    ? before.onByDefault !== after.onByDefault
    : after.onByDefault
      ? last.step === "beta" || last.step === "default"
      : !before.exists && last.step === "deprecated";
  return flips ? { ...last, onByDefault: after.onByDefault } : undefined;
}

/** A cluster sees only where each hop ends up. */
export function gateItems(catalog: Catalog, route: Route): UpgradeItem[] {
  const reach = coveredThrough(catalog, "gate");
  return route.hops.flatMap((hop, position) => {
    const from = route.hops[position - 1] ?? startOf(route);
    const to = hop === minorOf(route.to) ? route.to : hop;
    const passed = eventsBetween(catalog, from, to).filter(({ subject }) => subject.type === "gate");
    return [...groupBy(passed, ({ subject }) => subject.name).values()].flatMap((events) => {
      const flip = flipOf(catalog, events, from, to);
      const changes = citedChanges(catalog, events);
      // A default that was switched in a patch too may be there already.
      const isInherited =
        flip?.source.type === "note" && changes.every((change) => !hopOf(route, change.versions));
      // A name that the tables lack, in a version that they cover, is no gate of the cluster's programs.
      const isUnknown = flip?.source.type === "note" && reach && compareMinors(hop, reach) <= 0;
      return flip && !isInherited && !isUnknown ? { category: "gate-default", hop, flip, changes } : [];
    });
  });
}
