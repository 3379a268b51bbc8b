import { PROGRAMS, type Program } from "./programs.js";

/** An old API in a live object that Helm wrote, whose chart may have been fixed since. */
export const UNCONFIRMED_HELM =
  "managedFields Update; only a scan with --helm can tell whether the chart has moved on since";

/** Which API version an object is written in. */
type ApiEvidence =
  | "apiVersion"
  | "last-applied"
  | `managedFields ${"Apply" | "Update"}`
  | `manifest of the ${"deployed" | "last"} revision`
  | "exists, and its kind has no newer version here"
  | typeof UNCONFIRMED_HELM;

/** Every known minor has a stable field, and an empty one needs no gate. In a custom resource, only the pods meet Kubernetes' schema. */
type FieldEvidence =
  | "field"
  | "stable field"
  | "empty field"
  | "unknown field"
  | "field of a custom resource's pod template"
  | "value"
  | "value in a custom resource's pod template";

/** A taint that is only tolerated does no harm beside its successor. */
type LabelEvidence =
  | "label"
  | "node label"
  | "node label or taint"
  | "annotation"
  | "nodeSelector"
  | "selector"
  | "taint"
  | "toleration"
  | "topologyKey";

type SoftwareEvidence =
  | "image"
  | `${"chart" | "version"} label`
  | "chart reference"
  | "kubeVersion"
  | "kubelet version"
  | "nodeInfo"
  | "amiFamily"
  | "disruption budget";

/** A program's setting, with where it stands: "command line of kubelet". A config may not say whose its gates are. */
type SettingEvidence = `${string} of ${Program}` | "featureGates";

/** How a use is known. It holds no value from the input, and is stored and printed as it is. */
export type Evidence =
  | ApiEvidence
  | FieldEvidence
  | LabelEvidence
  | SoftwareEvidence
  | SettingEvidence
  | ("query" | "volume" | "provisioner" | "scheduler profile" | "auth-provider" | "exec plugin");

export const settingEvidence = (where: string, program: Program): Evidence => `${where} of ${program}`;

/** The inverse of `settingEvidence`. */
export function settingOf(evidence: Evidence): { where: string; program: Program } | undefined {
  const [where = "", name] = evidence.split(" of ");
  const program = PROGRAMS.find((known) => known === name);
  return program && { where, program };
}
