import { shifted } from "../minors.js";
import { has, holderOf, keyOf, type Place, type Row, textsAt } from "./row.js";

const server = (flag: string | string[]) => ({ "kube-apiserver": flag });
const isFirst = ({ key }: Place) => key === 0;
const beside = (place: Place, flag: string) => textsAt(holderOf(place), flag).filter(Boolean);

const LOCK_FLAG = "--leader-elect-resource-lock";
const LOCKS = {
  at: {
    KubeSchedulerConfiguration: "leaderElection.resourceLock",
    "kube-scheduler": LOCK_FLAG,
    "kube-controller-manager": LOCK_FLAG,
    "cloud-controller-manager": LOCK_FLAG,
  },
  is: (lock: Place) => !["--leader-elect", "leaderElect"].some((key) => beside(lock, key).includes("false")),
};

const RUNTIME_CONFIG = {
  at: server("--runtime-config"),
  words: (item: Place) => keyOf(item).map((key) => key.split("/", 2).join("/")),
  what: "with `%s`",
  source: "pkg/controlplane/import_known_versions.go",
  advice: "Leave it out of the flag. Setting it to `false` is refused too.",
};

/** The minors in which an API version's code came and went. The server stops at one of which it has no code. */
const REGISTERED: [version: string, came?: string, went?: string][] = [
  ["admissionregistration.k8s.io/v1alpha1", "1.26"],
  ["authentication.k8s.io/v1alpha1", "1.26"],
  ["autoscaling/v2", "1.23"],
  ["autoscaling/v2beta1", undefined, "1.36"],
  ["autoscaling/v2beta2", undefined, "1.36"],
  ["batch/v2alpha1", undefined, "1.21"],
  ["certificates.k8s.io/v1alpha1", "1.27"],
  ["coordination.k8s.io/v1alpha1", "1.31", "1.32"],
  ["coordination.k8s.io/v1alpha2", "1.32"],
  ["discovery.k8s.io/v1alpha1", undefined, "1.21"],
  ["flowcontrol.apiserver.k8s.io/v1", "1.29"],
  ["flowcontrol.apiserver.k8s.io/v1alpha1", undefined, "1.29"],
  ["flowcontrol.apiserver.k8s.io/v1beta2", "1.23"],
  ["flowcontrol.apiserver.k8s.io/v1beta3", "1.26"],
  ["lifecycle.k8s.io/v1alpha1", "1.37"],
  ["networking.k8s.io/v1alpha1", "1.25", "1.34"],
  ["resource.k8s.io/v1", "1.34"],
  ["resource.k8s.io/v1alpha1", "1.26", "1.27"],
  ["resource.k8s.io/v1alpha2", "1.27", "1.31"],
  ["resource.k8s.io/v1alpha3", "1.31"],
  ["resource.k8s.io/v1beta1", "1.32"],
  ["resource.k8s.io/v1beta2", "1.33"],
  ["scheduling.k8s.io/v1alpha1", undefined, "1.36"],
  ["scheduling.k8s.io/v1alpha2", "1.36", "1.37"],
  ["scheduling.k8s.io/v1alpha3", "1.37"],
  ["settings.k8s.io/v1alpha1", undefined, "1.20"],
  ["storagemigration.k8s.io/v1", "1.37"],
  ["storagemigration.k8s.io/v1alpha1", "1.30", "1.35"],
  ["storagemigration.k8s.io/v1beta1", "1.35"],
];

/** Versions whose code has stayed after they were last served. */
const UNSERVED: Record<string, string[]> = {
  "1.22": ["extensions/v1beta1"],
  "1.25": [
    "batch/v1beta1",
    "discovery.k8s.io/v1beta1",
    "events.k8s.io/v1beta1",
    "node.k8s.io/v1beta1",
    "policy/v1beta1",
  ],
  "1.26": ["flowcontrol.apiserver.k8s.io/v1beta1"],
  "1.29": ["flowcontrol.apiserver.k8s.io/v1beta2"],
  "1.32": ["flowcontrol.apiserver.k8s.io/v1beta3"],
};

/** A flag that came with its gate off, and stops the program until the gate is on. */
const gatedFlag = (
  flags: string[],
  notBefore: string,
  allowedFrom: string,
  allowedBy: string,
  source: Row["source"],
): Row => ({
  at: server(flags),
  is: (value) => isFirst(value) && value.text !== "",
  notBefore,
  allowedFrom,
  allowedBy,
  source,
});

const controllers = (allowedFrom: string, names: string): Row => ({
  at: { "kube-controller-manager": "--controllers" },
  values: names.split(/\s+/).map((name) => `${name}-controller`),
  words: ({ text }) => [text.replace(/^-/, "")],
  what: "with `%s`",
  allowedFrom,
  source: allowedFrom === "1.28" ? 115813 : "cmd/kube-controller-manager/names/controller_names.go",
});

const IN_TREE_CLOUDS = {
  refusedFrom: "1.29",
  refusedBy: "DisableCloudProviders",
  notBefore: "1.29",
  source: 117503,
};
const CLOUD_ON_NODES = { kubelet: "--cloud-provider", "kube-controller-manager": "--cloud-provider" };

const GATES = {
  KubeletConfiguration: "featureGates.*",
  ...Object.fromEntries(
    ["kubelet", "kube-apiserver", "kube-controller-manager", "kube-scheduler"].map((name) => [
      name,
      "--feature-gates",
    ]),
  ),
};
const settingOf = (gate: Place) => (typeof gate.key === "string" ? `${gate.name}=${gate.text}` : gate.text);

/** From 1.35 a gate that is on, if only by default, stops the program unless the gates that it needs are on. */
const dependency = (setting: string, needed: string): Row => ({
  at: GATES,
  values: [setting],
  words: (gate) => [settingOf(gate)],
  is: ({ parent }) => !parent?.children.some((gate) => [needed, "AllBeta=false"].includes(settingOf(gate))),
  what: `with \`%s\` but not \`${needed}\``,
  refusedFrom: "1.35",
  source: 133697,
  advice: `Add \`${needed}\`.`,
});

const KMS = "resources.providers.kms";
const isKmsV2 = (kms: Place) => kms.get("apiVersion").text === "v2";

/** `^https://a\.example$` and `//a\.example:` are pinned to a whole host name. */
const PINNED_ORIGIN = /(?:\^|\/\/).*(?:\$|:)/;

export const CONTROL_PLANE_ROWS: Row[] = [
  {
    ...LOCKS,
    values: ["endpoints", "configmaps"],
    refusedFrom: "1.24",
    source: "staging/src/k8s.io/client-go/tools/leaderelection/resourcelock/interface.go",
    advice: "Move to `endpointsleases` or `configmapsleases` first, and then to `leases`.",
  },
  {
    ...LOCKS,
    values: ["endpointsleases", "configmapsleases"],
    refusedFrom: "1.27",
    source: 114055,
    advice: "Use `leases`.",
  },

  ...REGISTERED.map(([version, allowedFrom, refusedFrom]) => ({
    ...RUNTIME_CONFIG,
    values: [version],
    allowedFrom,
    refusedFrom,
  })),
  ...Object.entries(UNSERVED).map(([refusedFrom, values]) => ({
    ...RUNTIME_CONFIG,
    values,
    is: /^(?!.*=false$)/,
    refusedFrom,
    effect: "serves nothing",
    advice: "Leave it out of the flag.",
  })),

  {
    at: server("--oidc-issuer-url"),
    is: (issuer) => beside(issuer, "--service-account-issuer").includes(issuer.text),
    what: "equal to a `--service-account-issuer`",
    refusedFrom: "1.30",
    source: 123561,
  },
  {
    at: server(
      [
        "ca-file",
        "groups-claim",
        "groups-prefix",
        "required-claim",
        "signing-algs",
        "username-claim",
        "username-prefix",
      ].map((name) => `--oidc-${name}`),
    ),
    is: (value) =>
      isFirst(value) &&
      !has(holderOf(value), "--oidc-issuer-url") &&
      !has(holderOf(value), "--oidc-client-id"),
    what: "without `--oidc-issuer-url`",
    refusedFrom: "1.29",
    source: "pkg/kubeapiserver/options/authentication.go",
    advice: "Leave it out: it did nothing without an issuer.",
  },
  {
    at: server("--cors-allowed-origins"),
    is: ({ text }) => text !== "" && !PINNED_ORIGIN.test(text),
    what: "that is not pinned to the start and end of a host name",
    // The note is of 1.27, but the real builds apply the check only from here.
    refusedFrom: "1.31",
    source: 112809,
  },
  {
    at: server("--requestheader-client-ca-file"),
    is: (file) =>
      beside(file, "--client-ca-file").includes(file.text) &&
      beside(file, "--requestheader-allowed-names").length === 0,
    what: "equal to `--client-ca-file`, without `--requestheader-allowed-names`,",
    refusedFrom: "1.35",
    source: 131411,
  },
  {
    at: server("--advertise-address"),
    is: (address) =>
      /^(?:127\.|169\.254\.|::1$)/.test(address.text) &&
      !beside(address, "--endpoint-reconciler-type").includes("none"),
    what: "on loopback or link-local",
    refusedFrom: "1.37",
    source: 138102,
  },
  {
    at: server("--audit-log-maxsize"),
    values: ["0"],
    refusedFrom: "1.36",
    effect: "switches rotation off",
    source: 136478,
    advice: "Set it to 100, which is what 0 meant.",
  },
  {
    at: server("--storage-media-type"),
    is: /^(?!application\/(?:json|yaml|vnd\.kubernetes\.protobuf)$)./,
    what: "other than JSON, YAML or protobuf",
    refusedFrom: "1.29",
    source: 121325,
  },
  ...["1.31", "1.32", "1.33", "1.34", "1.35", "1.36", "1.37"].map((minor) => ({
    at: Object.fromEntries(
      ["kube-apiserver", "kube-controller-manager", "kube-scheduler"].map((name) => [
        name,
        "--emulated-version",
      ]),
    ),
    values: [minor],
    words: ({ text }: Place) => [text.replace(/^kube=/, "")],
    allowedFrom: minor,
    refusedFrom: shifted(minor, 4),
    source: "staging/src/k8s.io/apiserver/pkg/util/compatibility/version.go",
  })),
  gatedFlag(["--tracing-config-file"], "1.22", "1.27", "APIServerTracing", 116144),
  gatedFlag(["--authentication-config"], "1.29", "1.30", "StructuredAuthenticationConfiguration", 123719),
  gatedFlag(["--authorization-config"], "1.29", "1.30", "StructuredAuthorizationConfiguration", 123641),
  gatedFlag(["--requestheader-uid-headers"], "1.32", "1.33", "RemoteRequestHeaderUID", 130560),
  gatedFlag(
    ["--service-account-signing-endpoint"],
    "1.32",
    "1.34",
    "ExternalServiceAccountTokenSigner",
    131300,
  ),
  gatedFlag(
    ["--peer-ca-file", "--peer-advertise-ip", "--peer-advertise-port"],
    "1.28",
    "1.36",
    "UnknownVersionInteroperabilityProxy",
    137172,
  ),

  // The history table has each provider's removal, which follows.
  {
    ...IN_TREE_CLOUDS,
    at: server("--cloud-provider"),
    values: ["aws", "azure", "gce", "openstack", "vsphere"],
  },
  { ...IN_TREE_CLOUDS, at: CLOUD_ON_NODES, values: ["azure", "vsphere"], notFrom: "1.30" },
  { ...IN_TREE_CLOUDS, at: CLOUD_ON_NODES, values: ["gce"], notFrom: "1.31" },
  {
    at: { "kube-controller-manager": "--cidr-allocator-type" },
    values: ["CloudAllocator"],
    deprecatedIn: "1.30",
    refusedFrom: "1.32",
    source: 123011,
  },
  controllers(
    "1.28",
    `bootstrap-signer certificatesigningrequest-approving certificatesigningrequest-cleaner
    certificatesigningrequest-signing cloud-node-lifecycle clusterrole-aggregation cronjob daemonset deployment disruption endpoints
    endpointslice endpointslice-mirroring ephemeral-volume garbage-collector horizontal-pod-autoscaler job namespace
    node-ipam node-lifecycle node-route persistentvolume-attach-detach persistentvolume-binder persistentvolume-expander
    persistentvolume-protection persistentvolumeclaim-protection pod-garbage-collector replicaset replicationcontroller
    resourcequota root-ca-certificate-publisher service-lb serviceaccount serviceaccount-token statefulset token-cleaner
    ttl ttl-after-finished`,
  ),
  controllers("1.29", "service-cidr taint-eviction"),
  controllers("1.30", "storage-version-migrator"),
  controllers(
    "1.32",
    "kube-apiserver-serving-clustertrustbundle-publisher selinux-warning volumeattributesclass-protection",
  ),
  controllers("1.33", "device-taint-eviction"),
  controllers("1.34", "podcertificaterequest-cleaner"),
  controllers("1.36", "podgroup-protection resourcepoolstatusrequest"),

  dependency("GracefulNodeShutdown=false", "GracefulNodeShutdownBasedOnPodPriority=false"),
  dependency("UserNamespacesSupport=false", "ProcMountType=false"),
  dependency(
    "MatchLabelKeysInPodTopologySpread=false",
    "MatchLabelKeysInPodTopologySpreadSelectorMerge=false",
  ),
  { ...dependency("ClusterTrustBundleProjection=true", "ClusterTrustBundle=true"), notFrom: "1.37" },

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
