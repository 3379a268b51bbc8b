import type { Evidence } from "../../model/evidence.js";
import type { Node } from "../node.js";
import type { RawUse, Reader } from "../resource.js";

const RESERVED_KEY = /^(?:[a-z\d-]{1,63}\.){0,6}(?:kubernetes|k8s)\.io\/[\w.-]{1,63}$/;
/** What every chart carries, or Kubernetes itself writes on the objects that it keeps. */
const EVERYDAY_KEY =
  /^(?:app|batch|deployment|endpoints|control-plane\.alpha)\.|\/(?:psp|storage-provisioner|last-applied-configuration|restartedAt)$/;
/** These end in a container's name. */
const PER_CONTAINER = /^(container\.[^/]+)\/.*/;

/** Maps whose keys are labels or annotations, and what each is called. */
const MAPS = Object.entries({
  labels: "label",
  nodeLabels: "node label",
  annotations: "annotation",
  nodeSelector: "nodeSelector",
  matchLabels: "selector",
} as const);

/** Lists whose items name a key, with the field that does. */
const LISTS = [
  ["matchExpressions", "key", "selector"],
  ["matchLabelExpressions", "key", "selector"],
  ["requirements", "key", "selector"],
  ["tolerations", "key", "toleration"],
  ["taints", "key", "taint"],
  ["topologySpreadConstraints", "topologyKey", "topologyKey"],
  ["requiredDuringSchedulingIgnoredDuringExecution", "topologyKey", "topologyKey"],
] as const;

export function labelUse(key: string, evidence: Evidence, at: Node): RawUse[] {
  if (!RESERVED_KEY.test(key) || EVERYDAY_KEY.test(key)) return [];
  return [{ subject: { type: "label", name: key.replace(PER_CONTAINER, "$1/*") }, evidence, at }];
}

/** Charts set the old annotation beside the field, to serve old clusters too. */
const isBesideItsField = ({ name, parent }: Node) =>
  name === "seccomp.security.alpha.kubernetes.io/pod" &&
  parent?.parent?.parent?.get("spec").get("securityContext").get("seccompProfile").value !== undefined;

export const readLabels: Reader = (resource) => {
  // The kubelet labels its node itself, with old keys and new.
  if (resource.is("Node")) return [];
  const found: RawUse[] = [];
  for (const [map, evidence] of MAPS) {
    for (const at of resource.within(map))
      if (!isBesideItsField(at)) found.push(...labelUse(at.name, evidence, at));
  }
  for (const [list, field, evidence] of LISTS) {
    for (const item of resource.within(list))
      found.push(...labelUse(item.get(field).text, evidence, item.get(field)));
  }
  for (const term of resource.all("podAffinityTerm")) {
    found.push(...labelUse(term.get("topologyKey").text, "topologyKey", term.get("topologyKey")));
  }
  return found;
};
