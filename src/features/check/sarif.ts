import { isAbsolute, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { coverageCaveat } from "../../assessment/coverage.js";
import { type Finding, isBlocker, typeOf } from "../../assessment/finding.js";
import { adviceOf, findingSentence, sourceUrlOf } from "../../assessment/wording.js";
import { groupBy } from "../../base/collections.js";
import type { Problem, Use } from "../../model/use.js";
import { plainText } from "../../reply/reply.js";
import type { CheckResult } from "./check.js";
import { findingLine } from "./reply.js";
import { factsSentence } from "./summary.js";

const NOT_JUDGED = {
  id: "not-judged",
  name: "NotJudged",
  shortDescription: { text: "This input could not be checked" },
  fullDescription: {
    text: "sigwatch could not tell whether this works on the target version of Kubernetes.",
  },
  help: { text: "The message names the cause and the remedy." },
};

/** GitHub matches a relative address with the repository's files, and CI runs at its root. */
function uriOf(file: string): string {
  const path = relative(".", file);
  const isOutside = path.startsWith(`..${sep}`) || isAbsolute(path);
  return isOutside ? pathToFileURL(file).href : path.split(sep).map(encodeURIComponent).join("/") || ".";
}

/** GitHub refuses a result without a file, so an object in a cluster is given its name as one. */
function locationsOf({ file, line = 1, object }: Pick<Use, "file" | "line" | "object">) {
  const inCluster = ["cluster", object?.namespace, object?.kind, object?.name].filter(Boolean).join("/");
  return [
    {
      physicalLocation: { artifactLocation: { uri: uriOf(file ?? inCluster) }, region: { startLine: line } },
    },
  ];
}

const ruleIdOf = (finding: Finding) =>
  [finding.status, typeOf(finding), finding.use.subject.owner, finding.use.subject.name]
    .filter(Boolean)
    .join("/");

const levelOf = (finding: Finding) => (isBlocker(finding) && !finding.already ? "error" : "warning");

/** In a message, square brackets make a link and curly ones a placeholder. */
const messageOf = (text: string) => ({ text: text.replace(/[[\]]/g, "\\$&").replace(/[{}]/g, "$&$&") });

function ruleOf([id, [finding]]: [string, [Finding, ...Finding[]]]) {
  return {
    id,
    shortDescription: { text: `${plainText(finding.name)} is ${finding.status}` },
    fullDescription: { text: plainText(findingSentence(finding)) },
    help: { text: plainText(adviceOf(finding)) },
    helpUri: sourceUrlOf(finding),
    defaultConfiguration: { level: levelOf(finding) },
  };
}

const findingResult = (finding: Finding) => ({
  ruleId: ruleIdOf(finding),
  level: levelOf(finding),
  message: messageOf(plainText(findingLine({ ...finding, use: { ...finding.use, file: undefined } }))),
  locations: locationsOf(finding.use),
});

const problemResult = (problem: Problem) => ({
  ruleId: NOT_JUDGED.id,
  level: "error",
  message: messageOf(problem.message),
  locations: locationsOf(problem),
});

/** SARIF 2.1.0, as GitHub's code scanning takes it. */
export function toSarif(result: CheckResult) {
  const { findings, problems, warnings, unseen, coverage, target } = result;
  const rules = [...Array.from(groupBy(findings, ruleIdOf), ruleOf), NOT_JUDGED];
  const notifications = [
    coverageCaveat(coverage, target, result.usedTypes).trim(),
    factsSentence(result) ?? "",
    ...warnings,
    ...unseen,
  ]
    .filter(Boolean)
    .map((text) => ({
      level: "warning",
      message: messageOf(text),
    }));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "sigwatch", rules } },
        // GitHub refuses the whole upload of an unsuccessful run, so unreadable input is a result instead.
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
        results: [...findings.map(findingResult), ...problems.map(problemResult)],
      },
    ],
  };
}
