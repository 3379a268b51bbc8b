import { settingEvidence } from "../../model/evidence.js";
import type { Program } from "../../model/programs.js";
import { gateUse } from "../arguments.js";
import type { Node } from "../node.js";
import type { Reader } from "../resource.js";

/** How kOps, eksctl, OpenShift and others name a program's settings inside their own resources. */
const PROGRAM_SECTION = /^(?:masterK|controlPlaneK|k)ube(?:let|Proxy|APIServer|ControllerManager|Scheduler)/;

const PROGRAMS = new Map<string, Program>([
  ["kubelet.config.k8s.io", "kubelet"],
  ["kubeproxy.config.k8s.io", "kube-proxy"],
  ["kubeadm.k8s.io", "kubeadm"],
]);

const isInSection = ({ parent }: Node) =>
  [parent, parent?.parent].some((section) => PROGRAM_SECTION.test(section?.name ?? ""));

/** Other software has `featureGates` too, so only those of Kubernetes' programs count. */
export const readFeatureGates: Reader = (resource) => {
  const program = PROGRAMS.get(resource.group);
  return resource
    .all("featureGates")
    .filter((gates) => resource.isConfig || resource.group === "kind.x-k8s.io" || isInSection(gates))
    .flatMap((gates) => gates.children)
    .flatMap((gate) =>
      gateUse(
        gate.name,
        gate.text,
        program ? settingEvidence("featureGates", program) : "featureGates",
        gate,
      ),
    );
};
