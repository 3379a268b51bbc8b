import type { Catalog } from "../../model/catalog.js";
import type { Event } from "../../model/event.js";
import { isKubernetes } from "../../model/minors.js";
import { replacementAt } from "../../model/replacement.js";
import { sigTitle } from "../../model/sigs.js";
import { isApi } from "../../model/subject.js";
import { minorOf } from "../../model/versions.js";
import { mainPrLink, releaseLink, versionsLine } from "../../reply/change.js";
import { replacementAdvice, sourceLink, subjectNames } from "../../reply/event.js";
import { gistOf } from "../../reply/gist.js";
import {
  aside,
  type Block,
  bold,
  code,
  counted,
  heading,
  joined,
  list,
  paragraph,
  type Reply,
  type Rich,
  rich,
  sentence,
} from "../../reply/reply.js";
import { outlookPhrase } from "../alert/outlook.js";
import { cveHeadline } from "../cves/reply.js";
import { supportSentence } from "../support/reply.js";
import { stepWords } from "../timeline/headline.js";
import { CATEGORIES, type Category, type Removals, type UpgradeItem } from "./item.js";
import { isForDevelopers, type UpgradeReport } from "./report.js";

const WORDS: Record<Category, { title: string; noun: string; plural?: string }> = {
  "removed-api": { title: "Removed APIs", noun: "API removal" },
  "action-required": {
    title: "Action required",
    noun: "note that requires action",
    plural: "notes that require action",
  },
  removal: { title: "Removed or renamed", noun: "other removal" },
  "planned-removal": { title: "Announced for removal", noun: "announced removal" },
  "gate-default": { title: "Feature gates whose default changes", noun: "gate default" },
  deprecation: { title: "New deprecations", noun: "deprecation" },
  behaviour: { title: "Changed behaviour", noun: "other change" },
  cve: { title: "CVEs fixed", noun: "CVE fixed", plural: "CVEs fixed" },
};

const LEAD_ITEMS = 15;
/** A release that removes many APIs must leave room for its urgent notes. */
const LEAD_APIS = 9;
const LEAD_LENGTH = 130;
const FULL_LENGTH = 1200;

function flipText({ subject, onByDefault, step, locked }: Event): Rich {
  if (onByDefault === undefined)
    return rich(code(subject.name), " goes beta; its note does not say whether it is on by default.");
  const state = [step !== "default" && step, locked && "locked"].filter(Boolean).join(", ");
  return rich(
    code(subject.name),
    ` is now ${onByDefault ? "on" : "off"} by default${state && ` (${state})`}.`,
  );
}

function removalText(catalog: Catalog, removals: Removals, hop: string): Rich {
  const [first] = removals;
  const span = first.earliest ? ` between ${first.earliest} and ${first.version}` : "";
  const hasOneWayOut = removals.length === 1 || isApi(first.subject);
  return joined(
    [
      rich(subjectNames(removals.map(({ subject }) => subject)), `: ${stepWords(catalog, first)}${span}.`),
      hasOneWayOut && replacementAdvice(replacementAt(catalog, first.subject, hop)),
    ],
    " ",
  );
}

/** What an item says, without its hop and sources. */
export function itemText(catalog: Catalog, item: UpgradeItem, length = FULL_LENGTH): Rich {
  if ("removals" in item) return removalText(catalog, item.removals, item.hop);
  if ("flip" in item) return flipText(item.flip);
  if ("cve" in item) return cveHeadline(item.cve, Math.min(length, 200));
  // Only what requires action is worth a long read.
  return gistOf(item.change, item.category === "action-required" ? length : Math.min(length, 400));
}

/** Where an item comes from; each is a link where there is an address. */
export function itemSources(catalog: Catalog, item: UpgradeItem): Rich {
  const notes = item.changes
    .slice(0, 2)
    .map((change) => mainPrLink(catalog, change) ?? versionsLine(catalog, change));
  if ("removals" in item) return joined([sourceLink(item.removals[0]), ...notes]);
  if ("flip" in item) return joined([sourceLink(item.flip), ...notes]);
  if ("cve" in item) {
    const fix = item.cve.fixed.find((version) => minorOf(version) === item.hop) ?? item.cve.fixed[0];
    return joined([
      fix && rich(item.cve.fixes === "listed" ? "fixed in " : "addressed in ", releaseLink(catalog, fix)),
      ...item.changes.slice(0, 2).map((change) => mainPrLink(catalog, change)),
    ]);
  }
  const { change } = item;
  const revert = change.revertedBy && `reverted in ${change.revertedBy.version}`;
  return joined([!change.alerts.includes("removal") && outlookPhrase(catalog, change), revert, ...notes]);
}

export const cited = (sources: Rich) => (sources.length > 0 ? rich(" (", sources, ")") : []);

function sections(catalog: Catalog, items: UpgradeItem[], length: number): Block[] {
  const line = (item: UpgradeItem) =>
    rich(bold(item.hop), " ", itemText(catalog, item, length), cited(itemSources(catalog, item)));
  return CATEGORIES.flatMap((category) => {
    const own = items.filter((item) => item.category === category);
    return own.length > 0 ? [heading(WORDS[category].title), list(own.map(line))] : [];
  });
}

function counts({ items }: UpgradeReport): string {
  const parts = CATEGORIES.flatMap((category) => {
    const count = items.filter((item) => item.category === category).length;
    return count > 0 ? counted(count, WORDS[category].noun, WORDS[category].plural) : [];
  });
  return parts.join(", ") || "no removal, deprecation, required action or CVE fix in the notes read";
}

function titleOf(catalog: Catalog, { from, to, sigs }: UpgradeReport): string {
  const narrowed = sigs.map((sig) => sigTitle(catalog, sig)).join(", ");
  return `Upgrading ${catalog.project.title} ${from} to ${to}${narrowed && ` (${narrowed})`}`;
}

function opening(catalog: Catalog, report: UpgradeReport, now: number): Block[] {
  const { from, to, hops, sigs, warnings } = report;
  const kubernetes = isKubernetes(catalog);
  const lines = [
    `Found: ${counts(report)}.`,
    kubernetes &&
      hops.length > 1 &&
      `One minor at a time: ${[from, ...hops].join(" → ")}. Each item starts with its hop.`,
    kubernetes && sigs.length > 0 && "API removals and CVEs concern every SIG, so they are all listed.",
    kubernetes && supportSentence(catalog, minorOf(to), now),
  ];
  return [
    heading(titleOf(catalog, report)),
    ...lines.flatMap((line) => (line ? [paragraph(line)] : [])),
    ...(warnings.length > 0 ? [aside(sentence(warnings.join(" ")))] : []),
  ];
}

/** The whole checklist in one piece. */
export function upgradeChecklist(catalog: Catalog, report: UpgradeReport, now: number): Reply {
  return {
    summary: `${titleOf(catalog, report)}: ${counts(report)}`,
    blocks: [...opening(catalog, report, now), ...sections(catalog, report.items, FULL_LENGTH)],
  };
}

/** The most serious items on one screen, and the whole checklist in the thread. */
export function upgradeSummary(catalog: Catalog, report: UpgradeReport, now: number): Reply {
  const { items } = report;
  if (items.length <= LEAD_ITEMS / 3) return upgradeChecklist(catalog, report, now);
  const lead = items
    .filter((item, position) =>
      item.category === "removed-api" ? position < LEAD_APIS : !isForDevelopers(item),
    )
    .slice(0, LEAD_ITEMS);
  return {
    summary: `${titleOf(catalog, report)}: ${counts(report)}`,
    blocks: [
      ...opening(catalog, report, now),
      ...sections(catalog, lead, LEAD_LENGTH),
      aside(`The full checklist of ${counted(items.length, "item")} follows.`),
    ],
    thread: sections(catalog, items, FULL_LENGTH),
  };
}
