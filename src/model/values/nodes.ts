import { has, hasDuplicates, holderOf, isTrue, keyOf, placesAt, type Row, textsAt } from "./row.js";

const KUBELET_VALIDATION = "pkg/kubelet/apis/config/validation/validation.go";
const PROXY_VALIDATION = "pkg/proxy/apis/config/validation/validation.go";

const kubelet = (field: string, flag: string) => ({ KubeletConfiguration: field, kubelet: flag });
const proxy = (field: string, flag: string) => ({ KubeProxyConfiguration: field, "kube-proxy": flag });

const ENFORCED = kubelet("enforceNodeAllocatable", "--enforce-node-allocatable");
const NODE_PORT_ADDRESSES = proxy("nodePortAddresses", "--nodeport-addresses");

/** An option that was alpha from `alphaIn`, and that needs no gate from `betaIn`. */
const cpuOption = (name: string, alphaIn: string, betaIn?: string): Row[] => {
  const row = {
    at: kubelet("cpuManagerPolicyOptions.*", "--cpu-manager-policy-options"),
    values: [name],
    words: keyOf,
    source: "pkg/kubelet/cm/cpumanager/policy_options.go",
  };
  const inAlpha = { notBefore: alphaIn, notFrom: betaIn, allowedBy: "CPUManagerPolicyAlphaOptions" };
  return [
    { ...row, ...inAlpha, allowedFrom: betaIn },
    { ...row, allowedFrom: alphaIn },
  ];
};

const TOPOLOGY_OPTION = {
  at: kubelet("topologyManagerPolicyOptions.*", "--topology-manager-policy-options"),
  words: keyOf,
  notBefore: "1.26",
};

/** The settings of the kubelet and kube-proxy. */
export const NODE_ROWS: Row[] = [
  {
    at: { KubeletConfiguration: "memorySwap.swapBehavior" },
    values: ["UnlimitedSwap"],
    refusedFrom: "1.30",
    source: 122745,
  },
  {
    at: { KubeletConfiguration: "memorySwap.swapBehavior" },
    values: ["NoSwap"],
    notBefore: "1.22",
    allowedFrom: "1.30",
    source: 122745,
  },
  { at: kubelet("runOnce", "--runonce"), is: isTrue, refusedFrom: "1.32", source: KUBELET_VALIDATION },
  {
    at: kubelet("containerLogMaxFiles", "--container-log-max-files"),
    is: /^(?:[01]|-\d+)$/,
    what: "below 2",
    refusedFrom: "1.33",
    source: 129072,
  },
  {
    at: ENFORCED,
    values: ["system-reserved-compressible", "kube-reserved-compressible"],
    allowedFrom: "1.32",
    source: 125982,
  },
  {
    at: ENFORCED,
    is: (item) => item.key === 0 && hasDuplicates(item.parent?.children.map(({ text }) => text) ?? []),
    what: "with one item twice",
    refusedFrom: "1.31",
    source: KUBELET_VALIDATION,
    advice: "Name each item once.",
  },
  {
    at: { KubeletConfiguration: "imageMinimumGCAge" },
    is: /^-.*[1-9]/,
    what: "below zero",
    refusedFrom: "1.36",
    source: 135997,
  },
  {
    at: kubelet("cpuCFSQuotaPeriod", "--cpu-cfs-quota-period"),
    is: /^[1-9]\d{0,2}[uµ]s$/,
    what: "below 1ms",
    refusedFrom: "1.26",
    source: 112123,
  },
  {
    at: { KubeletConfiguration: "memoryThrottlingFactor" },
    is: (factor) => holderOf(factor).get("featureGates").get("MemoryQoS").text === "false",
    what: "with the gate `MemoryQoS` off",
    refusedFrom: "1.37",
    source: KUBELET_VALIDATION,
    advice: "Leave it out: it does nothing without the gate.",
  },
  {
    at: { KubeletConfiguration: ["evictionHard.*", "evictionSoft.*"] },
    values: ["containerfs.available", "containerfs.inodesFree"],
    words: keyOf,
    allowedFrom: "1.29",
    source: 120616,
  },
  ...cpuOption("distribute-cpus-across-numa", "1.23", "1.33"),
  ...cpuOption("align-by-socket", "1.25"),
  ...cpuOption("distribute-cpus-across-cores", "1.31"),
  ...cpuOption("strict-cpu-reservation", "1.32", "1.33"),
  ...cpuOption("prefer-align-cpus-by-uncorecache", "1.32", "1.34"),
  {
    ...TOPOLOGY_OPTION,
    values: ["prefer-closest-numa-nodes"],
    allowedFrom: "1.28",
    allowedBy: "TopologyManagerPolicyOptions",
    source: 118816,
  },
  { ...TOPOLOGY_OPTION, values: ["max-allowable-numa-nodes"], allowedFrom: "1.31", source: 124148 },
  { at: { kubelet: "--container-runtime" }, values: ["docker"], refusedFrom: "1.24", source: 97252 },
  {
    at: { kubelet: "--node-ip" },
    is: (address) => address.key === 1 && textsAt(holderOf(address), "--cloud-provider").includes("external"),
    what: "with two addresses and an external cloud provider",
    allowedFrom: "1.29",
    allowedBy: "CloudDualStackNodeIPs",
    source: 120275,
  },
  {
    at: { CredentialProviderConfig: "providers.tokenAttributes" },
    is: (attributes) => !has(attributes, "cacheType"),
    what: "without a `cacheType`",
    refusedFrom: "1.34",
    source: 132617,
  },
  {
    at: { CredentialProviderConfig: "providers.name" },
    is: (name) =>
      placesAt(holderOf(holderOf(name)), "providers.name").filter(({ text }) => text === name.text).length >
      1,
    what: "that two providers have",
    refusedFrom: "1.33",
    source: "pkg/credentialprovider/plugin/config.go",
  },

  {
    at: proxy("mode", "--proxy-mode"),
    values: ["nftables"],
    allowedFrom: "1.31",
    allowedBy: "NFTablesProxyMode",
    source: 124383,
  },
  { at: NODE_PORT_ADDRESSES, values: ["primary"], allowedFrom: "1.31", source: 123105 },
  { at: NODE_PORT_ADDRESSES, values: ["localhost", "all"], allowedFrom: "1.37", source: PROXY_VALIDATION },
];
