import { replacementAdvice, tableLink } from "../../reply/api.js";
import {
  aside,
  type Block,
  bold,
  code,
  counted,
  list,
  paragraph,
  type Reply,
  type Rich,
  rich,
  sentence,
} from "../../reply/reply.js";
import type { CheckResult, Finding } from "./check.js";

const LEAD_LINES = 12;

function findingLine({
  file,
  line,
  apiVersion,
  kind,
  name,
  namespace,
  status,
  api,
  replacement,
}: Finding): Rich {
  const { removed, deprecated } = api;
  const source = removed ?? deprecated;
  const state =
    status === "removed"
      ? rich(bold(`removed in ${removed?.version}`))
      : rich(
          bold("deprecated"),
          removed ? `, to be removed in ${removed.version}` : ", with no removal date",
        );
  return rich(
    `${file}:${line} ${kind} `,
    name ? code(namespace ? `${namespace}/${name}` : name) : "without a name",
    ": ",
    code(apiVersion),
    status === "removed" ? " was " : " is ",
    state,
    source && rich(" (", tableLink(source), ")"),
    ". ",
    replacementAdvice(replacement),
  );
}

function problemLine({ file, line, message }: CheckResult["problems"][number]): Rich {
  return rich(bold("Not judged"), file && ` ${file}${line ? `:${line}` : ""}`, ": ", sentence(message));
}

function verdictOf({ target, verdict, objects, findings, problems }: CheckResult): string {
  const removed = findings.filter(({ status }) => status === "removed").length;
  const tally = `${counted(objects, "object")} checked, ${removed} removed, ${findings.length - removed} deprecated`;
  if (verdict === "removed") {
    return `Not ready for Kubernetes ${target}: ${tally}${problems.length > 0 ? ", and not everything could be judged" : ""}.`;
  }
  if (verdict === "clear") return `No removed API for Kubernetes ${target}: ${tally}.`;
  return `Could not judge this for Kubernetes ${target}${objects > 0 ? `: ${tally} so far` : ""}.`;
}

/** `most` bounds the lines listed; the rest are counted. */
export function checkReport(result: CheckResult, most = Number.POSITIVE_INFINITY): Reply {
  const { findings, problems, skipped, warnings } = result;
  const withStatus = (status: Finding["status"]) =>
    findings.filter((finding) => finding.status === status).slice(0, most);
  const lines = [
    ...withStatus("removed").map(findingLine),
    ...problems.slice(0, most).map(problemLine),
    ...withStatus("deprecated").map(findingLine),
  ].slice(0, most);
  const unlisted = findings.length + problems.length - lines.length;
  const remarks = [
    ...warnings,
    skipped.length > 0 && `Skipped ${counted(skipped.length, "file")} with no Kubernetes object.`,
    unlisted > 0 &&
      `${counted(unlisted, "more line")} left out: \`sigwatch check\` on the command line lists them all.`,
  ].filter((remark) => remark !== false);

  const listOf = (items: Rich[]): Block[] => (items.length > 0 ? [list(items)] : []);
  const summary = verdictOf(result);
  return {
    summary,
    blocks: [
      paragraph(bold(summary)),
      ...remarks.map((remark) => aside(sentence(remark))),
      ...listOf(lines.slice(0, LEAD_LINES)),
    ],
    ...(lines.length > LEAD_LINES && { thread: listOf(lines.slice(LEAD_LINES)) }),
  };
}
