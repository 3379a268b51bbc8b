import { groupBy, unique } from "../base/collections.js";
import { UNCONFIRMED_HELM } from "../model/evidence.js";
import { subjectKey } from "../model/subject.js";
import { countOf, type Problem, type Use } from "../model/use.js";
import { compareVersions } from "../model/versions.js";
import { firstLines, inlineList } from "../reply/lists.js";
import {
  type Block,
  cited,
  code,
  counted,
  joined,
  list,
  plainText,
  type Rich,
  rich,
  sentence,
  stacked,
} from "../reply/reply.js";
import { otherAddonsIn } from "./addons/installed.js";
import { addonCounts } from "./addons/wording.js";
import type { Assessment } from "./assess.js";
import { type Finding, isBlocker } from "./finding.js";

const PLACES_NAMED = 3;
const LEAD_LINES = 5;
const MOST_LINES = 100;

export const sourceUrlOf = ({ sources, sourceUrl }: Finding) =>
  sources.find(({ href }) => href)?.href ?? sourceUrl;

export const adviceOf = ({ advice }: Finding): Rich =>
  advice.length > 0 ? advice : rich("No replacement is known; see the source.");

/** A finding without its place: what, what happens and when, the source, and what to do. */
export function findingSentence(finding: Finding): Rich {
  const { name, description, sources, sourceUrl } = finding;
  const linked = sources.some(({ href }) => href)
    ? sources
    : sources.map((span) => ({ ...span, href: sourceUrl }));
  return rich(name, " ", description, cited(linked), ". ", adviceOf(finding));
}

export const fileAndLine = ({ file, line }: Pick<Use, "file" | "line">) =>
  file && `${file}${line ? `:${line}` : ""}`;

/** The object that a use is in, with its writer. A use in no object has only its file. */
export function placeOf({ object, file, line, writer, evidence }: Use): Rich {
  if (!object) return rich(file ? code(fileAndLine({ file, line }) as string) : "a file");
  const { kind, name, namespace } = object;
  // What has both a writer and a file is in a Helm release, which the file names.
  const by =
    evidence === UNCONFIRMED_HELM ? "helm, unless its chart has moved on" : writer && (file ?? writer);
  return rich(kind, name && rich(" ", code(namespace ? `${namespace}/${name}` : name)), by && ` (${by})`);
}

/** The first few of `count` places. */
export const placesOf = (uses: readonly Use[], count = countOf(uses)): Rich =>
  inlineList(uses.slice(0, PLACES_NAMED).map(placeOf), PLACES_NAMED, count);

/** The findings that one fix covers. Each group counts as one, however many objects it has. */
export const bySubject = (findings: readonly Finding[]) => [
  ...groupBy(
    findings,
    ({ use, description }) => `${subjectKey(use.subject)} ${plainText(description)}`,
  ).values(),
];

export const subjectLine = (alike: readonly [Finding, ...Finding[]]): Rich =>
  joined([placesOf(alike.map(({ use }) => use)), findingSentence(alike[0])], ": ");

export const blockerCount = (findings: readonly Finding[]) => bySubject(findings.filter(isBlocker)).length;

/** "3 blockers for 1.31". */
export function blockerSummary({ findings, target, verdict }: Assessment): string {
  if (verdict === "unjudged") return `no verdict for ${target}, because the check is incomplete`;
  const count = blockerCount(findings);
  return count > 0 ? `${counted(count, "blocker")} for ${target}` : `no known blocker for ${target}`;
}

/** The first few reasons why a check is incomplete. */
export const problemSentences = (problems: readonly Problem[], most: number): Rich[] =>
  unique(problems.map(({ message }) => message))
    .slice(0, most)
    .map(sentence);

/** A line for each subject: blockers first, and of those the ones that break soonest. */
export function findingLines(findings: readonly Finding[]): Rich[] {
  const ordered = findings.toSorted(
    (a, b) => Number(isBlocker(b)) - Number(isBlocker(a)) || compareVersions(a.since, b.since),
  );
  return firstLines(
    bySubject(ordered).map((alike) => rich(alike[0].status === "at-risk" && "At risk: ", subjectLine(alike))),
    MOST_LINES,
  );
}

/** The first few lines for the lead, and the rest for the thread. */
export function findingBlocks(findings: readonly Finding[]): { lead: Block[]; thread?: Block[] } {
  const lines = findingLines(findings);
  if (lines.length <= LEAD_LINES + 1) return { lead: stacked(list(lines)) };
  return {
    lead: [list(firstLines(lines, LEAD_LINES, "in the thread."))],
    thread: [list(lines.slice(LEAD_LINES))],
  };
}

/** So that an add-on without a verdict is never taken to be fine. */
export const addonSummary = ({ addons, uses }: Pick<Assessment, "addons" | "uses">) =>
  addonCounts(addons, otherAddonsIn(uses));
