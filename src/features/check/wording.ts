import { isApi } from "../../model/subject.js";
import { minorOf } from "../../model/versions.js";
import { replacementAdvice, sourceLink } from "../../reply/event.js";
import { bold, code, joined, link, type Rich, rich } from "../../reply/reply.js";
import type { Finding } from "./findings.js";

/** The table that dates a finding, and a note that tells of it. */
function sourcesOf({ event, trouble, pr }: Finding): Rich {
  if (trouble === "skew") return rich(link("skew policy", event.source.url));
  const note = pr ?? (!sourceLink(event) && link("release notes", event.source.url));
  return joined([sourceLink(event), note], ", ");
}

/** What only the binaries tell has their release for an address. */
export const sourceAddressOf = (finding: Finding) =>
  sourcesOf(finding).find(({ href }) => href)?.href ?? finding.releaseUrl;

export function nameOf({ use: { subject, evidence, object }, trouble }: Finding): Rich {
  const { type, name, owner } = subject;
  if (trouble === "skew") return rich("kubelet ", code(name));
  // `v1` alone would name half of Kubernetes, and a config may stand inside another object.
  if (isApi(subject)) return rich(code(name), (name === "v1" || object?.kind !== owner) && ` ${owner}`);
  if (type === "flag") return rich(`${owner} flag `, code(name));
  if (type === "plugin") return rich(`${owner} plugin `, code(name));
  if (type === "label") return rich(`${evidence} `, code(name));
  return rich(type === "gate" ? "feature gate " : `${type} `, code(name));
}

const PLUGIN_EFFECTS: Record<string, string> = {
  admission: "kube-apiserver will not start",
  scheduler: "kube-scheduler will not start",
  volume: "the volume will not mount",
  auth: "signing in will fail",
};

/** What happens to a use of something that the target lacks. */
function effectOf({ use: { subject, evidence }, trouble }: Finding): string {
  switch (subject.type) {
    case "api":
      return "the API server will refuse it";
    case "config":
      return "the program will refuse this file";
    case "flag":
      return `${subject.owner} will not start`;
    case "gate":
      return `${/ of (\S+)$/.exec(evidence)?.[1] ?? "the program"} will not start`;
    case "plugin":
      return PLUGIN_EFFECTS[subject.owner ?? ""] ?? "it will not work";
    case "metric":
      return "it will silently match no series";
    case "field":
      if (subject.name.includes("=")) return "the program will not start";
      return trouble === "dead" ? "it will silently do nothing" : "it will be refused, or silently dropped";
    default:
      return "it will silently match or do nothing";
  }
}

/** What happens and from which version, to follow the subject's name. */
function troubleOf(finding: Finding): Rich {
  const { trouble, since, event, removal, use } = finding;
  const effect = `, so ${effectOf(finding)}`;
  const removedIn = removal && minorOf(removal.version);
  const later = removedIn ? `, to be removed in ${removedIn}` : ", with no removal date";
  switch (trouble) {
    case "removed":
      if (event.forecast) return rich("is ", bold(`due for removal in ${since}`), effect);
      return rich("was ", bold(`removed ${event.earliest ? "by" : "in"} ${since}`), effect);
    case "dead":
      return rich(bold(`stopped working in ${since}`), effect);
    case "too new":
      return rich("is ", bold(`only available from ${since}`), effect);
    case "locked":
      return rich("is ", bold(`locked to ${use.value !== "true"} from ${since}`), effect);
    case "skew":
      return rich("is ", bold(`not supported by a control plane of ${since}`));
    case "unsure":
      return rich(bold("may be gone"), `: ${since} no longer has it, and no source says when it went`);
    case "ignored":
      return rich(bold(`does nothing from ${since}`), later);
    case "deprecated":
      return rich(
        "is ",
        bold("deprecated"),
        event.forecast && event === removal ? `, with its removal announced for ${since}` : later,
      );
  }
}

const PLAIN_ADVICE: Record<string, string> = {
  flag: "Remove the flag, and move a setting that you still need to its successor or the config file.",
  gate: "Remove the gate.",
  field: "Remove the field.",
  volume: "Move the volume to a CSI driver.",
  admission: "Take it off the list.",
  scheduler: "Take it out of the profile.",
  auth: "Use the provider's exec plugin.",
  metric: "Rewrite or drop the query.",
  label: "Remove the key, or set it yourself.",
};

export function adviceOf({ use: { subject }, trouble, since, replacement }: Finding): Rich {
  if (trouble === "too new") return rich(`Apply it once the cluster runs ${since}.`);
  if (trouble === "locked") return rich("Remove the gate, and prepare for the behaviour that it held back.");
  if (subject.name === "gitRepo") return rich("Clone the repository in an init container, into an emptyDir.");
  const advice = replacement ? replacementAdvice(replacement) : [];
  const plain = PLAIN_ADVICE[subject.type === "plugin" ? (subject.owner ?? "") : subject.type];
  return advice.length > 0 ? advice : rich(plain ?? "The API tables name no replacement.");
}

/** A finding without its place: what, what happens and when, the source, and what to do. */
export function findingSentence(finding: Finding): Rich {
  return rich(nameOf(finding), " ", troubleOf(finding), " (", sourcesOf(finding), "). ", adviceOf(finding));
}
