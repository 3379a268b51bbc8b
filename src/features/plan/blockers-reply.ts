import { capitalised } from "../../base/text.js";
import { blockerCountOf, type Fix, fixBlocks } from "../../fleet/blockers.js";
import { countsOf, type Fleet } from "../../fleet/fleet.js";
import type { FleetRun } from "../../fleet/update.js";
import {
  blockersPhrase,
  countsPhrase,
  coverageCaveats,
  namesOf,
  targetOf,
  unknownSentence,
} from "../../fleet/wording.js";
import { ageOf, howToSendInventory } from "../../reply/inventory.js";
import { inlineList } from "../../reply/lists.js";
import {
  bold,
  channelMention,
  code,
  footnote,
  paragraph,
  plainText,
  type Reply,
  type Rich,
  rich,
  say,
  sentence,
  stacked,
} from "../../reply/reply.js";
import type { Whose } from "./whose.js";

const NAMES_SHOWN = 5;

type Known = Exclude<Whose, { type: "unknown" }>;

/** A team gets the same words whether or not the name is another team's. */
export function unknownNameReply({ clusters }: Fleet, name: string): Reply {
  if (clusters.every(({ cluster }) => cluster.share))
    return say(
      "That is not known: nothing of that name is shared with this channel. `shares` lists what is.",
    );
  return say(
    `That is not known: no team or namespace here is called \`${name.slice(0, 80)}\`. \`shares\` lists the teams.`,
  );
}

function whereOf(whose: Known): Rich {
  switch (whose.type) {
    case "teams":
      return rich(
        ", in the namespaces of ",
        inlineList(
          whose.teams.map(({ channel, name }) => ({
            ...channelMention(channel),
            text: `#${name ?? channel}`,
          })),
          NAMES_SHOWN,
        ),
      );
    case "namespaces":
      return rich(", in ", inlineList(whose.names.map(code), NAMES_SHOWN));
    case "unowned":
      return rich(", in what no team owns");
    case "all":
      return rich(whose.clusters.every(({ cluster }) => cluster.share) && ", in your namespaces");
  }
}

/** What one part of a fleet has to change, with the fixes. */
export function blockersReply(
  { plan }: Fleet,
  whose: Known,
  fixes: readonly Fix[],
  { catalog, now }: FleetRun,
): Reply {
  const { clusters } = whose;
  const counts = countsOf(clusters);
  const unknown = clusters.filter((state) => state.unknown);
  const found = capitalised(blockersPhrase(blockerCountOf(fixes), counts.open));
  const verdict = counts.open === 0 && unknown.length > 0 ? "Not known, but no blocker has been seen" : found;
  const headline = rich(bold(verdict), ` for ${targetOf(clusters)}`, whereOf(whose), ".");
  const caveats = unknownSentence(unknown, now) + coverageCaveats(clusters, catalog);
  const [oldest] = clusters.flatMap(({ inventory }) => inventory ?? []).sort((a, b) => a.takenAt - b.takenAt);
  const missing = unknown.find((state) => state.unknown === "no inventory")?.cluster;
  const { lead, thread } = fixBlocks(fixes);
  return {
    summary: plainText(headline) + caveats,
    blocks: stacked(
      paragraph(headline, plan && ` In the plan that is ${countsPhrase({ ...counts, risks: 0 })}.`, caveats),
      lead,
      footnote(
        `This covers ${namesOf(clusters)}${oldest ? ` (${clusters.length > 1 ? "the oldest: " : ""}${ageOf(oldest, now)})` : ""}.`,
        missing && sentence(` ${missing.name} has no inventory. ${howToSendInventory(missing)}`),
      ),
    ),
    thread,
  };
}
