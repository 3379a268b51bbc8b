import type { Program } from "../../model/programs.js";
import { argumentsIn, programsInScript, readArguments, type Word } from "../arguments.js";
import type { Node } from "../node.js";
import type { Reader } from "../resource.js";

/** Installers that name the control plane's programs as kubeadm does. */
const INSTALLER_GROUP = /^kubeadm\.k8s\.io$|(?:cluster|kind)\.x-k8s\.io$|^k0s\.k0sproject\.io$/;
const KUBEADM_NAMES = {
  apiServer: "kube-apiserver",
  controllerManager: "kube-controller-manager",
  scheduler: "kube-scheduler",
} as const;
/** Each program, its key under RKE's `services`, its section at Talos, and its variable at Kubespray. */
const INSTALLER_PATHS = [
  ["kubelet", "kubelet", "machine.kubelet", "kubelet_custom_flags"],
  ["kube-proxy", "kubeproxy", "cluster.proxy"],
  ["kube-apiserver", "kube-api", "cluster.apiServer", "kube_kubeadm_apiserver_extra_args"],
  [
    "kube-controller-manager",
    "kube-controller",
    "cluster.controllerManager",
    "kube_kubeadm_controller_extra_args",
  ],
  ["kube-scheduler", "scheduler", "cluster.scheduler", "kube_kubeadm_scheduler_extra_args"],
].flatMap(([program = "", rke, talos, ...kubespray]) =>
  [`${program}-arg`, `services.${rke}.extra_args`, `${talos}.extraArgs`, ...kubespray].map(
    (path) => [program as Program, path.split(".")] as const,
  ),
);
/** Kubespray's variables that list the items of one flag. */
const KUBESPRAY_LISTS = [
  ["kube_feature_gates", "kube-apiserver", "--feature-gates"],
  ["kube_apiserver_feature_gates", "kube-apiserver", "--feature-gates"],
  ["kube_controller_feature_gates", "kube-controller-manager", "--feature-gates"],
  ["kube_scheduler_feature_gates", "kube-scheduler", "--feature-gates"],
  ["kube_proxy_feature_gates", "kube-proxy", "--feature-gates"],
  ["kubelet_feature_gates", "kubelet", "--feature-gates"],
  ["kube_apiserver_enable_admission_plugins", "kube-apiserver", "--enable-admission-plugins"],
  ["kube_apiserver_disable_admission_plugins", "kube-apiserver", "--disable-admission-plugins"],
] as const;

/** A map, a list of name and value pairs, a list of `name=value`, or a command line's words. */
function wordsOf(args: Node): Word[] {
  return args.children.map((at, position, all) => {
    const pair = `${at.get("name").text}=${at.get("value").text}`;
    const text = typeof at.key === "string" ? `${at.key}=${at.text}` : at.text || pair;
    const isValue = typeof at.key === "number" && /^--[^=]*$/.test(all[position - 1]?.text ?? "");
    return { text: isValue ? text : text.replace(/^-*/, "--"), at };
  });
}

/** A list that an installer joins into the value of one flag. */
const readList = (list: Node, program: Program, flag: string) =>
  readArguments(
    program,
    list.children.map((at) => ({ text: `${flag}=${at.text}`, at })),
    "arguments",
  );

/** Arguments that kubeadm, Cluster API, k0s, eksctl and EKS' node config hand to the programs. */
export const readExtraArgs: Reader = (resource) => {
  const read = (program: Program, args: Node) => readArguments(program, wordsOf(args), args.name);
  const controlPlane = INSTALLER_GROUP.test(resource.group) ? Object.entries(KUBEADM_NAMES) : [];
  return [
    ...controlPlane.flatMap(([key, program]) =>
      resource.all(key).flatMap((part) => read(program, part.get("extraArgs"))),
    ),
    // kOps
    ...resource
      .all("kubeAPIServer")
      .flatMap((server) =>
        ["admissionControl", "enableAdmissionPlugins", "appendAdmissionPlugins"].flatMap((key) =>
          readList(server.get(key), "kube-apiserver", "--enable-admission-plugins"),
        ),
      ),
    ...resource.all("kubeletExtraArgs").flatMap((args) => read("kubelet", args)),
    ...resource.all("kubelet").flatMap((kubelet) => read("kubelet", kubelet.get("flags"))),
    ...[...resource.within("nodeGroups"), ...resource.within("managedNodeGroups")]
      .map((group) => group.get("overrideBootstrapCommand"))
      .flatMap((at) => programsInScript({ text: at.text, at }))
      .flatMap(({ program, words }) => readArguments(program, words, "bootstrap command")),
  ];
};

/** Installers' files without a kind: those of k3s, RKE2, RKE, Talos and Kubespray. */
export const readInstallerArgs: Reader = ({ root }) => [
  ...INSTALLER_PATHS.flatMap(([program, path]) => {
    const args = path.reduce((node, key) => node.get(key), root);
    const words = args.text ? argumentsIn({ text: args.text, at: args }) : wordsOf(args);
    return readArguments(program, words, "arguments");
  }),
  ...KUBESPRAY_LISTS.flatMap(([key, program, flag]) => readList(root.get(key), program, flag)),
];
