import type { Audience, Statement } from "../../model/reading.js";
import { leadingProgram, programsIn } from "./programs.js";

const CODE =
  /\b(?:client-go|apimachinery|golang|gogo|go api|e2e|end-to-end test\w*|framework|helper|(?:rest|typed|dynamic|metadata|fake) clients?|drivers? (?:that call|using)|struct|staging|\w+-gen|code-generator|kubeletplugin|ginkgo|proto|reflector|(?:functions?|interfaces?|methods?) (?:is|are|was|were|ha(?:s|ve) been))\b|\w\(\)|(?<![\w.])k8s\.io\/[a-z]/i;
/** A member of a type that no manifest holds, as in `PostStartHookContext.StopCh`. */
const GO_NAME =
  /(?<![Ss]ecurity)(?:[Cc]ontext|Handle|Informer|Lister|Factory)\.[A-Z]\w|\bbreak (?:custom|out-of-tree) scheduler plugins\b/;
const ADDRESS = /https?:\/\/\S+/g;
const TO_DEVELOPERS = /\b(?:for (?:\S+ ){0,4}developers|consumers of the \S+ function|accessor methods)\b/i;

export const NAMES_KUBEADM = /kubeadm/i;
const CONTROL_PLANE =
  /\betcd\b(?!_)|\b(?:OIDC|structured) auth|\badmission plugin|\bcloud.provider|\bKMS|\bencryption config|\baudit (?:log|policy)/i;
/** What is said of a program's own settings, as opposed to what it does to its clients. */
const SETTINGS = /(?<![\w-])--[a-z]|\b(?:flags?|plugins?|config(?:uration)?s?|options?)\b|\bdefault value\b/i;
const OUTSIDE_CONTROL_PLANE = ["kubelet", "kube-proxy", "kubectl"];

/** Hiding a note from those it hurts is the worse mistake, so anything that they can configure outweighs code. */
function endsASetting(statements: readonly Statement[]): boolean {
  return statements.some(
    ({ step, subjects }) =>
      (step === "removed" || step === "deprecated") &&
      subjects.some(({ type, owner }) => type !== "name" && (type !== "flag" || owner)),
  );
}

export function audienceOf(
  sentences: readonly string[],
  statements: readonly Statement[],
): Audience | undefined {
  const [opening = ""] = sentences;
  const text = sentences.join(" ");
  const programs = programsIn(opening);
  if (NAMES_KUBEADM.test(text)) {
    const isToKubeadm = sentences.some((sentence) => leadingProgram(sentence) === "kubeadm");
    if (NAMES_KUBEADM.test(opening) || (isToKubeadm && programs.length === 0)) return "kubeadm";
  }
  const words = opening.replace(ADDRESS, "");
  if ((CODE.test(words) || GO_NAME.test(words) || TO_DEVELOPERS.test(text)) && !endsASetting(statements))
    return "developers";
  if (
    /\b(?:volume|storage) (?:plugin|provider)/i.test(opening) ||
    programs.some((program) => OUTSIDE_CONTROL_PLANE.includes(program))
  )
    return undefined;
  return CONTROL_PLANE.test(opening) || (programs.length > 0 && SETTINGS.test(opening))
    ? "control-plane"
    : undefined;
}
