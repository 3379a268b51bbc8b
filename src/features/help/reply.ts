import type { Catalog } from "../../model/catalog.js";
import type { Project } from "../../model/note.js";
import { sigsOf } from "../../model/sigs.js";
import {
  aside,
  bold,
  code,
  counted,
  joined,
  list,
  paragraph,
  type Reply,
  rich,
  say,
  sentence,
} from "../../reply/reply.js";

const EXAMPLES: [string, string[]][] = [
  [
    "Ask",
    [
      "`when was dockershim removed?`, a pasted error, a flag, `#119809` or `CVE-2023-5528`",
      "`what's new in 1.33 for storage`, or with filters: `sig:node kind:bug v:1.30 eviction`",
    ],
  ],
  [
    "Follow",
    [
      "`subscribe node, storage` for digests as releases appear",
      "`subscribe all weekly at 09:00 Europe/Berlin 1.33+ bugs, features`",
      "`subscribe deprecations` and `subscribe security` for alerts at once",
      "`subscriptions` to list them, `unsubscribe node` to leave",
      "`digest node 1.33` and `deprecations 1.33` for the same on demand",
    ],
  ],
  [
    "Upgrade",
    [
      "`upgrade prod 1.31` or `upgrade 1.28 1.31` for a plan, hop by hop",
      "`check 1.32` with a pasted or uploaded manifest",
      "`cluster prod 1.29.4` so that alerts name your clusters, and `cluster prod uses` with its manifests; `clusters`, `cluster forget prod`",
    ],
  ],
];

export function helpReply(projects: readonly Project[]): Reply {
  const summary = `I read ${new Intl.ListFormat("en-GB").format(projects.map(({ title }) => title))} release notes for you.`;
  const other = projects[1]?.name;
  return {
    summary,
    blocks: [
      paragraph(summary),
      ...EXAMPLES.flatMap(([title, lines]) => [paragraph(bold(title)), list(lines.map(sentence))]),
      aside(
        sentence(
          `\`sigs\` lists the names, and \`status\` says how fresh the notes are.${other ? ` Name another project first, as in \`subscribe ${other}\`.` : ""}`,
        ),
      ),
    ],
  };
}

export function welcomeReply([project]: readonly Project[]): Reply {
  return say(
    `Hello! I read ${project?.title} release notes. Mention me with a question, or run \`/k8s subscribe\` for digests and deprecation alerts here. \`/k8s help\` has examples.`,
  );
}

const MOST_LISTED = 120;

export function sigsReply(catalog: Catalog): Reply {
  const { name, title, groupNoun } = catalog.project;
  const prefix = groupNoun === "SIG" ? "subscribe" : `subscribe ${name}`;
  const sigs = [...sigsOf(catalog).values()].filter(({ current }) => current);
  const busiest = sigs.toSorted((a, b) => b.notes - a.notes).slice(0, MOST_LISTED);
  if (!busiest[0]) return say(`${title} notes name no ${groupNoun}s. \`${prefix}\` follows all of them.`);
  const summary = `${title} has ${counted(sigs.length, groupNoun)}`;
  return {
    summary,
    blocks: [
      paragraph(bold(`${summary}${sigs.length > busiest.length ? ", the busiest of them" : ""}:`)),
      paragraph(
        joined(
          sigs.filter((sig) => busiest.includes(sig)).map(({ label }) => rich(code(label))),
          ", ",
        ),
      ),
      aside(sentence(`Follow one with \`${prefix} ${busiest[0].label}\`.`)),
    ],
  };
}
