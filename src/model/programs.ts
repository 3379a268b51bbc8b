/** Kubernetes' programs, each with the ways that people and release notes write it. Longer names come first. */
export const PROGRAM_PATTERNS = {
  "kube-proxy": "kube.?proxy",
  "cloud-controller-manager": "cloud.controller.managers?|ccm",
  "kube-controller-manager": "(?<!cloud.)(?:kube.)?controller.managers?|kcm",
  "kube-scheduler": "(?:kube.)?schedulers?",
  "kube-apiserver": "(?:kube.)?api.?servers?",
  kubelet: "kubelets?",
  kubectl: "kubectl",
  kubeadm: "kubeadm",
} as const;

export type Program = keyof typeof PROGRAM_PATTERNS;

export const PROGRAMS = Object.keys(PROGRAM_PATTERNS) as Program[];

/** The programs that a managed provider runs and configures. */
export const CONTROL_PLANE: readonly string[] = [
  "kube-apiserver",
  "kube-controller-manager",
  "kube-scheduler",
  "cloud-controller-manager",
] satisfies Program[];

export const isProgram = (name: string): name is Program => Object.hasOwn(PROGRAM_PATTERNS, name);

const CONFIG_KINDS: [RegExp, Program][] = [
  [/^(?:KubeletConfiguration|CredentialProviderConfig)$/, "kubelet"],
  [/^KubeProxyConfiguration$/, "kube-proxy"],
  [/^KubeSchedulerConfiguration$|Args$/, "kube-scheduler"],
  [/^(?:Cluster|Init|Join|Reset|Upgrade)Configuration$/, "kubeadm"],
];

/** The program that reads a subject with this owner, which is a kind or the program itself. */
export const programReading = (owner = ""): Program =>
  isProgram(owner) ? owner : (CONFIG_KINDS.find(([kinds]) => kinds.test(owner))?.[1] ?? "kube-apiserver");
