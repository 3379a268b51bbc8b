import { argumentsIn, programsIn, readArguments, scriptIn, type Word } from "../arguments.js";
import type { Node } from "../node.js";
import type { Reader } from "../resource.js";

/** Installers that name the control plane's programs as kubeadm does. */
const INSTALLER_GROUP = /^kubeadm\.k8s\.io$|(?:cluster|kind)\.x-k8s\.io$|^k0s\.k0sproject\.io$/;
const KUBEADM_NAMES = {
  apiServer: "kube-apiserver",
  controllerManager: "kube-controller-manager",
  scheduler: "kube-scheduler",
};
/** Each program, its key under RKE's `services`, and its section at Talos. */
const INSTALLER_PATHS = [
  ["kubelet", "kubelet", "machine.kubelet"],
  ["kube-proxy", "kubeproxy", "cluster.proxy"],
  ["kube-apiserver", "kube-api", "cluster.apiServer"],
  ["kube-controller-manager", "kube-controller", "cluster.controllerManager"],
  ["kube-scheduler", "scheduler", "cluster.scheduler"],
].flatMap(([program = "", rke, talos]) =>
  [`${program}-arg`, `services.${rke}.extra_args`, `${talos}.extraArgs`].map(
    (path) => [program, path.split(".")] as const,
  ),
);

/** A map, a list of name and value pairs, or a list of `name=value`. */
function wordsOf(args: Node): Word[] {
  return args.children.map((at) => {
    const pair = `${at.get("name").text}=${at.get("value").text}`;
    const text = typeof at.key === "string" ? `${at.key}=${at.text}` : at.text || pair;
    return { text: text.replace(/^-*/, "--"), at };
  });
}

/** Arguments that kubeadm, Cluster API, k0s, eksctl and EKS' node config hand to the programs. */
export const readExtraArgs: Reader = (resource) => {
  const read = (program: string, args: Node) => readArguments(program, wordsOf(args), args.name);
  const controlPlane = INSTALLER_GROUP.test(resource.group) ? Object.entries(KUBEADM_NAMES) : [];
  return [
    ...controlPlane.flatMap(([key, program]) =>
      resource.all(key).flatMap((part) => read(program, part.get("extraArgs"))),
    ),
    ...resource.all("kubeletExtraArgs").flatMap((args) => read("kubelet", args)),
    ...resource.all("kubelet").flatMap((kubelet) => read("kubelet", kubelet.get("flags"))),
    ...[...resource.within("nodeGroups"), ...resource.within("managedNodeGroups")]
      .map((group) => group.get("overrideBootstrapCommand"))
      .flatMap((at) => scriptIn({ text: at.text, at }).flatMap(programsIn))
      .flatMap(({ program, words }) => readArguments(program, words, "bootstrap command")),
  ];
};

/** Installers' files without a kind: k3s' and RKE2's config.yaml, RKE's cluster.yml, Talos' machine config. */
export const readInstallerArgs: Reader = ({ root }) =>
  INSTALLER_PATHS.flatMap(([program, path]) => {
    const args = path.reduce((node, key) => node.get(key), root);
    const words = args.text ? argumentsIn({ text: args.text, at: args }) : wordsOf(args);
    return readArguments(program, words, "arguments");
  });
