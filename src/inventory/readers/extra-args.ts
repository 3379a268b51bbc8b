import { readArguments, scriptIn, type Word } from "../arguments.js";
import type { Node } from "../node.js";
import type { Reader } from "../resource.js";

/** Installers that name the control plane's programs as kubeadm does. */
const INSTALLER_GROUP = /^kubeadm\.k8s\.io$|(?:cluster|kind)\.x-k8s\.io$|^k0s\.k0sproject\.io$/;
const KUBEADM_NAMES = {
  apiServer: "kube-apiserver",
  controllerManager: "kube-controller-manager",
  scheduler: "kube-scheduler",
};
const K3S_PROGRAMS = ["kubelet", "kube-proxy", ...Object.values(KUBEADM_NAMES)];

/** A map, a list of name and value pairs, or a list of `name=value`. */
function wordsOf(args: Node): Word[] {
  return args.children.map((at) => {
    const pair = `${at.get("name").text}=${at.get("value").text}`;
    const text = typeof at.key === "string" ? `${at.key}=${at.text}` : at.text || pair;
    return { text: text.replace(/^-*/, "--"), at };
  });
}

/** Arguments that kubeadm, Cluster API, k0s and EKS' node config hand to the programs. */
export const readExtraArgs: Reader = (resource) => {
  const read = (program: string, args: Node) => readArguments(program, wordsOf(args), args.name);
  const controlPlane = INSTALLER_GROUP.test(resource.group) ? Object.entries(KUBEADM_NAMES) : [];
  return [
    ...controlPlane.flatMap(([key, program]) =>
      resource.all(key).flatMap((part) => read(program, part.get("extraArgs"))),
    ),
    ...resource.all("kubeletExtraArgs").flatMap((args) => read("kubelet", args)),
    ...resource.all("kubelet").flatMap((kubelet) => read("kubelet", kubelet.get("flags"))),
  ];
};

/** The config.yaml of k3s and RKE2. */
export const readK3sArgs: Reader = ({ root }) =>
  K3S_PROGRAMS.flatMap((program) => {
    const args = root.get(`${program}-arg`);
    const words = args.text
      ? scriptIn({ text: args.text.replace(/^-*/, "--"), at: args }).flat()
      : wordsOf(args);
    return readArguments(program, words, "arguments");
  });
