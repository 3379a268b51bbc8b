import { PLACEHOLDER, type Place, placesAt, type Row, textsAt } from "./row.js";

export const CORE_VALIDATION = "pkg/apis/core/validation/validation.go";

const DNS_LABEL = /^[a-z\d](?:[-a-z\d]{0,61}[a-z\d])?$/;
const DNS_SUBDOMAIN = /^(?=.{1,253}$)[a-z\d]+(?:(?:-+|\.)[a-z\d]+)*$/;
const LABEL_VALUE = /^(?:[A-Za-z\d](?:[\w.-]{0,61}[A-Za-z\d])?)?$/;

export const isNoDnsLabel = ({ text }: Place) => text !== "" && !DNS_LABEL.test(text);
export const isNoSubdomain = ({ text }: Place) => text !== "" && !DNS_SUBDOMAIN.test(text);
export const isNoLabelValue = ({ text }: Place) => !LABEL_VALUE.test(text);

function isInvalidExpression(expression: Place): boolean {
  const [prefix, name = ""] = /^(?:([^/]*)\/)?(.*)$/s.exec(expression.get("key").text)?.slice(1) ?? [];
  const values = placesAt(expression, "values");
  const operators = values.length > 0 ? ["In", "NotIn"] : ["Exists", "DoesNotExist"];
  return (
    !operators.includes(expression.get("operator").text) ||
    (prefix !== undefined && !DNS_SUBDOMAIN.test(prefix)) ||
    name === "" ||
    [name, ...values.map(({ text }) => text)].some(
      (text) => !LABEL_VALUE.test(text) && !PLACEHOLDER.test(text),
    )
  );
}

/** Programs disagree on whether `010` is octal, and on whether `::ffff:1.2.3.4` is an IPv4 address. */
const AMBIGUOUS_IP = /^(?=[\d.]+(?:\/\d+)?$)(?:.*[./])?0\d|^(?:0{0,4}:){2,5}ffff:/i;

function bitsOf(address: string): string | undefined {
  const binary = (parts: string[], radix: number, width: number) =>
    parts.map((part) => Number.parseInt(part, radix).toString(2).padStart(width, "0")).join("");
  if (/^\d{1,3}(?:\.\d{1,3}){3}$/.test(address)) return binary(address.split("."), 10, 8);
  if (!/^[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}$/i.test(address)) return undefined;
  const [start = "", end = ""] = address
    .split("::")
    .map((half) => binary(half.split(":").filter(Boolean), 16, 16));
  return start.padEnd(128 - end.length, "0") + end;
}

/** `10.1.2.3/8` may mean the network or the one host. */
function hasHostBits({ text }: Place): boolean {
  const [address = "", length] = text.split("/");
  return Number(length) >= 0 && Boolean(bitsOf(address)?.includes("1", Number(length)));
}

const STRICT_ADDRESSES = {
  warnedFrom: "1.33",
  refusedFrom: "1.36",
  refusedBy: "StrictIPCIDRValidation",
  source: 137053,
};
const AMBIGUOUS = {
  ...STRICT_ADDRESSES,
  is: AMBIGUOUS_IP,
  what: "with leading zeros or an IPv4-mapped address",
  advice: "Write it as a plain IPv4 address without leading zeros.",
};
const RANGES = {
  Service: "spec.loadBalancerSourceRanges",
  NetworkPolicy: ["ingress.from", "egress.to"].flatMap((peers) => [
    `spec.${peers}.ipBlock.cidr`,
    `spec.${peers}.ipBlock.except`,
  ]),
  Node: ["spec.podCIDR", "spec.podCIDRs"],
};

const expressions = (...selectors: string[]) =>
  selectors.map((selector) => `${selector}.matchExpressions.values`);
const WEBHOOK_SELECTORS = expressions("webhooks.namespaceSelector", "webhooks.objectSelector");
const INVALID_LABEL = { is: isNoLabelValue, what: "with an invalid label value" };

export const POD_AFFINITY_TERMS = ["podAffinity", "podAntiAffinity"].flatMap((affinity) => [
  `spec.affinity.${affinity}.requiredDuringSchedulingIgnoredDuringExecution`,
  `spec.affinity.${affinity}.preferredDuringSchedulingIgnoredDuringExecution.podAffinityTerm`,
]);

/** Addresses and label selectors, which stand in many kinds. */
export const FORMAT_ROWS: Row[] = [
  {
    ...AMBIGUOUS,
    at: {
      Pod: ["spec.hostAliases.ip", "spec.dnsConfig.nameservers"],
      Endpoints: ["subsets.addresses.ip", "subsets.notReadyAddresses.ip"],
      EndpointSlice: "endpoints.addresses",
      NetworkPolicy: RANGES.NetworkPolicy,
      Node: RANGES.Node,
    },
  },
  {
    ...AMBIGUOUS,
    at: { Service: ["spec.clusterIP", "spec.clusterIPs", "spec.externalIPs", RANGES.Service] },
    warnedFrom: "1.27",
  },
  {
    ...STRICT_ADDRESSES,
    at: RANGES,
    is: hasHostBits,
    what: "with bits set after the prefix",
    advice: "Write the network's own address, as in `10.1.0.0/16`: that is how it has been read.",
  },
  {
    ...INVALID_LABEL,
    at: {
      Pod: expressions(
        ...POD_AFFINITY_TERMS.flatMap((term) => [`${term}.labelSelector`, `${term}.namespaceSelector`]),
      ),
      PodDisruptionBudget: expressions("spec.selector"),
      PersistentVolumeClaim: expressions("spec.selector"),
      CSIStorageCapacity: expressions("nodeTopology"),
      ClusterRole: expressions("aggregationRule.clusterRoleSelectors"),
      NetworkPolicy: expressions(
        "spec.podSelector",
        ...["ingress.from", "egress.to"].flatMap((peers) => [
          `spec.${peers}.podSelector`,
          `spec.${peers}.namespaceSelector`,
        ]),
      ),
      ValidatingWebhookConfiguration: WEBHOOK_SELECTORS,
      MutatingWebhookConfiguration: WEBHOOK_SELECTORS,
    },
    refusedFrom: "1.26",
    source: 113699,
  },
  {
    at: { Pod: "spec.topologySpreadConstraints.labelSelector.matchExpressions" },
    is: isInvalidExpression,
    what: "with an invalid key, operator or value",
    refusedFrom: "1.27",
    source: 111802,
  },
  {
    ...INVALID_LABEL,
    at: {
      Pod: expressions(
        "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms",
      ),
      PersistentVolume: expressions("spec.nodeAffinity.required.nodeSelectorTerms"),
    },
    refusedFrom: "1.33",
    source: 128212,
  },
  {
    ...INVALID_LABEL,
    at: {
      Pod: expressions(
        "spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution.preference",
      ),
    },
    warnedFrom: "1.33",
    source: 128212,
  },
  {
    at: { Pod: "spec.dnsConfig" },
    is: (config) => {
      const searches = textsAt(config, "searches");
      return searches.length > 6 || searches.join(" ").length > 256;
    },
    what: "with more than 6 searches or 256 characters of them",
    allowedFrom: "1.26",
    allowedBy: "ExpandedDNSConfig",
    source: 112824,
  },
];
