import type { Event } from "../../model/event.js";
import { minorOf } from "../../model/versions.js";
import { plainText } from "../../reply/reply.js";
import type { CheckResult } from "./check.js";
import { type Finding, isBlocking } from "./findings.js";
import { adviceOf, findingSentence, sourceAddressOf } from "./wording.js";

const minorOrNull = (event?: Event) => (event ? minorOf(event.version) : null);

export const typeOf = ({ trouble, use }: Finding) => (trouble === "skew" ? "skew" : use.subject.type);

export function findingToJson(finding: Finding) {
  const { use, status, trouble, since, replacement } = finding;
  const { file, line, object, subject, writer, evidence } = use;
  return {
    file,
    line,
    apiVersion: object?.apiVersion ?? "",
    kind: object?.kind ?? "",
    name: object?.name ?? "",
    namespace: object?.namespace,
    type: typeOf(finding),
    subject: subject.name,
    owner: subject.owner,
    status,
    deprecatedIn: minorOrNull(finding.deprecated),
    removedIn: minorOrNull(finding.removal),
    breaksIn: trouble === "too new" ? null : isBlocking(finding) ? since : minorOrNull(finding.removal),
    availableIn: trouble === "too new" ? since : undefined,
    replacement: replacement?.name ?? null,
    replacementAvailable: replacement?.available ?? false,
    message: plainText(findingSentence(finding)),
    advice: plainText(adviceOf(finding)),
    source: sourceAddressOf(finding),
    writer,
    evidence,
  };
}

export function toJson(result: CheckResult) {
  return { ...result, findings: result.findings.map(findingToJson) };
}
