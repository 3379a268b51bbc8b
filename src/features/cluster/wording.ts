import { DateTime } from "luxon";
import { groupBy, unique } from "../../base/collections.js";
import { MINUTE } from "../../base/time.js";
import type { Cluster } from "../../model/cluster.js";
import { subjectKey } from "../../model/subject.js";
import { countOf, type Problem, UNCONFIRMED_HELM, type Use } from "../../model/use.js";
import { compareVersions } from "../../model/versions.js";
import { type Block, code, joined, list, type Rich, rich, sentence, stacked } from "../../reply/reply.js";
import type { Provenance } from "../../store/inventories.js";
import type { Finding } from "../check/findings.js";
import { findingSentence } from "../check/wording.js";

const PLACES_NAMED = 3;
const LEAD_LINES = 5;
const MOST_LINES = 100;

export const versionOf = ({ version, provider }: Cluster) =>
  provider ? `${version} on ${provider.toUpperCase()}` : version;

/** "scanned 5 minutes ago". */
export function ageOf({ origin, takenAt }: Provenance, now: number): string {
  const base = DateTime.fromMillis(now);
  const when =
    now - takenAt < MINUTE ? "just now" : DateTime.fromMillis(takenAt).toRelative({ base, locale: "en" });
  return `${origin === "scan" ? "scanned" : "inventory from"} ${when}`;
}

export const howToTell = (name: string) =>
  `Send its manifests, or the output of \`sigwatch inventory\`, after \`cluster ${name} uses\`.`;

function placeOf({ object, file, line, writer, evidence }: Use): Rich {
  if (!object) return rich(file ? code(line ? `${file}:${line}` : file) : "a file");
  const { kind, name, namespace } = object;
  // What has both a writer and a file is in a Helm release, which the file names.
  const by =
    evidence === UNCONFIRMED_HELM ? "helm, unless its chart has moved on" : writer && (file ?? writer);
  return rich(kind, name && rich(" ", code(namespace ? `${namespace}/${name}` : name)), by && ` (${by})`);
}

/** The first few of `count` places. */
export function placesOf(uses: readonly Use[], count = countOf(uses)): Rich {
  const named = uses.slice(0, PLACES_NAMED);
  const more = count - named.length;
  return rich(joined(named.map(placeOf), ", "), more > 0 && ` and ${more.toLocaleString("en")} more`);
}

/** The findings of each subject, which one change mends. */
export const bySubject = <T extends Finding>(findings: readonly T[]) => [
  ...groupBy(findings, ({ use, trouble }) => `${subjectKey(use.subject)} ${trouble}`).values(),
];

export const subjectLine = (alike: readonly [Finding, ...Finding[]]): Rich =>
  rich(placesOf(alike.map(({ use }) => use)), ": ", findingSentence(alike[0]));

/** The first few reasons why not all could be judged. */
export const doubtsOf = (problems: readonly Problem[], most: number): Rich[] =>
  unique(problems.map(({ message }) => message))
    .slice(0, most)
    .map(sentence);

/** A line for each subject. What breaks soonest is first. */
export function findingLines(findings: readonly Finding[]): Rich[] {
  const groups = bySubject(findings.toSorted((a, b) => compareVersions(a.since, b.since)));
  const lines = groups.slice(0, MOST_LINES).map(subjectLine);
  return groups.length > MOST_LINES
    ? [...lines, rich(`${groups.length - MOST_LINES} more are left out.`)]
    : lines;
}

/** The first few lines for the lead, and the rest for the thread. */
export function findingBlocks(findings: readonly Finding[]): { lead: Block[]; thread?: Block[] } {
  const lines = findingLines(findings);
  if (lines.length <= LEAD_LINES + 1) return { lead: stacked(list(lines)) };
  const rest = lines.slice(LEAD_LINES);
  return {
    lead: [list([...lines.slice(0, LEAD_LINES), rich(`${rest.length} more in the thread.`)])],
    thread: [list(rest)],
  };
}
