import { capitalised } from "../base/text.js";
import type { Cluster } from "../model/cluster.js";
import type { Share } from "../model/share.js";
import { ageOf, howToSendInventory } from "../reply/inventory.js";
import { inlineList } from "../reply/lists.js";
import {
  bold,
  channelMention,
  code,
  footnote,
  list,
  paragraph,
  plainText,
  type Reply,
  type Rich,
  rich,
  say,
  sentence,
  stacked,
} from "../reply/reply.js";
import { blockerCountOf, type Fix, fixBlocks } from "./blockers.js";
import { countsOf, type Fleet } from "./fleet.js";
import type { FleetRun } from "./update.js";
import type { Whose } from "./whose.js";
import {
  areUnknown,
  blockersPhrase,
  countsPhrase,
  coverageCaveats,
  namesOf,
  targetOf,
  teamLines,
  unknownSentence,
} from "./wording.js";

const NAMES_SHOWN = 5;

/** A team gets the same words whether or not the name is another team's. */
export function unknownNameReply(clusters: readonly Cluster[], name: string): Reply {
  if (clusters.every(({ share }) => share))
    return say(
      "That is not known: this channel sees only the namespaces that are shared with it. `shares` lists them.",
    );
  return say(
    `That is not known: no team, and no namespace in an inventory here, is called \`${name.slice(0, 80)}\`. \`shares\` lists the teams.`,
  );
}

/** "the namespaces of #payments". Empty for all of a channel's own clusters. */
export function whosePhrase(
  { type, names }: Whose,
  clusters: readonly Cluster[],
  shares: readonly Share[],
): Rich {
  if (type === "unowned") return rich("what no team owns");
  if (type === "all") return rich(clusters.every(({ share }) => share) && "your namespaces");
  const spans = names.map((name) => {
    const share = shares.find(({ team }) => `#${team}` === name);
    return share ? { ...channelMention(share.team), text: `#${share.teamName ?? share.team}` } : code(name);
  });
  return rich(type === "teams" && "the namespaces of ", inlineList(spans, NAMES_SHOWN));
}

/** What one part of a fleet has to change, with the fixes. */
export function blockersReply(
  { plan, clusters, shares }: Fleet,
  whose: Whose,
  fixes: readonly Fix[],
  { catalog, now }: FleetRun,
): Reply {
  const where = whosePhrase(
    whose,
    clusters.map(({ cluster }) => cluster),
    shares,
  );
  if (clusters.length === 0)
    return say("Nothing of those clusters is shared with that team. `shares` lists what is.");
  const counts = countsOf(clusters);
  const unknown = clusters.filter((state) => state.unknown);
  const found = capitalised(blockersPhrase(blockerCountOf(fixes), counts.open));
  const verdict = counts.open === 0 && unknown.length > 0 ? "Not known, but no blocker has been seen" : found;
  const headline = rich(
    bold(verdict),
    ` for ${targetOf(clusters)}`,
    where.length > 0 && rich(", in ", where),
    ".",
  );
  const caveats = unknownSentence(unknown, now) + coverageCaveats(clusters, catalog);
  const [oldest] = clusters.flatMap(({ inventory }) => inventory ?? []).sort((a, b) => a.takenAt - b.takenAt);
  const missing = unknown.find((state) => state.unknown === "no inventory")?.cluster;
  const { lead, thread } = fixBlocks(fixes);
  return {
    summary: plainText(headline) + caveats,
    blocks: stacked(
      paragraph(
        headline,
        plan && !areUnknown(clusters) && ` The plan counts ${countsPhrase({ ...counts, risks: 0 })}.`,
        caveats,
      ),
      // Several teams are named to compare them.
      whose.type === "teams" &&
        whose.names.length > 1 &&
        list(
          teamLines({
            plan,
            clusters,
            shares: shares.filter(({ team }) => whose.names.includes(`#${team}`)),
          }),
        ),
      lead,
      footnote(
        `This covers ${namesOf(clusters)}${oldest ? ` (${clusters.length > 1 ? "the oldest: " : ""}${ageOf(oldest, now)})` : ""}.`,
        missing && sentence(` ${missing.name} has no inventory. ${howToSendInventory(missing)}`),
      ),
    ),
    thread,
  };
}
