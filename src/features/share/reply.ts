import { groupBy } from "../../base/collections.js";
import { clusterNames } from "../../fleet/wording.js";
import { ALL_CLUSTERS, type Share } from "../../model/share.js";
import { inlineList } from "../../reply/lists.js";
import {
  type Block,
  channelMention,
  code,
  counted,
  footnote,
  paragraph,
  plainText,
  type Reply,
  type Rich,
  rich,
  say,
  section,
  sentence,
  stacked,
  userMention,
} from "../../reply/reply.js";

export const SHARE_USAGE =
  "Let a team's channel see its own namespaces with `share prod payments-*, checkout with #payments`, or `share all …` for every cluster.";

const NAMESPACES_NAMED = 20;

export interface ShareChange {
  type: "started" | "ended";
  owner: string;
  team: string;
  user: string;
  clusters: string[];
  namespaces: string[];
  /** The names that the team's channel uses for clusters whose own names are taken there. */
  renamed?: string[];
  /** A share of all clusters has become one for each of the others. */
  isSplit?: boolean;
}

const clustersOf = (names: readonly string[]) =>
  names.includes(ALL_CLUSTERS) ? "every cluster" : clusterNames(names);

/** "`payments-*`, `checkout` on prod and edge". */
const scopeOf = ({ clusters, namespaces }: Pick<ShareChange, "clusters" | "namespaces">): Rich =>
  rich(inlineList(namespaces.map(code), NAMESPACES_NAMED), ` on ${clustersOf(clusters)}`);

function teamGuide({ renamed = [] }: ShareChange): Block {
  return footnote(
    renamed.length > 0 && `A cluster here has the same name, so ask for ${clusterNames(renamed)}. `,
    sentence(
      "Ask `what do we need to change?` or `who uses cephfs?`, and `subscribe deprecations mine` for alerts on what you use. `shares` lists what is shared, and `unshare all` ends it.",
    ),
  );
}

/** What each of the two channels is told. */
export function shareNotices(change: ShareChange): { channel: string; reply: Reply }[] {
  const { type, owner, team, user } = change;
  const scope = scopeOf(change);
  const where = clustersOf(change.clusters);
  const notice = (channel: string, summary: string, text: Rich, ...rest: Block[]) => ({
    channel,
    reply: { summary, blocks: [paragraph(userMention(user), text), ...rest] },
  });
  if (type === "started") {
    return [
      notice(
        owner,
        `Namespaces of ${where} are now shared with a team.`,
        rich(" shared ", scope, " with ", channelMention(team), ", read-only."),
      ),
      notice(
        team,
        `Namespaces of ${where} are now shared with this channel.`,
        rich(" shared ", scope, " from ", channelMention(owner), " with this channel, read-only."),
        teamGuide(change),
      ),
    ];
  }
  const summary = `Namespaces of ${where} are no longer shared.`;
  return [
    notice(owner, summary, rich(" stopped sharing ", scope, " with ", channelMention(team), ".")),
    notice(
      team,
      summary,
      rich(
        " stopped sharing ",
        scope,
        " from ",
        channelMention(owner),
        " with this channel, so answers, alerts and plans here no longer cover that.",
      ),
    ),
  ];
}

function replyOf(text: Rich, ...rest: (Block | false | undefined)[]): Reply {
  return { summary: plainText(text), blocks: stacked(paragraph(text), ...rest) };
}

/** `matched` has the namespaces in the inventories that each pattern matches, and is absent where there is no inventory. */
export function startedReply(change: ShareChange, matched: Map<string, string[]> | undefined): Reply {
  const found = [...new Set([...(matched?.values() ?? [])].flat())].sort();
  const unmatched = change.namespaces.filter((pattern) => matched?.get(pattern)?.length === 0);
  const hasPattern = change.namespaces.some((pattern) => pattern.includes("*"));
  return replyOf(
    rich(
      channelMention(change.team),
      " now sees ",
      scopeOf(change),
      ", and nothing else that is not shared with it.",
    ),
    hasPattern &&
      found.length > 0 &&
      footnote(
        `At present that is ${counted(found.length, "namespace")}: `,
        inlineList(found.map(code), NAMESPACES_NAMED),
        ".",
      ),
    unmatched.length > 0 &&
      paragraph(
        "No object in the inventory is in ",
        inlineList(unmatched.map(code), NAMESPACES_NAMED),
        ". Check the spelling, and that the manifests name their namespace.",
      ),
    !matched && footnote("There is no inventory yet, so there is nothing for the team to see."),
  );
}

export function endedReply(changes: readonly ShareChange[]): Reply {
  const lines = changes.map((change) =>
    rich(channelMention(change.team), " no longer sees ", scopeOf(change), "."),
  );
  return replyOf(
    lines[0] ?? [],
    ...lines.slice(1).map((line) => paragraph(line)),
    changes.some(({ isSplit }) => isSplit) &&
      footnote(
        "The other clusters stay shared, each by its name. A cluster that is added later will not be.",
      ),
  );
}

function shareLines(shares: readonly Share[], sideOf: (share: Share) => string): Rich[] {
  return [...groupBy(shares, (share) => `${sideOf(share)} ${share.namespaces}`).values()].map((alike) =>
    rich(
      channelMention(sideOf(alike[0])),
      ": ",
      scopeOf({ ...alike[0], clusters: alike.map(({ cluster }) => cluster) }),
    ),
  );
}

export function sharesReply({ given, received }: { given: Share[]; received: Share[] }): Reply {
  if (given.length + received.length === 0) return say(`Nothing is shared here. ${SHARE_USAGE}`);
  const ways = [
    given.length > 0 && "`unshare CLUSTER with #channel`",
    received.length > 0 && "`unshare CLUSTER`",
  ];
  return {
    summary: "What is shared here",
    blocks: [
      ...section(
        "This channel shares with",
        shareLines(given, ({ team }) => team),
      ),
      ...section(
        "This channel sees, read-only, from",
        shareLines(received, ({ owner }) => owner),
      ),
      footnote(sentence(`${ways.filter(Boolean).join(" or ")} ends one.`)),
    ],
  };
}
