import type { Catalog } from "../model/catalog.js";
import { changesCitedBy } from "../model/citations.js";
import type { Event } from "../model/event.js";
import { settingOf } from "../model/evidence.js";
import type { Replacement } from "../model/replacement.js";
import { isApi } from "../model/subject.js";
import type { Use } from "../model/use.js";
import { minorOf } from "../model/versions.js";
import { prLink } from "../reply/change.js";
import { replacementAdvice, sourceLink } from "../reply/event.js";
import { bold, code, joined, link, type Rich, rich } from "../reply/reply.js";

export type Reason =
  | "removed"
  /** Still accepted, but what it asks for no longer happens. */
  | "ineffective"
  | "too new"
  | "locked"
  /** It goes within a span of minors that holds the target. */
  | "uncertain"
  /** A flag or gate that is accepted and changes nothing. */
  | "ignored"
  | "deprecated";

interface Judgement {
  use: Use;
  reason: Reason;
  /** The event that decides it. */
  event: Event;
  /** The event with which the use stops working, also where that is still to come. */
  end?: Event;
  replacement?: Replacement;
}

function nameOf({ subject, evidence, object }: Use): Rich {
  const { type, name, owner } = subject;
  // `v1` alone would name half of Kubernetes, and a config may stand inside another object.
  if (isApi(subject)) return rich(code(name), (name === "v1" || object?.kind !== owner) && ` ${owner}`);
  if (type === "flag" || type === "plugin") return rich(`${owner} ${type} `, code(name));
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
function effectOf({ use: { subject, evidence }, reason }: Judgement): string {
  switch (subject.type) {
    case "api":
      return "the API server will refuse it";
    case "config":
      return "the program will refuse this file";
    case "flag":
      return `${subject.owner} will not start`;
    case "gate":
      return `${settingOf(evidence)?.program ?? "the program"} will not start`;
    case "plugin":
      return PLUGIN_EFFECTS[subject.owner ?? ""] ?? "it will not work";
    case "metric":
      return "it will silently match no series";
    case "field":
      if (subject.name.includes("=")) return "the program will not start";
      return reason === "ineffective"
        ? "it will silently do nothing"
        : "it will be refused, or silently dropped";
    default:
      return "it will silently match or do nothing";
  }
}

function descriptionOf(judgement: Judgement): Rich {
  const { reason, event, end, use } = judgement;
  const since = minorOf(event.version);
  const effect = `, so ${effectOf(judgement)}`;
  const later = !end
    ? ", with no removal date"
    : `, ${end.step === "removed" ? "to be removed" : "and stops working"} in ${minorOf(end.version)}`;
  switch (reason) {
    case "removed":
      if (event.forecast) return rich("is ", bold(`due for removal in ${since}`), effect);
      return rich("was ", bold(`removed ${event.earliest ? "by" : "in"} ${since}`), effect);
    case "ineffective":
      return rich(bold(`stopped working in ${since}`), effect);
    case "too new":
      return rich("is ", bold(`only available from ${since}`), effect);
    case "locked":
      return rich("is ", bold(`locked to ${use.value !== "true"} from ${since}`), effect);
    case "uncertain":
      return rich(bold("may be gone"), `: ${since} no longer has it, and no source says when it was removed`);
    case "ignored":
      return rich(bold(`does nothing from ${since}`), later);
    case "deprecated":
      return rich(
        "is ",
        bold("deprecated"),
        event.forecast && event === end ? `, with its removal announced for ${since}` : later,
      );
  }
}

/** What takes over from a whole family of plugins. */
const PLUGIN_REPLACEMENTS: Record<string, string> = {
  volume: "Move the volume to a CSI driver.",
  auth: "Use the provider's exec plugin.",
};

/** Taking something out is advised only where that cannot change what happens. */
function adviceOf({ use: { subject }, reason, event, replacement }: Judgement): Rich {
  if (reason === "too new") return rich(`Apply it once the cluster runs ${minorOf(event.version)}.`);
  if (reason === "locked") return rich("Remove the gate, and prepare for the behaviour that it held back.");
  if (subject.name === "gitRepo") return rich("Clone the repository in an init container, into an emptyDir.");
  const advice = replacement ? replacementAdvice(replacement) : [];
  if (advice.length > 0) return advice;
  if (reason === "ignored" || (subject.type === "gate" && reason === "removed"))
    return rich(`Remove the ${subject.type}.`);
  return rich(subject.type === "plugin" && PLUGIN_REPLACEMENTS[subject.owner ?? ""]);
}

export function describeLifecycle(catalog: Catalog, judgement: Judgement) {
  const { use, event } = judgement;
  const pr = changesCitedBy(catalog, event)[0]?.prs[0] ?? event.pr;
  const table = sourceLink(event);
  const note = pr ? prLink(catalog, pr) : !table && link("release notes", event.source.url);
  const { releaseUrl } = catalog.project;
  const shownBy = minorOf((event.forecast && event.knownThrough) || event.version);
  return {
    name: nameOf(use),
    description: descriptionOf(judgement),
    sources: joined([table, note], ", "),
    // What only the builds show has their release for an address.
    sourceUrl: releaseUrl && `${releaseUrl}${shownBy}.0`,
    advice: adviceOf(judgement),
  };
}
