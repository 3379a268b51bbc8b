import { holderOf, type Place, type Row } from "./row.js";

const KMS = "resources.providers.kms";
const isKmsV2 = (kms: Place) => kms.get("apiVersion").text === "v2";

/** The control plane's config files, and kubeadm's. */
export const CONFIG_ROWS: Row[] = [
  {
    at: { EncryptionConfiguration: KMS },
    is: (kms) => !isKmsV2(kms),
    what: "of `apiVersion` v1",
    deprecatedIn: "1.28",
    refusedFrom: "1.29",
    allowedBy: "KMSv1",
    source: 121485,
    advice: "Move to KMS v2, or set `KMSv1=true` until then.",
  },
  {
    at: { EncryptionConfiguration: KMS },
    is: isKmsV2,
    what: "of `apiVersion` v2",
    allowedFrom: "1.27",
    allowedBy: "KMSv2",
    source: 115123,
  },
  {
    at: { EncryptionConfiguration: `${KMS}.cachesize` },
    is: (size) => isKmsV2(holderOf(size)),
    what: "with KMS v2",
    refusedFrom: "1.27",
    source: 113121,
    advice: "Leave it out.",
  },
  {
    at: { EncryptionConfiguration: "resources.resources" },
    is: /^\*\./,
    what: "with a wildcard",
    allowedFrom: "1.27",
    effect: "encrypts nothing",
    source: 115149,
  },
  {
    at: { AuthenticationConfiguration: ["jwt", "jwt.issuer.audiences"] },
    is: ({ key }) => key === 1,
    what: "with more than one item",
    notBefore: "1.29",
    allowedFrom: "1.30",
    source: 123431,
  },
  {
    at: { AuthenticationConfiguration: "jwt.claimMappings.extra.key" },
    is: /^(?:[^/]*\.)?(?:k8s|kubernetes)\.io\//,
    what: "under `k8s.io` or `kubernetes.io`",
    refusedFrom: "1.32",
    source: 126553,
  },
  { at: { Policy: "rules.resources.group" }, values: ["*"], allowedFrom: "1.36", source: 135262 },
  {
    at: {
      KubeSchedulerConfiguration: ["preFilter", "filter"].map(
        (point) => `profiles.plugins.${point}.enabled.name`,
      ),
    },
    values: ["AzureDiskLimits", "CinderLimits", "EBSLimits", "GCEPDLimits"],
    refusedFrom: "1.31",
    notFrom: "1.32",
    source: 124500,
    advice: "Use `NodeVolumeLimits`.",
  },
  {
    at: { KubeSchedulerConfiguration: "profiles.pluginConfig.args.scoringStrategy.requestedToCapacityRatio" },
    is: (ratio) => holderOf(ratio).get("type").text !== "RequestedToCapacityRatio",
    what: "with another `type`",
    refusedFrom: "1.36",
    source: 132120,
    advice: "Leave it out: only that type reads it.",
  },
  {
    at: { ClusterConfiguration: "encryptionAlgorithm" },
    values: ["ECDSA-P384"],
    notBefore: "1.31",
    allowedFrom: "1.34",
    source: 131677,
  },
  {
    at: Object.fromEntries(
      ["InitConfiguration", "JoinConfiguration"].map((kind) => [
        kind,
        "nodeRegistration.ignorePreflightErrors",
      ]),
    ),
    values: ["all"],
    allowedFrom: "1.28",
    source: 119351,
  },
];
