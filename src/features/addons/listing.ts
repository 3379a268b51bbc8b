import { otherAddonsIn } from "../../assessment/addons/installed.js";
import { addonTitle } from "../../assessment/addons/wording.js";
import { assess, upgradeOf } from "../../assessment/assess.js";
import { shortList } from "../../base/text.js";
import type { Fit } from "../../model/addon.js";
import type { Catalog } from "../../model/catalog.js";
import type { Cluster } from "../../model/cluster.js";
import { ageOf, howToSendInventory, versionOf, visiblePart } from "../../reply/inventory.js";
import {
  bold,
  counted,
  footnote,
  list,
  paragraph,
  type Reply,
  rich,
  say,
  stacked,
} from "../../reply/reply.js";
import type { StoredInventory } from "../../store/inventories.js";
import { fitSentences } from "./fit.js";

const ORDER: Fit[] = ["too-old", "too-new", "unknown", "supported"];
const LEAD_LINES = 10;
const MOST_OTHERS_NAMED = 30;

/** A cluster's add-ons, each with its fit for the target. Those that need work are first. */
export function addonListing(
  catalog: Catalog,
  cluster: Cluster,
  inventory: StoredInventory | undefined,
  now: number,
  to?: string,
): Reply {
  const { name } = cluster;
  if (!inventory)
    return say(
      `The add-ons of ${name} are not known: I have no inventory of it. ${howToSendInventory(cluster)}`,
    );
  const { addons, uses, target } = assess(catalog, inventory, { ...upgradeOf(cluster, to), now });
  const others = otherAddonsIn(uses);
  const count = (...fits: Fit[]) => addons.filter(({ fit }) => fits.includes(fit)).length;
  const total = addons.length + others.length;
  const summary =
    total === 0
      ? `I have found no add-on that I know on ${visiblePart(cluster)}.`
      : `${cluster.share ? `Your part of ${name}` : name} has ${counted(total, "add-on")}. For ${target}: ${count("too-old", "too-new")} to change, ${count("supported")} supported, ${count("unknown") + others.length} not known.`;
  const lines = addons
    .toSorted((a, b) => ORDER.indexOf(a.fit) - ORDER.indexOf(b.fit))
    .map((addon) => fitSentences(catalog, rich(bold(addonTitle(addon))), addon));
  return {
    summary,
    blocks: stacked(
      paragraph(bold(summary)),
      list(lines.slice(0, LEAD_LINES)),
      others.length > 0 && paragraph(`I know nothing of these: ${shortList(others, MOST_OTHERS_NAMED)}.`),
      footnote(
        `${name} runs ${versionOf(cluster)}; ${ageOf(inventory, now)}${inventory.partial ? ", in part" : ""}. `,
        "Outside kube-system, an image that I do not know is not listed.",
        lines.length > LEAD_LINES && ` ${lines.length - LEAD_LINES} more are in the thread.`,
      ),
    ),
    thread: lines.length > LEAD_LINES ? [list(lines.slice(LEAD_LINES))] : undefined,
  };
}
