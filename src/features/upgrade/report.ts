import { type Assessment, assess } from "../../assessment/assess.js";
import type { Catalog } from "../../model/catalog.js";
import { endsOnlyGates } from "../../model/citations.js";
import { cvesOf, isFixedIn, severityRank } from "../../model/exposure.js";
import { arrivalOf, compareMinors, isUpcoming, newestReleases } from "../../model/minors.js";
import type { Change } from "../../model/note.js";
import { plannedRemoval } from "../../model/removal.js";
import { coveredThrough, stateAt } from "../../model/timeline.js";
import { compareVersions, isMinor, minorOf, ownVersions } from "../../model/versions.js";
import { apiItems, gateItems, tableOnlyItems } from "./event-items.js";
import { audienceOf, CATEGORIES, type UpgradeItem } from "./item.js";
import { hopOf, type Route } from "./route.js";
import type { Setup } from "./setup.js";

export interface UpgradeReport extends Route {
  sigs: readonly string[];
  items: UpgradeItem[];
  warnings: string[];
  /** Present where there is an inventory. */
  assessment?: Assessment;
}

function noteCategory(change: Change) {
  if (change.actionRequired) return "action-required";
  if (change.alerts.includes("removal")) return "removal";
  if (change.alerts.includes("deprecation")) return "deprecation";
  if (change.reading?.requirement) return "requirement";
  // Other projects file what may break under "Changed" or `[CHANGE]`.
  return change.reading?.behaviour || change.kinds.includes("change") ? "behaviour" : undefined;
}

/** A note's change that is behind a gate "on by default", which a later patch of the minor turned off. */
function isTurnedOffAgain(catalog: Catalog, change: Change, hop: string, { to }: Route): boolean {
  // The tables describe a minor's later patches, and the note its first release.
  if (change.versions.includes(to)) return false;
  const turnedOn = (change.reading?.statements ?? [])
    .flatMap(({ onByDefault, subjects }) => (onByDefault ? subjects : []))
    .flatMap(({ name }) => stateAt(catalog, { type: "gate", name }, minorOf(to) === hop ? to : hop) ?? []);
  return turnedOn.length > 0 && turnedOn.every(({ exists, onByDefault }) => exists && onByDefault === false);
}

/** In upstream's order, which puts the gravest urgent notes first. */
function noteItems(catalog: Catalog, route: Route): UpgradeItem[] {
  const positions = new Map(catalog.notes.map((note, position) => [note, position]));
  const positionOf = ({ notes }: Change) => Math.min(...notes.map((note) => positions.get(note) ?? 0));
  const upcoming = route.hops.filter((hop) => isUpcoming(catalog, hop));
  const own = new Set(ownVersions(catalog.releases.keys()));
  return catalog.changes
    .filter(noteCategory)
    .sort((a, b) => positionOf(a) - positionOf(b))
    .flatMap((change): UpgradeItem[] => {
      const category = noteCategory(change);
      const planned =
        upcoming.length > 0 && upcoming.find((hop) => hop === plannedRemoval(catalog, change).removedIn);
      const hop = hopOf(
        route,
        change.versions.filter((version) => own.has(version)),
      );
      if (planned && !change.revertedBy)
        return [{ category: "planned-removal", hop: planned, change, changes: [change] }];
      const isTakenBack = hop && change.revertedBy && compareMinors(change.revertedBy.version, hop) <= 0;
      if (hop && category === "behaviour" && isTurnedOffAgain(catalog, change, hop, route)) return [];
      return category && hop && !isTakenBack ? [{ category, hop, change, changes: [change] }] : [];
    });
}

function cveItems(catalog: Catalog, route: Route): UpgradeItem[] {
  return [...cvesOf(catalog).values()].flatMap((cve): UpgradeItem[] => {
    const latest = (hop: string) =>
      hop === minorOf(route.to) && !isMinor(route.to) ? route.to : `${hop}.9999`;
    const hop = route.hops.find((candidate) => isFixedIn(cve, latest(candidate)));
    return hop && !isFixedIn(cve, route.from) && isFixedIn(cve, latest(minorOf(route.to)))
      ? [{ category: "cve", hop, cve, changes: cve.changes }]
      : [];
  });
}

/** Lower is more serious. Within a category, hops are in order unless this says otherwise. */
function urgency(item: UpgradeItem): number {
  if ("cve" in item) return severityRank(item.cve);
  if ("flip" in item) return Number(item.flip.onByDefault === undefined);
  if ("removals" in item) {
    const [{ subject, source }] = item.removals;
    return Number(subject.type === "gate" || source.type === "table");
  }
  if (audienceOf(item) === "developers") return 2;
  if (item.category === "action-required") return Number(!item.change.alerts.includes("removal"));
  if (item.category === "behaviour") return Number(item.change.reading?.behaviour?.type === "stop");
  return Number(endsOnlyGates(item.change));
}

function eachChangeOnce(items: UpgradeItem[]): UpgradeItem[] {
  const listed = new Set<Change>();
  return items.flatMap((item) => {
    // What a note requires or changes is an item of its own, also where it tells of an API or a gate.
    const isOwn = ({ actionRequired, reading }: Change) =>
      "change" in item || "cve" in item || !(actionRequired || reading?.behaviour);
    const changes = item.changes.filter((change) => !listed.has(change) && isOwn(change));
    for (const change of changes) listed.add(change);
    // A gate or a CVE is a fact of its own, even where its note is listed already.
    return "change" in item && changes.length === 0 ? [] : [{ ...item, changes }];
  });
}

function tableWarnings(catalog: Catalog, to: string): string[] {
  return Object.entries({ api: "API removals", gate: "gate defaults" }).flatMap(([type, what]) => {
    const reach = coveredThrough(catalog, type as "api" | "gate");
    if (!reach) return `No table of ${what} has been read, so they are known only where a note states them.`;
    return compareMinors(to, reach) > 0
      ? `After ${reach}, ${what} are known only where a note states them.`
      : [];
  });
}

function warningsFor(catalog: Catalog, route: Route, items: UpgradeItem[]): string[] {
  const { from, to, hops } = route;
  const isPatchOnly = compareMinors(from, to) === 0;
  const unread = hops.filter((hop) => !newestReleases(catalog).has(hop));
  const newestRead = newestReleases(catalog).get(minorOf(to));
  const isBeyondNotes =
    newestRead &&
    (isMinor(to)
      ? isPatchOnly && compareVersions(from, newestRead) >= 0
      : compareVersions(to, newestRead) > 0);
  return [
    ...unread.map((hop) =>
      isUpcoming(catalog, hop)
        ? `${hop} is not released yet, as far as the notes tell: this is only what has been announced for it.`
        : `The notes of ${hop} have not been read, so its changes are missing. Run \`sigwatch sync\`.`,
    ),
    isBeyondNotes && `The notes of ${minorOf(to)} end at ${newestRead}: what later patches bring is unknown.`,
    ...(catalog.project.runsOnClusters && !isPatchOnly ? tableWarnings(catalog, to) : []),
    isMinor(from) &&
      items.some(({ changes }) => changes.some((change) => isBackportedTo(change, from))) &&
      `${from} is read as ${from}.0. Give your patch version to leave out what it has through backports.`,
  ].filter((warning) => typeof warning === "string");
}

const isBackportedTo = (change: Change, minor: string) =>
  compareMinors(arrivalOf(change), minor) >= 0 &&
  change.versions.some((version) => minorOf(version) === minor);

/** Everything that can break on a route. With `sigs`, their items alone, and those that concern every SIG. */
export function upgradeReport(
  catalog: Catalog,
  route: Route,
  sigs: readonly string[] = [],
  { inventory, provider }: Setup = {},
): UpgradeReport {
  const all = [
    ...apiItems(catalog, route),
    ...noteItems(catalog, route),
    ...tableOnlyItems(catalog, route),
    ...gateItems(catalog, route),
    ...cveItems(catalog, route),
  ].sort(
    (a, b) =>
      CATEGORIES.indexOf(a.category) - CATEGORIES.indexOf(b.category) ||
      urgency(a) - urgency(b) ||
      compareVersions(a.hop, b.hop),
  );
  const sigsOfItem = (item: UpgradeItem) => item.changes.flatMap((change) => change.sigs);
  const isForEveryone = ({ category }: UpgradeItem) =>
    sigs.length === 0 || category === "removed-api" || category === "cve";
  const wanted = all.filter(
    (item) => isForEveryone(item) || sigsOfItem(item).some((sig) => sigs.includes(sig)),
  );
  const unlabelled = all.filter((item) => !isForEveryone(item) && sigsOfItem(item).length === 0).length;

  const items = eachChangeOnce(wanted);
  const warnings = warningsFor(catalog, route, items);
  if (unlabelled > 0) {
    const noun = catalog.project.groupNoun;
    warnings.push(`Left out for having no ${noun}: ${unlabelled}. Ask without a ${noun} to see every item.`);
  }
  const assessment = inventory && assess(catalog, inventory, { ...route, provider });
  return { ...route, sigs, items, warnings, assessment };
}
