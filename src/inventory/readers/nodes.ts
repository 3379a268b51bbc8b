import type { Evidence } from "../../model/evidence.js";
import { compareMinors } from "../../model/minors.js";
import { NO_EVICTION } from "../../model/use.js";
import { readVersion } from "../../model/versions.js";
import type { Node } from "../node.js";
import type { RawUse, Reader, Resource } from "../resource.js";

/** A Node's `osImage`, and the name under which it is kept. Of any other, nothing is. */
const SYSTEMS: [RegExp, string][] = [
  [/^Amazon Linux (\d+)\b.*/, "Amazon Linux $1"],
  [/^Ubuntu (\d\d\.\d\d).*/, "Ubuntu $1"],
  [/^Debian GNU\/Linux (\d+).*/, "Debian $1"],
  [/^Red Hat Enterprise Linux (?:Server )?(\d+)\b.*/, "RHEL $1"],
  [/^(CentOS|Rocky Linux|AlmaLinux|Oracle Linux) (?:Linux |Stream |Server )?(\d+)\b.*/, "$1 $2"],
  [/^SUSE Linux Enterprise Server (12|15 SP\d).*/, "SLES $1"],
  [/^(CBL-Mariner).*/, "$1"],
];

const nodeUse = (name: string, evidence: Evidence, at: Node, value?: string): RawUse => ({
  subject: { type: "node", name },
  value,
  evidence,
  at,
});

function runtimeOf(root: Node, info: Node): RawUse[] {
  const at = info.get("containerRuntimeVersion");
  const [, name, value] = /^(containerd|cri-o|docker):\/\/v?(\d+\.\d+\.\d+)/.exec(at.text) ?? [];
  if (!name) return [];
  if (name !== "docker") return [{ subject: { type: "addon", name }, value, evidence: "nodeInfo", at }];
  // A later kubelet can only be reaching Docker through cri-dockerd.
  const kubelet = readVersion(info.get("kubeletVersion").text) ?? "1.0";
  const socket = root.get("metadata").get("annotations").get("kubeadm.alpha.kubernetes.io/cri-socket").text;
  const isShim = compareMinors(kubelet, "1.24") < 0 && !socket.includes("cri-dockerd");
  return isShim ? [nodeUse("dockershim", "nodeInfo", at)] : [];
}

function readNode({ root }: Resource): RawUse[] {
  const info = root.get("status").get("nodeInfo");
  const [os, kernel, kubelet] = [info.get("osImage"), info.get("kernelVersion"), info.get("kubeletVersion")];
  const system = SYSTEMS.find(([pattern]) => pattern.test(os.text));
  const release = info.get("operatingSystem").text !== "windows" && /^\d+\.\d+/.exec(kernel.text)?.[0];
  return [
    ...runtimeOf(root, info),
    ...(system ? [nodeUse(os.text.replace(...system), "nodeInfo", os)] : []),
    ...(release ? [nodeUse("kernel", "nodeInfo", kernel, release)] : []),
    ...(readVersion(kubelet.text)
      ? [nodeUse("kubelet", "nodeInfo", kubelet, readVersion(kubelet.text))]
      : []),
  ];
}

/** The image families that eksctl's node groups and Karpenter's node classes ask for. */
function imageFamilies({ root }: Resource): RawUse[] {
  const groups = ["nodeGroups", "managedNodeGroups"].flatMap((list) => root.get(list).children);
  const spec = root.get("spec");
  const aliases = spec.get("amiSelectorTerms").children.map((term) => term.get("alias"));
  return [...[...groups, spec].map((group) => group.get("amiFamily")), ...aliases].flatMap((at) => {
    const family = ["AmazonLinux2", "AL2", "Ubuntu1804", "Ubuntu2004"].find(
      (name) => name.toLowerCase() === at.text.toLowerCase().replace(/@.*/, ""),
    );
    return family ? nodeUse(family, "amiFamily", at) : [];
  });
}

/** Only what a server reports counts: in a file, such a budget is a matter of style and not of versions. */
function blockingBudget({ root }: Resource): RawUse[] {
  const [spec, status] = [root.get("spec"), root.get("status")];
  if (!root.get("metadata").get("uid").text) return [];
  const hasPods = Number(status.get("expectedPods").text) > 0;
  const isCounted = hasPods || status.get("observedGeneration").text !== "";
  const allowsNone = isCounted
    ? hasPods && Number(status.get("disruptionsAllowed").text) === 0
    : /^0%?$/.test(spec.get("maxUnavailable").text) || spec.get("minAvailable").text === "100%";
  return allowsNone ? [nodeUse(NO_EVICTION, "disruption budget", spec)] : [];
}

/** What nodes run, and what keeps them from being drained. */
export const readNodes: Reader = (resource) => {
  if (resource.is("Node")) return readNode(resource);
  if (resource.is("PodDisruptionBudget")) return blockingBudget(resource);
  return resource.group === "eksctl.io" || resource.group === "karpenter.k8s.aws"
    ? imageFamilies(resource)
    : [];
};
