import type { Catalog } from "../../model/catalog.js";
import type { Event } from "../../model/event.js";
import type { Removals } from "../../model/removal.js";
import { replacementAt } from "../../model/replacement.js";
import { sigTitle } from "../../model/sigs.js";
import { isApi } from "../../model/subject.js";
import { minorOf } from "../../model/versions.js";
import { mainPrLink, noteLink, releaseLink } from "../../reply/change.js";
import { cveHeadline } from "../../reply/cves.js";
import { removalPhrase, replacementAdvice, sourceLink, subjectNames } from "../../reply/event.js";
import { wholeSentences } from "../../reply/gist.js";
import { stepWords } from "../../reply/lifecycle.js";
import {
  type Block,
  bold,
  cited,
  code,
  counted,
  footnote,
  heading,
  joined,
  list,
  paragraph,
  type Reply,
  type Rich,
  rich,
  sentence,
  stacked,
} from "../../reply/reply.js";
import { CATEGORIES, type Category, type UpgradeItem } from "./item.js";
import type { UpgradeReport } from "./report.js";

const WORDS: Record<Category, { title: string; noun: string; plural?: string }> = {
  "removed-api": { title: "Removed APIs", noun: "API removal" },
  "action-required": {
    title: "Action required",
    noun: "note that requires action",
    plural: "notes that require action",
  },
  requirement: { title: "New minimum versions", noun: "new minimum version" },
  removal: { title: "Removed or renamed", noun: "other removal" },
  "planned-removal": { title: "Announced for removal", noun: "announced removal" },
  "gate-default": { title: "Feature gates whose default changes", noun: "gate default" },
  deprecation: { title: "New deprecations", noun: "deprecation" },
  behaviour: { title: "Changed behaviour", noun: "change of behaviour", plural: "changes of behaviour" },
  cve: { title: "CVEs fixed", noun: "CVE fixed", plural: "CVEs fixed" },
};

const LEAD_ITEMS = 15;
const LEAD_LENGTH = 130;
const NOTE_LENGTH = 400;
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
  const { text, reading: { requirement, behaviour, gist } = {} } = item.change;
  const telling =
    item.category === "requirement" ? requirement : item.category === "behaviour" && behaviour?.sentence;
  if (telling && text.length > NOTE_LENGTH) return wholeSentences(telling, NOTE_LENGTH);
  // Only what requires action is worth a long read.
  if (item.category === "action-required") return wholeSentences(text, length);
  const room = Math.min(length, NOTE_LENGTH);
  return wholeSentences((text.length > room && gist) || text, room);
}

/** Where an item comes from; each is a link where there is an address. */
export function itemSources(catalog: Catalog, item: UpgradeItem): Rich {
  const notes = item.changes.slice(0, 2).map((change) => noteLink(catalog, change));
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
  return joined([!change.alerts.includes("removal") && removalPhrase(catalog, change), revert, ...notes]);
}

function sections(catalog: Catalog, items: UpgradeItem[], length: number): Block[] {
  const line = (item: UpgradeItem) =>
    rich(bold(item.hop), " ", itemText(catalog, item, length), cited(itemSources(catalog, item)));
  return CATEGORIES.flatMap((category) => {
    const own = items.filter((item) => item.category === category);
    return own.length > 0 ? [heading(WORDS[category].title), list(own.map(line))] : [];
  });
}

export function counts(items: readonly UpgradeItem[]): string {
  const parts = CATEGORIES.flatMap((category) => {
    const count = items.filter((item) => item.category === category).length;
    return count > 0 ? counted(count, WORDS[category].noun, WORDS[category].plural) : [];
  });
  return parts.join(", ") || "no removal, deprecation, required action or CVE fix in the notes read";
}

export function titleOf(catalog: Catalog, { from, to, sigs }: UpgradeReport): string {
  const narrowed = sigs.map((sig) => sigTitle(catalog, sig)).join(", ");
  return `Upgrading ${catalog.project.title} ${from} to ${to}${narrowed && ` (${narrowed})`}`;
}

/** Every item, by category. */
export const checklistOf = (catalog: Catalog, { items }: UpgradeReport) =>
  sections(catalog, items, FULL_LENGTH);

/** For a project without a runbook: the most serious items on one screen, and the checklist in the thread. */
export function upgradeSummary(catalog: Catalog, report: UpgradeReport, isWhole = false): Reply {
  const { items, warnings } = report;
  const title = titleOf(catalog, report);
  const summary = `${title}: ${counts(items)}`;
  const opening = stacked(
    heading(title),
    paragraph(`Found: ${counts(items)}.`),
    footnote(sentence(warnings.join(" "))),
  );
  const checklist = checklistOf(catalog, report);
  if (isWhole || items.length <= LEAD_ITEMS / 3) return { summary, blocks: [...opening, ...checklist] };
  return {
    summary,
    blocks: [
      ...opening,
      ...sections(catalog, items.slice(0, LEAD_ITEMS), LEAD_LENGTH),
      footnote(`The full checklist of ${counted(items.length, "item")} follows.`),
    ],
    thread: checklist,
  };
}
