import { CHECKED, type Coverage, coverageCaveat } from "../../assessment/coverage.js";
import { type Finding, isBlocker, mayBreak, STATUSES } from "../../assessment/finding.js";
import { addonSummary, fileAndLine, findingSentence, placeOf } from "../../assessment/wording.js";
import { groupBy } from "../../base/collections.js";
import { DAY } from "../../base/time.js";
import type { Problem } from "../../model/use.js";
import {
  andList,
  bold,
  counted,
  footnote,
  joined,
  list,
  paragraph,
  type Reply,
  type Rich,
  rich,
  sentence,
  stacked,
} from "../../reply/reply.js";
import type { CheckResult } from "./check.js";

const LEAD_LINES = 12;

export function findingLine(finding: Finding): Rich {
  const { use, already } = finding;
  const place = joined([fileAndLine(use), use.object && placeOf(use)], " ");
  return joined(
    [place, rich(findingSentence(finding), already && " This already holds before the upgrade.")],
    ": ",
  );
}

function problemLine(problem: Problem): Rich {
  return rich(
    bold("Not checked"),
    problem.file && ` ${fileAndLine(problem)}`,
    ": ",
    sentence(problem.message),
  );
}

function verdictLine({ target, verdict, objects, findings, problems }: CheckResult): string {
  const caused = findings.filter(({ already }) => !already);
  const counts = STATUSES.flatMap((status) => {
    const count = caused.filter((finding) => finding.status === status).length;
    return count > 0 || status === "removed" || status === "deprecated"
      ? `${count} ${status.replace("-", " ")}`
      : [];
  });
  if (caused.length < findings.length)
    counts.push(`${findings.length - caused.length} from before the upgrade`);
  const tally = [`${counted(objects, "object")} checked`, ...counts].join(", ");
  if (verdict === "removed")
    return `Not ready for Kubernetes ${target}: ${tally}${problems.length > 0 ? ", and not everything could be checked" : ""}.`;
  if (verdict === "unjudged")
    return `Check incomplete for Kubernetes ${target}${objects > 0 ? `: ${tally} so far` : ""}.`;
  return findings.some(isBlocker)
    ? `No new blocker for Kubernetes ${target}: ${tally}.`
    : `No removed API for Kubernetes ${target}, and no other blocker: ${tally}.`;
}

/** What an all-clear rests on. */
function coverageSentence(coverage: Coverage): string {
  const types = Object.keys(CHECKED) as (keyof typeof CHECKED)[];
  const parts = [...groupBy(types, (type) => coverage[type])].map(
    ([minor, group]) =>
      `${andList(group.map((type) => CHECKED[type]))} (${minor ? `tables up to ${minor}` : "notes only"})`,
  );
  const notes = coverage.notes ? ` Release notes are read up to ${coverage.notes}.` : "";
  return `Looked at ${parts.join("; ")}.${notes} Changes of behaviour are not checked: \`upgrade\` lists them.`;
}

/** How old the shipped facts are. A database's are as new as its last sync. */
export function factsSentence({ factsAsOf, coverage }: CheckResult): string | false {
  if (!factsAsOf) return false;
  const days = Math.max(0, Math.floor((Date.now() - Date.parse(factsAsOf)) / DAY));
  return `Used the shipped facts: Kubernetes up to ${coverage.notes}, as of ${factsAsOf} (${counted(days, "day")} ago). For newer ones, update sigwatch or run \`sigwatch sync\`.`;
}

/** `most` bounds the lines listed; the rest are counted. */
export function checkReport(result: CheckResult, most = Number.POSITIVE_INFINITY): Reply {
  const { findings, problems, skipped, warnings, unseen } = result;
  const first = (isWanted: (finding: Finding) => boolean) =>
    findings.filter(isWanted).slice(0, most).map(findingLine);
  const lines = [
    ...first(isBlocker),
    ...problems.slice(0, most).map(problemLine),
    ...first(({ status }) => status === "at-risk"),
    ...first((finding) => !mayBreak(finding)),
  ].slice(0, most);
  const unlisted = findings.length + problems.length - lines.length;
  const remarks = [
    result.verdict === "clear" && coverageSentence(result.coverage),
    factsSentence(result),
    addonSummary(result),
    ...warnings,
    ...unseen.map((what) => `Not seen: ${what}`),
    skipped.length > 0 && `Skipped ${counted(skipped.length, "file")} with no Kubernetes object.`,
    unlisted > 0 &&
      `${counted(unlisted, "more line")} left out: \`sigwatch check\` on the command line lists them all.`,
  ].filter((remark) => typeof remark === "string");

  const summary = verdictLine(result) + coverageCaveat(result.coverage, result.target);
  return {
    summary,
    blocks: stacked(
      paragraph(bold(summary)),
      remarks.map((remark) => footnote(sentence(remark))),
      list(lines.slice(0, LEAD_LINES)),
    ),
    ...(lines.length > LEAD_LINES && { thread: [list(lines.slice(LEAD_LINES))] }),
  };
}
