import { replacementAt } from "../../model/apis.js";
import type { Catalog } from "../../model/catalog.js";
import { isKubernetes } from "../../model/minors.js";
import { sigTitle } from "../../model/sigs.js";
import { minorOf } from "../../model/versions.js";
import { apiNames, replacementAdvice, tableLink } from "../../reply/api.js";
import { mainPrLink, releaseLink, versionsLine } from "../../reply/change.js";
import { gistOf } from "../../reply/gist.js";
import {
  aside,
  type Block,
  bold,
  code,
  counted,
  heading,
  joined,
  link,
  list,
  paragraph,
  type Reply,
  type Rich,
  rich,
  sentence,
} from "../../reply/reply.js";
import { outlookPhrase } from "../alert/entry.js";
import { outlookOf } from "../alert/outlook.js";
import { cveHeadline } from "../cves/reply.js";
import { supportSentence } from "../support/reply.js";
import type { Flip } from "../timeline/history.js";
import {
  CATEGORIES,
  type Category,
  isForDevelopers,
  type UpgradeItem,
  type UpgradeReport,
} from "./report.js";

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

function flipText({ name, onByDefault, stage, locked }: Flip): Rich {
  if (onByDefault === undefined)
    return rich(code(name), " goes beta; its note does not say whether it is on by default.");
  const state = [stage, locked && "locked"].filter(Boolean).join(", ");
  return rich(code(name), ` is now ${onByDefault ? "on" : "off"} by default${state && ` (${state})`}.`);
}

/** What an item says, without its hop and sources. */
export function itemText(catalog: Catalog, item: UpgradeItem, length = FULL_LENGTH): Rich {
  switch (item.category) {
    case "removed-api": {
      const advice = replacementAdvice(replacementAt(catalog, item.removal.api, item.hop));
      return rich(apiNames(item.removal), ": removed. ", advice);
    }
    case "gate-default":
      return flipText(item.flip);
    case "cve":
      return cveHeadline(item.cve, Math.min(length, 200));
    default:
      // Only what requires action is worth a long read.
      return gistOf(item.change, item.category === "action-required" ? length : Math.min(length, 400));
  }
}

/** Where an item comes from; each is a link where there is an address. */
export function itemSources(catalog: Catalog, item: UpgradeItem): Rich {
  const notes = item.changes.slice(0, 2).map((change) => mainPrLink(catalog, change));
  switch (item.category) {
    case "removed-api":
      return joined([tableLink(item.removal.removed), ...notes]);
    case "gate-default": {
      const { listUrl, note } = item.flip;
      const list = listUrl && link("gate list", listUrl);
      return joined([list, ...notes, !list && !notes[0] && note && versionsLine(catalog, note.change)]);
    }
    case "cve": {
      const fix = item.cve.fixed.find((version) => minorOf(version) === item.hop) ?? item.cve.fixed[0];
      return joined([
        fix && rich(item.cve.fixes === "listed" ? "fixed in " : "addressed in ", releaseLink(catalog, fix)),
        ...notes,
      ]);
    }
    default: {
      const { change } = item;
      const outlook =
        !change.alerts.includes("removal") && outlookPhrase(catalog, outlookOf(catalog, change));
      const revert = change.revertedBy && `reverted in ${change.revertedBy.version}`;
      return joined([outlook, revert, notes[0] ?? versionsLine(catalog, change)]);
    }
  }
}

function sections(catalog: Catalog, items: UpgradeItem[], length: number): Block[] {
  const line = (item: UpgradeItem) =>
    rich(bold(item.hop), " ", itemText(catalog, item, length), " (", itemSources(catalog, item), ")");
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
