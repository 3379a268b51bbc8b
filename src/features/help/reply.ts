import type { Catalog } from "../../model/catalog.js";
import { clusterProject } from "../../model/cluster.js";
import type { Project } from "../../model/note.js";
import { commandFor, sigsOf } from "../../model/sigs.js";
import {
  andList,
  bold,
  code,
  counted,
  footnote,
  joined,
  list,
  paragraph,
  type Reply,
  rich,
  say,
  sentence,
} from "../../reply/reply.js";

type Examples = [title: string, lines: string[]];

const CLUSTER_EXAMPLES: Examples = [
  "Hear what touches your clusters",
  [
    "`cluster prod 1.31.2`, then `cluster prod uses` with its manifests",
    "`can we use sidecars?`, `are we affected by CVE-2024-5321?`, `is prod ready for 1.32?`",
    "`subscribe deprecations, security` for alerts that open with what you use, and advice on patches",
    "`upgrade prod 1.33` for a runbook, hop by hop, and `check 1.32` with any manifest",
    "`share prod payments with #payments` and `plan 1.33` to give each team its own blockers and follow the progress",
  ],
];

const EXAMPLES: Examples[] = [
  [
    "Ask",
    [
      "`when was dockershim removed?`, a pasted error, a flag or `#119809`",
      "`what's new in 1.33 for storage`, or with filters: `sig:node kind:bug v:1.30 eviction`",
      "`digest node 1.33`, `deprecations 1.33`, `upgrade 1.28 1.31`",
    ],
  ],
  [
    "Follow",
    [
      "`subscribe node, storage` for digests, or `subscribe all weekly at 09:00 Europe/Berlin`",
      "`subscribe SidecarContainers` or `subscribe KEP-2400` to follow one feature",
      "`subscribe deprecations mine` for only what you use, `subscribe regressions` for patches that fix one",
      "`subscriptions` and `clusters` to list them; `unsubscribe node`, `cluster forget prod`",
    ],
  ],
];

const titlesOf = (projects: readonly Project[]) => andList(projects.map(({ title }) => title));

export function helpReply(projects: readonly Project[]): Reply {
  const summary = `I read ${titlesOf(projects)} release notes for you.`;
  const other = projects[1]?.name;
  const examples = clusterProject(projects) ? [CLUSTER_EXAMPLES, ...EXAMPLES] : EXAMPLES;
  return {
    summary,
    blocks: [
      paragraph(summary),
      ...examples.flatMap(([title, lines]) => [paragraph(bold(title)), list(lines.map(sentence))]),
      footnote(
        sentence(
          `\`sigs\` lists the names, and \`status\` says how fresh the notes are.${other ? ` Name another project first, as in \`subscribe ${other}\`.` : ""}`,
        ),
      ),
    ],
  };
}

export function welcomeReply(projects: readonly Project[]): Reply {
  const offer = clusterProject(projects)
    ? "and tell you what touches your clusters. Start with `/k8s cluster prod 1.31.2` and `/k8s subscribe`, or mention me with a question"
    : "for you. Mention me with a question, or run `/k8s subscribe` for digests and deprecation alerts here";
  return say(`Hello! I read ${titlesOf(projects)} release notes ${offer}. \`/k8s help\` has examples.`);
}

export function greeting({ project }: Catalog): string {
  return `Hello! Ask me about ${project.title} release notes in your own words, or paste an error. \`help\` has examples.`;
}

const MOST_LISTED = 120;

export function sigsReply(catalog: Catalog): Reply {
  const { title, groupNoun } = catalog.project;
  const prefix = commandFor(catalog.project, "subscribe");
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
      footnote(sentence(`Follow one with \`${prefix} ${busiest[0].label}\`.`)),
    ],
  };
}
