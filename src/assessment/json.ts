import { plainText } from "../reply/reply.js";
import { type Finding, isBlocker, typeOf } from "./finding.js";
import { adviceOf, findingSentence, sourceUrlOf } from "./wording.js";

export function findingToJson(finding: Finding) {
  const { use, status, since, deprecatedIn = null, removedIn = null, availableIn, replacement } = finding;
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
    already: finding.already,
    deprecatedIn,
    removedIn,
    breaksIn: availableIn ? null : isBlocker(finding) ? since : removedIn,
    availableIn,
    replacement: replacement?.name ?? null,
    replacementAvailable: replacement?.available ?? false,
    message: plainText(findingSentence(finding)),
    advice: plainText(adviceOf(finding)),
    source: sourceUrlOf(finding),
    writer,
    evidence,
  };
}
