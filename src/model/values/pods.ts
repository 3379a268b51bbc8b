import { CORE_VALIDATION, POD_AFFINITY_TERMS } from "./formats.js";
import { above, has, hasDuplicates, holderOf, type Place, placesAt, type Row, textsAt } from "./row.js";

const POD_WARNINGS = "pkg/api/pod/warnings.go";
const SAFE_SYSCTLS = "spec.securityContext.sysctls.name";

const inContainers = (...paths: string[]) =>
  paths.flatMap((path) => [`spec.containers.${path}`, `spec.initContainers.${path}`]);

export const containersOf = (spec: Place) => [
  ...placesAt(spec, "containers"),
  ...placesAt(spec, "initContainers"),
];

const specOf = (place: Place) => above(place, "containers");
const isSet = (place: Place, field: string) => specOf(place).get(field).text === "true";
const hasUserNamespace = (place: Place) => specOf(place).get("hostUsers").text === "false";

/** Before 1.33 these fields were dropped, and with them whatever was wrong with them. */
const WITH_USER_NAMESPACES = { refusedFrom: "1.33", refusedBy: "UserNamespacesSupport", notBefore: "1.28" };

const sysctls = (allowedFrom: string, source: number, ...names: string[]): Row => ({
  at: { Pod: SAFE_SYSCTLS },
  values: names.map((name) => `net.ipv4.${name}`),
  allowedFrom,
  podSecurity: "baseline",
  effect: "is refused by Pod Security, and by a kubelet without `--allowed-unsafe-sysctls`,",
  source,
});

const restartPolicies = (containers: string, ...values: string[]): Row[] => {
  const row = {
    at: { Pod: `spec.${containers}.restartPolicy` },
    values,
    allowedFrom: "1.35",
    source: 132642,
  };
  return [
    { ...row, notBefore: "1.29", notFrom: "1.34" },
    { ...row, notBefore: "1.34", allowedBy: "ContainerRestartRules", effect: "is dropped" },
  ];
};

/** A pod that the baseline level refuses anyway has nothing to fear from a change to it. */
const isPrivileged = (spec: Place) =>
  ["hostNetwork", "hostPID", "hostIPC"].some((field) => spec.get(field).text === "true") ||
  has(spec, "volumes.hostPath") ||
  containersOf(spec).some((container) => textsAt(container, "securityContext.privileged").includes("true"));

/** Nothing in a manifest says that it is static, but kubeadm and the kubelet mark theirs. */
const isStatic = (metadata: Place) =>
  metadata.parent?.get("kind").text === "Pod" &&
  (metadata.get("annotations").get("kubernetes.io/config.source").text === "file" ||
    (metadata.get("labels").get("tier").text === "control-plane" && !has(metadata, "ownerReferences")));

const API_REFERENCES = [
  "serviceAccountName",
  "imagePullSecrets",
  ...["secret", "configMap", "csi", "persistentVolumeClaim", "ephemeral"].map((type) => `volumes.${type}`),
  ...["envFrom", "env.valueFrom.secretKeyRef", "env.valueFrom.configMapKeyRef"].map(
    (path) => `containers.${path}`,
  ),
];

/** Whether two of a pod's ports are the same by this key. */
function repeatsPort(spec: Place, keyOf: (port: Place) => string): boolean {
  const ports = [...placesAt(spec, "containers.ports"), ...placesAt(spec, "initContainers.ports")];
  return ports.length > 1 && hasDuplicates(ports.map(keyOf).filter(Boolean));
}

export const POD_ROWS: Row[] = [
  {
    at: { Pod: inContainers("env.name", "envFrom.prefix") },
    is: /^(?![-._a-zA-Z][-.\w]*$)[ -<>-~]+$/,
    what: "with a leading digit or a character other than letters, digits and `_-.`",
    allowedFrom: "1.32",
    allowedBy: "RelaxedEnvironmentVariableValidation",
    source: 126897,
  },
  {
    at: { Pod: "spec.dnsConfig.searches" },
    is: /^\.$|_/,
    what: "with an underscore or a single dot",
    allowedFrom: "1.33",
    allowedBy: "RelaxedDNSSearchValidation",
    source: 130128,
  },
  {
    at: { Pod: inContainers("lifecycle.preStop.sleep.seconds", "lifecycle.postStart.sleep.seconds") },
    values: ["0"],
    notBefore: "1.30",
    allowedFrom: "1.33",
    allowedBy: "PodLifecycleSleepActionAllowZero",
    source: 130621,
    advice: "Leave the hook out.",
  },
  {
    at: { Pod: inContainers("env.valueFrom.fieldRef.fieldPath") },
    values: ["status.hostIPs"],
    allowedFrom: "1.29",
    allowedBy: "PodHostIPs",
    source: 120257,
  },
  ...restartPolicies("containers", "Always", "Never", "OnFailure"),
  ...restartPolicies("initContainers", "Never", "OnFailure"),
  {
    at: { Pod: "spec.securityContext.seLinuxChangePolicy" },
    values: ["MountOption"],
    notBefore: "1.33",
    allowedFrom: "1.37",
    allowedBy: "SELinuxMount",
    source: 139956,
  },
  {
    at: { Pod: inContainers("securityContext.procMount") },
    is: (place) => place.text === "Unmasked" && !hasUserNamespace(place),
    what: "of `Unmasked` without `hostUsers: false`",
    notBefore: "1.30",
    refusedFrom: "1.33",
    refusedBy: "ProcMountType",
    source: 123520,
    advice: "Leave `procMount` out: it was dropped while its gate was off.",
  },
  {
    at: { Pod: inContainers("securityContext.procMount") },
    is: /^(?!(?:Default|Unmasked)$)/,
    what: "other than `Default` or `Unmasked`",
    refusedFrom: "1.33",
    refusedBy: "ProcMountType",
    source: 130798,
    advice: "Leave `procMount` out: it was dropped while its gate was off.",
  },
  {
    ...WITH_USER_NAMESPACES,
    at: { Pod: ["spec.hostNetwork", "spec.hostPID", "spec.hostIPC"] },
    is: (place) => place.text === "true" && hasUserNamespace(place),
    what: "together with `hostUsers: false`",
    source: CORE_VALIDATION,
    advice: "Leave `hostUsers` out: it was dropped while its gate was off.",
  },
  {
    at: { Pod: inContainers("volumeDevices") },
    is: hasUserNamespace,
    what: "together with `hostUsers: false`",
    refusedFrom: "1.34",
    source: 132868,
  },
  {
    at: { Pod: "spec.containers.resizePolicy.restartPolicy" },
    is: (place) => place.text === "RestartContainer" && specOf(place).get("restartPolicy").text === "Never",
    what: "of `RestartContainer` in a pod that never restarts",
    refusedFrom: "1.33",
    refusedBy: "InPlacePodVerticalScaling",
    source: CORE_VALIDATION,
    advice: "Leave `resizePolicy` out: it was dropped while its gate was off.",
  },
  {
    at: { Pod: "spec.initContainers" },
    is: (container) =>
      container.get("restartPolicy").text !== "Always" &&
      textsAt(container, "resizePolicy.restartPolicy").includes("RestartContainer"),
    what: "with a `resizePolicy` of `RestartContainer`, outside a sidecar,",
    refusedFrom: "1.36",
    source: 137458,
    advice: "Leave `resizePolicy` out: such a container was never resized.",
  },
  {
    at: { Pod: SAFE_SYSCTLS },
    is: (name) =>
      (/^net[./]/.test(name.text) && isSet(name, "hostNetwork")) ||
      (/^(?:kernel[./](?:shm|msg|sem)|fs[./]mqueue[./])/.test(name.text) && isSet(name, "hostIPC")),
    what: "of a namespace that `hostNetwork` or `hostIPC` shares with the node",
    refusedFrom: "1.29",
    source: 118705,
  },
  {
    at: { Pod: "spec.topologySpreadConstraints.matchLabelKeys" },
    is: (key) => !has(holderOf(key), "labelSelector"),
    what: "without a `labelSelector`",
    refusedFrom: "1.27",
    source: 116535,
  },
  {
    at: { Pod: "spec.topologySpreadConstraints.matchLabelKeys" },
    is: (key) => {
      const selector = holderOf(key).get("labelSelector");
      return (
        selector.get("matchLabels").get(key.text).value !== undefined ||
        textsAt(selector, "matchExpressions.key").includes(key.text)
      );
    },
    what: "with a key that its `labelSelector` has too",
    refusedFrom: "1.27",
    onlyInPodsFrom: "1.34",
    source: CORE_VALIDATION,
    advice: "Leave that key out of `matchLabelKeys`.",
  },
  {
    at: { Pod: "spec.volumes.projected.sources.serviceAccountToken.path" },
    is: /^\/|^\.\.|\/\.\.(?:\/|$)/,
    what: "that is absolute or has `..`",
    refusedFrom: "1.30",
    source: CORE_VALIDATION,
  },
  {
    at: { Pod: "spec.volumes.image" },
    is: (image) => image.get("reference").text === "",
    what: "without a `reference`",
    refusedFrom: "1.37",
    source: 135989,
  },
  {
    at: { Pod: "metadata" },
    is: (metadata) =>
      isStatic(metadata) && API_REFERENCES.some((path) => has(holderOf(metadata), `spec.${path}`)),
    what: "of a static pod that refers to a service account, Secret, ConfigMap or claim",
    refusedFrom: "1.34",
    refusedBy: "PreventStaticPodAPIReferences",
    effect: "is denied by the kubelet",
    source: 131837,
  },

  {
    at: {
      Pod: inContainers(
        ...["livenessProbe", "readinessProbe", "startupProbe", "lifecycle.*"].flatMap((handler) => [
          `${handler}.httpGet.host`,
          `${handler}.tcpSocket.host`,
        ]),
      ),
    },
    is: (host) => host.text !== "" && !isPrivileged(specOf(host)),
    refusedFrom: "1.34",
    podSecurity: "baseline",
    effect: "is refused wherever Pod Security enforces `baseline` or `restricted`",
    source: 125271,
    advice: "Until it can go, pin the namespace with `pod-security.kubernetes.io/enforce-version: v1.33`.",
  },
  sysctls("1.27", 115374, "ip_local_reserved_ports"),
  sysctls("1.29", 118846, "tcp_keepalive_time"),
  sysctls("1.29", 121240, "tcp_fin_timeout", "tcp_keepalive_intvl", "tcp_keepalive_probes"),
  sysctls("1.32", 127489, "tcp_rmem", "tcp_wmem"),
  sysctls("1.37", 138389, "tcp_slow_start_after_idle", "tcp_notsent_lowat"),
  {
    at: {
      Pod: [
        "spec.securityContext.seLinuxOptions.type",
        ...inContainers("securityContext.seLinuxOptions.type"),
      ],
    },
    values: ["container_engine_t"],
    allowedFrom: "1.31",
    podSecurity: "baseline",
    source: 126165,
  },
  {
    at: { Pod: ["spec.securityContext.runAsUser", ...inContainers("securityContext.runAsUser")] },
    is: (user) => user.text === "0" && hasUserNamespace(user),
    what: "of 0 in a user namespace",
    allowedFrom: "1.35",
    podSecurity: "restricted",
    source: "staging/src/k8s.io/pod-security-admission/policy/check_runAsUser.go",
  },

  {
    at: { Pod: "spec.terminationGracePeriodSeconds" },
    is: /^-[1-9]/,
    what: "below zero",
    warnedFrom: "1.27",
    source: 115606,
    advice: "Set it to 1, which is how it is read.",
  },
  {
    at: { Pod: ["spec.topologySpreadConstraints", ...POD_AFFINITY_TERMS] },
    is: (term) => has(term, "topologyKey") && !has(term, "labelSelector"),
    what: "without a `labelSelector`, which matches no pod,",
    warnedFrom: "1.28",
    source: 117025,
  },
  {
    at: { Pod: "spec" },
    is: (spec) =>
      repeatsPort(spec, (port) =>
        ["containerPort", "hostIP", "hostPort", "protocol"]
          .map((key) => port.get(key).text.replace("TCP", ""))
          .join(),
      ),
    what: "with one of its `ports` twice",
    warnedFrom: "1.28",
    source: 113245,
  },
  {
    at: { Pod: ["configMap", "secret", "downwardAPI", "projected"].map((type) => `spec.volumes.${type}`) },
    is: (volume) => {
      const sources = [volume, ...placesAt(volume, "sources").flatMap(({ children }) => children)];
      return hasDuplicates(
        sources.flatMap((source) => [...textsAt(source, "path"), ...textsAt(source, "items.path")]),
      );
    },
    what: "with one `path` twice",
    warnedFrom: "1.32",
    source: POD_WARNINGS,
  },
  {
    at: { Pod: "spec" },
    is: (spec) => repeatsPort(spec, (port) => port.get("name").text),
    what: "with two `ports` of one name",
    warnedFrom: "1.33",
    source: POD_WARNINGS,
  },
];
