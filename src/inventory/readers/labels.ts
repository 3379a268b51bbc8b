import { TOLERATION } from "../../model/use.js";
import type { Node } from "../node.js";
import type { Reader, Sighting } from "../resource.js";

/** Keys in Kubernetes' own domains, but those that every chart or client writes. */
const RESERVED_KEY =
  /^(?!app\.|kubectl\.|deployment\.)(?:[a-z\d-]{1,63}\.){0,6}(?:kubernetes|k8s)\.io\/[\w.-]{1,63}$/;
/** These end in a container's name. */
const PER_CONTAINER = /^(container\.[^/]+)\/.*/;

/** Maps whose keys are labels or annotations, and what each is called. */
const MAPS = Object.entries({
  labels: "label",
  nodeLabels: "node label",
  annotations: "annotation",
  nodeSelector: "nodeSelector",
  matchLabels: "selector",
});

/** Lists whose items name a key, with the field that does. */
const LISTS = [
  ["matchExpressions", "key", "selector"],
  ["matchLabelExpressions", "key", "selector"],
  ["requirements", "key", "selector"],
  ["tolerations", "key", TOLERATION],
  ["taints", "key", "taint"],
  ["topologySpreadConstraints", "topologyKey", "topologyKey"],
  ["requiredDuringSchedulingIgnoredDuringExecution", "topologyKey", "topologyKey"],
] as const;

export const readLabels: Reader = (resource) => {
  // The kubelet labels its node itself, with old keys and new.
  if (resource.is("Node")) return [];
  const found: Sighting[] = [];
  const note = (key: string, evidence: string, at: Node) => {
    if (!RESERVED_KEY.test(key)) return;
    found.push({ subject: { type: "label", name: key.replace(PER_CONTAINER, "$1/*") }, evidence, at });
  };
  const noteValue = (at: Node, evidence: string) => note(at.text, evidence, at);
  for (const [map, evidence] of MAPS) for (const at of resource.within(map)) note(at.name, evidence, at);
  for (const [list, field, evidence] of LISTS) {
    for (const item of resource.within(list)) noteValue(item.get(field), evidence);
  }
  for (const term of resource.all("podAffinityTerm")) noteValue(term.get("topologyKey"), "topologyKey");
  return found;
};
