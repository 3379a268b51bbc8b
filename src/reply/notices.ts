import { groupBy } from "../base/collections.js";
import type { Cluster } from "../model/cluster.js";
import type { Project } from "../model/note.js";
import { minorOf } from "../model/versions.js";
import {
  aside,
  type Block,
  bold,
  counted,
  heading,
  list,
  paragraph,
  type Reply,
  rich,
  type Span,
  sentence,
} from "./reply.js";

export const channelMention = (id: string): Span => ({ text: `#${id}`, mention: { type: "channel", id } });

/** `2026-03-01 14:05 UTC`. */
export function utcTime(time: number): string {
  return `${new Date(time).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

export function pausedNotice(channel: string, reason: string): Reply {
  return {
    summary: "sigwatch has paused a subscription of yours, because it cannot post in its channel.",
    blocks: [
      paragraph(bold("Your subscription in "), channelMention(channel), bold(" is paused.")),
      paragraph(sentence(reason)),
      aside("Nothing is lost: what is waiting will be posted once sigwatch can post there again."),
    ],
  };
}

const REFUSED = "Part of a message could not be posted.";

/** Undefined for such a notice itself, or one refusal could lead to another for ever. */
export function refusedNotice({ summary }: Reply): Reply | undefined {
  if (summary === REFUSED) return undefined;
  return {
    summary: REFUSED,
    blocks: [
      paragraph(`${REFUSED} It was about this: ${summary.slice(0, 300)}`),
      aside(sentence("`digest VERSION` and `deprecations VERSION` show the same content.")),
    ],
  };
}

export function staleWarning(project: Project, since: number): Block {
  return paragraph(
    bold("These notes are stale: "),
    `${project.title} has not been read in full since ${utcTime(since)}, so newer releases may be missing.`,
  );
}

export function staleNotice(project: Project, { since, error }: { since: number; error?: string }): Reply {
  const summary = `${project.title} release notes are stale: sigwatch could not read them since ${utcTime(since)}.`;
  return {
    summary,
    blocks: [
      paragraph(bold(summary)),
      paragraph(
        "Silence here does not mean that nothing was deprecated. What was missed is posted once they can be read again.",
      ),
      aside(error, " ", sentence("`status` shows each source.")),
    ],
  };
}

export function endOfLifeReminder(
  ending: readonly { cluster: Cluster; date: string; daysLeft: number }[],
): Reply {
  const groups = [...groupBy(ending, ({ cluster, date }) => `${date} ${minorOf(cluster.version)}`)]
    .sort()
    .map(([, group]) => group);
  const soonest = Math.min(...ending.map(({ daysLeft }) => daysLeft));
  const when = (days: number) => (days === 0 ? "today" : `in ${counted(days, "day")}`);
  const [first] = ending.map(({ cluster }) => cluster.name);
  const subject = ending.length === 1 ? `Cluster ${first} reaches` : `${ending.length} clusters reach`;
  return {
    summary: `${subject} end of life${groups.length > 1 ? ", the first" : ""} ${when(soonest)}.`,
    blocks: [
      heading("End of life is near"),
      list(
        groups.map((group) => {
          const { cluster, date, daysLeft } = group[0];
          return rich(
            bold(group.map(({ cluster }) => cluster.name).join(", ")),
            ` on ${minorOf(cluster.version)}: support ends ${when(daysLeft)}, on ${date}.`,
          );
        }),
      ),
      aside(sentence(`\`upgrade ${first}\` lists what the next minor breaks.`)),
    ],
  };
}
