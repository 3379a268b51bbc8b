import { closest, distance } from "fastest-levenshtein";
import { type FieldPath, HIDDEN_KEY, type Kind, lastMinorOfFields } from "../model/fields.js";
import { programReading } from "../model/programs.js";
import type { Use } from "../model/use.js";
import { bold, code, link, type Rich, rich } from "../reply/reply.js";

export interface FieldProblem {
  reason: "too new" | "removed" | "gate off" | "unknown";
  since: string;
  gate?: string;
}

interface Judgement extends FieldProblem {
  use: Use;
  kind: Kind;
  path: FieldPath;
  target: string;
  isRefused: boolean;
  /** The first later minor in which it needs no gate to be turned on. */
  works?: string;
}

const REFERENCE = "https://kubernetes.io/docs/reference";

function nameOf({ use: { subject, object }, kind }: Judgement): Rich {
  const [path = "", value] = subject.name.split("=");
  const owner = object?.kind === kind.kind ? "" : kind.kind === "Pod" ? "pod " : `${kind.kind} `;
  if (!path.endsWith(HIDDEN_KEY))
    return rich(value && rich("value ", code(value), " of "), `${owner}field `, code(path));
  const parent = path.slice(0, -HIDDEN_KEY.length - 1);
  return parent ? rich(`a ${owner}field under `, code(parent)) : rich(`a top-level ${owner}field`);
}

function effectOf({ use, kind, reason, isRefused }: Judgement): string {
  const program = programReading(kind.kind);
  if (use.evidence === "field of a custom resource's pod template")
    return "pods made from this template will lose it or be refused";
  if (kind.isConfig) return isRefused ? `${program} will refuse this file` : `${program} will ignore it`;
  if (reason !== "gate off" && !use.subject.name.includes("="))
    return "it will be refused, or silently dropped";
  return isRefused ? "the API server will refuse the object" : "the API server will silently drop it";
}

function descriptionOf(judgement: Judgement): Rich {
  const { reason, since, gate = "", target, kind, isRefused } = judgement;
  const effect = `, so ${effectOf(judgement)}`;
  switch (reason) {
    case "too new":
      return rich("is ", bold(`only available from ${since}`), effect);
    case "removed":
      return rich("was ", bold(`removed in ${since}`), effect);
    case "gate off":
      return rich("needs the feature gate ", code(gate), ", which is ", bold(`off in ${target}`), effect);
    case "unknown":
      return rich(
        "is ",
        bold("unknown"),
        `: no minor up to ${lastMinorOfFields()} has it in ${kind.apiVersion} ${kind.kind}`,
        isRefused ? `, and from ${since} ${effectOf(judgement)}` : kind.strictFrom ? "" : effect,
      );
  }
}

function spellingAdvice({ name, type }: NonNullable<FieldPath["unknown"]>): Rich {
  if (name === HIDDEN_KEY) return rich("Check the manifest's spelling and indentation there.");
  const nearest = closest(name, [...type.members.keys()]) ?? "";
  const isNear = distance(name.toLowerCase(), nearest.toLowerCase()) <= Math.min(2, name.length / 4);
  return isNear ? rich("Did you mean ", code(nearest), "?") : rich("Check its spelling and indentation.");
}

function adviceOf({ reason, since, works, kind, path, isRefused }: Judgement): Rich {
  if (path.unknown) return spellingAdvice(path.unknown);
  // Taking a field out is advised only where it is ignored anyway.
  if (reason === "removed") return rich(kind.isConfig && !isRefused && "Remove the field.");
  const program = programReading(kind.kind);
  if (reason === "gate off")
    return rich(
      `Turn on the gate in ${program}${works ? `, or use it from ${works}, where it is on by default` : ""}.`,
    );
  const gate = path.members.flatMap(({ gates }) => gates).at(-1);
  if (works) return rich(`Use it once ${kind.isConfig ? program : "the cluster"} runs ${works}.`);
  return rich(`It needs ${since}`, gate && rich(" and the feature gate ", code(gate)), ".");
}

export function describeField(judgement: Judgement) {
  const { reason, kind } = judgement;
  const source =
    reason === "gate off"
      ? link("feature gates", `${REFERENCE}/command-line-tools-reference/feature-gates/`)
      : link("API reference", `${REFERENCE}/${kind.isConfig ? "config-api" : "kubernetes-api"}/`);
  return {
    name: nameOf(judgement),
    description: descriptionOf(judgement),
    sources: rich(source),
    advice: adviceOf(judgement),
  };
}
