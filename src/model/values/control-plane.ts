import { shifted } from "../minors.js";
import { has, holderOf, type Place, type Row, textsAt } from "./row.js";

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
];
