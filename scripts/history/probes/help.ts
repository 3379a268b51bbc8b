import type { GateSpec } from "../../../src/derive/gate-events.js";
import { type Build, remembered } from "../builds.js";

export const COMPONENTS = [
  "kube-apiserver",
  "kube-controller-manager",
  "kube-scheduler",
  "kube-proxy",
  "kubelet",
];

/** Each program's commands whose flags are recorded. Of kubectl, only those that all its commands take. */
export const COMMANDS: Record<string, string[][]> = {
  ...Object.fromEntries(COMPONENTS.map((program) => [program, [[]]])),
  kubeadm: [["init"], ["join"], ["reset"], ["upgrade", "apply"], ["upgrade", "node"]],
  kubectl: [["options"]],
};

export function helpOf(build: Build, program: string, command: string[] = []): Promise<string> {
  return remembered(build, ["help", program, ...command].join("-"), () =>
    build.run(program, program === "kubectl" ? command : [...command, "--help"]),
  );
}

/** By flag, its description. */
export function flagsInHelp(help: string): Map<string, string> {
  const parts = help.split(/^ {2,6}(?:-\w, )?(--[a-z][\w-]*)(?=[ =:[]|$)/m).slice(1);
  return new Map(
    parts.flatMap((part, index) => (index % 2 ? [] : [[part.replaceAll("_", "-"), parts[index + 1]]])),
  );
}

export type GateState = Omit<GateSpec, "version">;

/** Help lists alpha and beta gates alone. The reference pages of the programs are generated from it. */
export function gatesInHelp(help: string): Map<string, GateState> {
  const listed = help.matchAll(/\b(?!AllAlpha|AllBeta)(\w+)=true\|false \((ALPHA|BETA) - default=(\w+)\)/g);
  return new Map(
    [...listed].map(([, name, stage, value]) => [
      name,
      { stage: stage === "ALPHA" ? "alpha" : "beta", onByDefault: value === "true", locked: false },
    ]),
  );
}

export function admissionPluginsInHelp(help: string): string[] {
  const list = /Comma-delimited list of admission plugins: ([\w, ]+)\./.exec(help)?.[1];
  if (!list) throw new Error("kube-apiserver's help has no list of admission plugins.");
  return list.split(", ");
}
