import { SAYS_GATE } from "../../derive/english/names.js";
import { type ApiRemoval, apiRemovals, beyondTables, missingTables } from "../../model/apis.js";
import type { Catalog } from "../../model/catalog.js";
import { type Cve, cveIdsOf, exposureOf, findCve, severityRank } from "../../model/exposure.js";
import { arrivalOf, compareMinors, isKubernetes, isUpcoming, newestReleases } from "../../model/minors.js";
import type { Change } from "../../model/note.js";
import { compareVersions, isMinor, minorOf } from "../../model/versions.js";
import { apisAffectedBy, outlookOf } from "../alert/outlook.js";
import { type Flip, gateFlips, gateListReach } from "../timeline/history.js";
import { hopOf, type Route } from "./route.js";

/** Most serious first. */
export const CATEGORIES = [
  "removed-api",
  "action-required",
  "removal",
  "planned-removal",
  "gate-default",
  "deprecation",
  "behaviour",
  "cve",
] as const;

export type Category = (typeof CATEGORIES)[number];

/** `changes` are the notes behind an item; no note stands behind two. */
export type UpgradeItem = { hop: string; changes: Change[] } & (
  | { category: "removed-api"; removal: ApiRemoval }
  | { category: "gate-default"; flip: Flip }
  | { category: "cve"; cve: Cve }
  | { category: Exclude<Category, "removed-api" | "gate-default" | "cve">; change: Change }
);

export interface UpgradeReport extends Route {
  sigs: readonly string[];
  items: UpgradeItem[];
  warnings: string[];
}

function noteCategory(change: Change) {
  if (change.actionRequired) return "action-required";
  if (change.alerts.includes("removal")) return "removal";
  if (change.alerts.includes("deprecation")) return "deprecation";
  // Other projects file what may break under "Changed" or `[CHANGE]`.
  return change.kinds.includes("change") ? "behaviour" : undefined;
}

/** In upstream's order, which puts the gravest urgent notes first. */
function noteItems(catalog: Catalog, route: Route): UpgradeItem[] {
  const positions = new Map(catalog.notes.map((note, position) => [note, position]));
  const positionOf = ({ notes }: Change) => Math.min(...notes.map((note) => positions.get(note) ?? 0));
  const upcoming = route.hops.filter((hop) => isUpcoming(catalog, hop));
  return catalog.changes
    .filter(noteCategory)
    .sort((a, b) => positionOf(a) - positionOf(b))
    .flatMap((change): UpgradeItem[] => {
      const category = noteCategory(change);
      const planned =
        upcoming.length > 0 && upcoming.find((hop) => hop === outlookOf(catalog, change).removedIn);
      const hop = hopOf(route, change.versions);
      if (planned && !change.revertedBy)
        return [{ category: "planned-removal", hop: planned, change, changes: [change] }];
      const isTakenBack = hop && change.revertedBy && compareMinors(change.revertedBy.version, hop) <= 0;
      return category && hop && !isTakenBack ? [{ category, hop, change, changes: [change] }] : [];
    });
}

/** A note that only repeats an API's removal becomes a source of that item. */
function withApiItems(catalog: Catalog, route: Route, notes: UpgradeItem[]): UpgradeItem[] {
  const items = apiRemovals(catalog).flatMap((removal) => {
    const hop = hopOf(route, [removal.removed.version]);
    return hop ? [{ category: "removed-api" as const, hop, removal, changes: [] as Change[] }] : [];
  });
  const others = notes.filter((note) => {
    if (note.category !== "removal" && note.category !== "planned-removal") return true;
    const apis = apisAffectedBy(catalog, note.change);
    const repeated = items.find(
      ({ hop, removal }) =>
        hop === note.hop &&
        apis.some((api) => removal.apiVersions.includes(api.apiVersion) && removal.kinds.includes(api.kind)),
    );
    repeated?.changes.push(note.change);
    return !repeated;
  });
  return [...items, ...others];
}

function gateItems(catalog: Catalog, route: Route): UpgradeItem[] {
  return gateFlips(catalog).flatMap((flip) => {
    const changes = flip.note ? [flip.note.change] : [];
    // A default that was switched in a patch too may be there already.
    const hop = hopOf(route, [flip.version]);
    const isInherited = changes.some((change) => !flip.listUrl && !hopOf(route, change.versions));
    return hop && !isInherited ? [{ category: "gate-default", hop, flip, changes }] : [];
  });
}

function cveItems(catalog: Catalog, route: Route): UpgradeItem[] {
  return cveIdsOf(catalog).flatMap((id): UpgradeItem[] => {
    const cve = findCve(catalog, id);
    if (!cve) return [];
    const isFixedIn = (version: string) => ["fixed", "newer"].includes(exposureOf(cve, version).state);
    const latest = (hop: string) =>
      hop === minorOf(route.to) && !isMinor(route.to) ? route.to : `${hop}.9999`;
    const hop = route.hops.find((candidate) => isFixedIn(latest(candidate)));
    return hop && !isFixedIn(route.from) && isFixedIn(latest(minorOf(route.to)))
      ? [{ category: "cve", hop, cve, changes: cve.changes }]
      : [];
  });
}

const FOR_DEVELOPERS =
  /\b(?:developers?|client-go|apimachinery|golang|gogo|go api|e2e|framework|helper|(?:rest|typed|dynamic|metadata) client|(?:csi|dra) drivers)\b|\w\(\)/i;

/** Whether an item concerns those who build on the project's code, more than those who run it. */
export const isForDevelopers = (item: UpgradeItem) =>
  "change" in item &&
  item.change.text.length < LONGEST_DEVELOPER_NOTE &&
  FOR_DEVELOPERS.test(item.change.text);

/** A longer note mentions developers among everyone else. */
const LONGEST_DEVELOPER_NOTE = 700;

/** Lower is more serious. Within a category, hops are in order unless this says otherwise. */
function urgency(item: UpgradeItem): number {
  if (item.category === "cve") return severityRank(item.cve);
  if (item.category === "gate-default") return Number(item.flip.onByDefault === undefined);
  if (item.category === "removed-api") return Number(item.removal.removed.table === "pluto");
  if (isForDevelopers(item)) return 2;
  if (item.category === "action-required") return Number(!item.change.alerts.includes("removal"));
  // A retired gate troubles only those who still set it.
  return Number(SAYS_GATE.test(item.change.text) && !item.change.text.includes("--"));
}

function eachChangeOnce(items: UpgradeItem[]): UpgradeItem[] {
  const told = new Set<Change>();
  return items.flatMap((item) => {
    const changes = item.changes.filter((change) => !told.has(change));
    for (const change of changes) told.add(change);
    // A gate or a CVE is a fact of its own, even where its note has been told.
    return "change" in item && changes.length === 0 ? [] : [{ ...item, changes }];
  });
}

function warningsFor(catalog: Catalog, route: Route, items: UpgradeItem[]): string[] {
  const { from, to, hops } = route;
  const isPatchOnly = compareMinors(from, to) === 0;
  const reach = gateListReach(catalog);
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
    ...(isPatchOnly ? [] : [...missingTables(catalog), ...beyondTables(catalog, minorOf(to))]),
    isKubernetes(catalog) &&
      !isPatchOnly &&
      compareMinors(to, reach ?? "0.0") > 0 &&
      `The feature-gate list ${reach ? `reaches ${reach}: later` : "has not been read:"} defaults are known only where a note states them.`,
    isMinor(from) &&
      items.some(({ changes }) => changes.some((change) => isBackportedTo(change, from))) &&
      `${from} is read as ${from}.0. Give your patch version to leave out what it has through backports.`,
  ].filter((warning) => typeof warning === "string");
}

const isBackportedTo = (change: Change, minor: string) =>
  compareMinors(arrivalOf(change), minor) >= 0 &&
  change.versions.some((version) => minorOf(version) === minor);

/** Everything that can break on a route. With `sigs`, their items alone, and those that concern every SIG. */
export function upgradeReport(catalog: Catalog, route: Route, sigs: readonly string[] = []): UpgradeReport {
  const all = [
    ...withApiItems(catalog, route, noteItems(catalog, route)),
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
  return { ...route, sigs, items, warnings };
}
