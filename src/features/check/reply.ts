import { groupBy } from "../../base/collections.js";
import type { Problem, Use } from "../../model/use.js";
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
  type Rich,
  rich,
  sentence,
  stacked,
} from "../../reply/reply.js";
import type { CheckResult } from "./check.js";
import { type Finding, isBlocking, mayBreak } from "./findings.js";
import { CHECKED, type Reach } from "./reach.js";
import { findingSentence } from "./wording.js";

const LEAD_LINES = 12;

const fileOf = ({ file, line }: Pick<Use, "file" | "line">) => file && `${file}${line ? `:${line}` : ""}`;

function placeOf({ object, writer, ...use }: Use): Rich {
  const name = object?.name && code(object.namespace ? `${object.namespace}/${object.name}` : object.name);
  return joined([fileOf(use), object?.kind, name, writer && `(written by ${writer})`], " ");
}

export function findingLine(finding: Finding): Rich {
  return joined([placeOf(finding.use), findingSentence(finding)], ": ");
}

function problemLine(problem: Problem): Rich {
  return rich(bold("Not judged"), problem.file && ` ${fileOf(problem)}`, ": ", sentence(problem.message));
}

function verdictOf({ target, verdict, objects, findings, problems }: CheckResult): string {
  const count = (status: Finding["status"]) => findings.filter((finding) => finding.status === status).length;
  const unsupported = count("unsupported") > 0 ? `${count("unsupported")} unsupported, ` : "";
  const tally = `${counted(objects, "object")} checked, ${count("removed")} removed, ${unsupported}${count("deprecated")} deprecated`;
  if (verdict === "removed") {
    return `Not ready for Kubernetes ${target}: ${tally}${problems.length > 0 ? ", and not everything could be judged" : ""}.`;
  }
  if (verdict === "clear") return `No removed API for Kubernetes ${target}, and no other blocker: ${tally}.`;
  return `Could not judge this for Kubernetes ${target}${objects > 0 ? `: ${tally} so far` : ""}.`;
}

/** What an all-clear rests on. */
function coverageOf(reach: Reach): string {
  const types = Object.keys(CHECKED) as (keyof typeof CHECKED)[];
  const parts = [...groupBy(types, (type) => reach[type])].map(
    ([minor, group]) =>
      `${andList(group.map((type) => CHECKED[type]))} (${minor ? `tables up to ${minor}` : "notes only"})`,
  );
  const notes = reach.notes ? ` Release notes are read up to ${reach.notes}.` : "";
  return `Looked at ${parts.join("; ")}.${notes} Changes of behaviour are not checked: \`upgrade\` lists them.`;
}

/** `most` bounds the lines listed; the rest are counted. */
export function checkReport(result: CheckResult, most = Number.POSITIVE_INFINITY): Reply {
  const { findings, problems, skipped, warnings, unseen } = result;
  const first = (isWanted: (finding: Finding) => boolean) =>
    findings.filter(isWanted).slice(0, most).map(findingLine);
  const lines = [
    ...first(isBlocking),
    ...problems.slice(0, most).map(problemLine),
    ...first(({ trouble }) => trouble === "unsure"),
    ...first((finding) => !mayBreak(finding)),
  ].slice(0, most);
  const unlisted = findings.length + problems.length - lines.length;
  const remarks = [
    result.verdict === "clear" && coverageOf(result.reach),
    ...warnings,
    ...unseen.map((what) => `Not seen: ${what}`),
    skipped.length > 0 && `Skipped ${counted(skipped.length, "file")} with no Kubernetes object.`,
    unlisted > 0 &&
      `${counted(unlisted, "more line")} left out: \`sigwatch check\` on the command line lists them all.`,
  ].filter((remark) => remark !== false);

  const summary = verdictOf(result);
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
