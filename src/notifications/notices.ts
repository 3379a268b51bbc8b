import { groupBy } from "../base/collections.js";
import type { Cluster } from "../model/cluster.js";
import type { Project } from "../model/note.js";
import { minorOf } from "../model/versions.js";
import {
  bold,
  counted,
  footnote,
  heading,
  list,
  paragraph,
  type Reply,
  rich,
  sentence,
  utcTime,
} from "../reply/reply.js";

export function staleNotice(project: Project, { since, error }: { since: number; error?: string }): Reply {
  const summary = `${project.title} release notes are stale: sigwatch could not read them since ${utcTime(since)}.`;
  return {
    summary,
    blocks: [
      paragraph(bold(summary)),
      paragraph(
        "Silence here does not mean that nothing was deprecated. What was missed is posted once they can be read again.",
      ),
      footnote(error, " ", sentence("`status` shows each source.")),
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
  const lines = groups.map((group) => {
    const [{ cluster, date, daysLeft }] = group;
    const names = bold(group.map(({ cluster }) => cluster.name).join(", "));
    return rich(names, ` on ${minorOf(cluster.version)}: support ends ${when(daysLeft)}, on ${date}.`);
  });
  return {
    summary: `${subject} end of life${groups.length > 1 ? ", the first" : ""} ${when(soonest)}.`,
    blocks: [
      heading("End of life is near"),
      list(lines),
      footnote(sentence(`\`upgrade ${first}\` lists what the next minor breaks.`)),
    ],
  };
}
