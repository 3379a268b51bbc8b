/** What the types' comments leave out or get wrong. The validation code of each minor, and real builds, show it. */
export interface Correction {
  /** The gates that the member needs, in place of those that its comment names. Empty for none. */
  gates?: string[];
  /** By default a field is dropped while its gate is off, and a value is refused. */
  whileOff?: "dropped" | "refused";
  /** The value that needs no gate. */
  harmless?: string;
  /** Only drafts of the type had it, which no release accepted. */
  isDraft?: true;
}

const none: Correction = { gates: [] };
const needs = (...gates: string[]): Correction => ({ gates });
const refusedWithout = (...gates: string[]): Correction => ({ gates, whileOff: "refused" });

const KUBELET = "kubelet.config.k8s.io/*";
const API_SERVER = "apiserver.config.k8s.io/*";
const SCHEDULER = "kubescheduler.config.k8s.io/*";

/** By type and member. `*` stands for any version. */
export const CORRECTIONS: Record<string, Correction> = {
  // The comment names a gate that only widens or explains the field.
  "admissionregistration.k8s.io/*.MatchResources.matchPolicy": none,
  "autoscaling/*.HorizontalPodAutoscalerSpec.minReplicas": none,
  "autoscaling/*.MetricSpec.type": none,
  "coordination.k8s.io/*.LeaseCandidateSpec.preferredStrategies": none,
  "coordination.k8s.io/*.LeaseCandidateSpec.strategy": none,
  "policy/*.PodSecurityPolicySpec.allowedProcMountTypes": none,
  "resource.k8s.io/*.CELDeviceSelector.expression": none,
  "v1.FileKeySelector.key": none,
  "v1.PersistentVolumeClaimSpec.dataSource": none,
  "v1.SecurityContext.procMount": none,
  [`${KUBELET}.KubeletConfiguration.featureGates`]: none,
  [`${KUBELET}.KubeletConfiguration.memorySwap`]: none,
  [`${KUBELET}.KubeletConfiguration.crashLoopBackOff`]: none,
  [`${KUBELET}.KubeletConfiguration.userNamespaces`]: none,
  "logs/v1.LoggingConfiguration.options": none,
  "logs/v1.FormatOptions.json": none,
  "logs/v1.FormatOptions.text": none,

  // It names none, or the wrong one, or the gate was renamed.
  "authentication.k8s.io/v1.TokenRequestSpec.attestations": needs("APIServerWebhookAuthenticationToken"),
  "v1.Lifecycle.stopSignal": needs("ContainerStopSignals"),
  "v1.PersistentVolumeClaimSpec.dataSourceRef": needs("AnyVolumeDataSource"),
  "v1.PodSpec.hostUsers": needs("UserNamespacesStatelessPodsSupport", "UserNamespacesSupport"),
  "v1.ProcMountType.Unmasked": { gates: ["ProcMountType"], whileOff: "dropped" },
  "v1.VolumeProjection.podCertificate": needs("PodCertificateRequest"),
  "apiextensions.k8s.io/*.ValidationRule.optionalOldSelf": refusedWithout("CRDValidationRatcheting"),

  // Without the field, the object is invalid.
  "autoscaling/*.MetricSpec.containerResource": refusedWithout("HPAContainerMetrics"),
  "resource.k8s.io/*.DeviceRequest.firstAvailable": refusedWithout("DRAPrioritizedList"),
  "resource.k8s.io/*.DeviceConstraint.distinctAttribute": refusedWithout("DRAConsumableCapacity"),
  "resource.k8s.io/*.ResourceSliceSpec.perDeviceNodeSelection": refusedWithout("DRAPartitionableDevices"),
  "v1.EnvVarSource.fileKeyRef": refusedWithout("EnvFiles"),
  "v1.LifecycleHandler.sleep": refusedWithout("PodLifecycleSleepAction"),
  "v1.Probe.grpc": refusedWithout("GRPCContainerProbe"),

  "apps/*.RollingUpdateStatefulSetStrategy.maxUnavailable": { harmless: "1" },

  // Values.
  "batch/v1.PodFailurePolicyAction.FailIndex": needs("JobBackoffLimitPerIndex"),
  "v1.ContainerRestartRuleAction.RestartAllContainers": needs("RestartAllContainersOnContainerExits"),
  "v1.PersistentVolumeAccessMode.ReadWriteOncePod": needs("ReadWriteOncePod"),
  "v1.TolerationOperator.Gt": needs("TaintTolerationComparisonOperators"),
  "v1.TolerationOperator.Lt": needs("TaintTolerationComparisonOperators"),

  // The program checks the gate as it starts.
  [`${API_SERVER}.AuthenticationConfiguration.anonymous`]: refusedWithout(
    "AnonymousAuthConfigurableEndpoints",
  ),
  [`${API_SERVER}.AuthenticationConfiguration.jwt`]: refusedWithout("StructuredAuthenticationConfiguration"),
  [`${API_SERVER}.AuthorizationConfiguration.authorizers`]: refusedWithout(
    "StructuredAuthorizationConfiguration",
  ),
  [`${API_SERVER}.Issuer.egressSelectorType`]: refusedWithout(
    "StructuredAuthenticationConfigurationEgressSelector",
  ),
  [`${KUBELET}.CrashLoopBackOffConfig.maxContainerRestartPeriod`]: refusedWithout(
    "KubeletCrashLoopBackOffMax",
  ),
  [`${KUBELET}.CredentialProvider.tokenAttributes`]: refusedWithout(
    "KubeletServiceAccountTokenForCredentialProviders",
  ),
  [`${KUBELET}.KubeletConfiguration.cpuCFSQuotaPeriod`]: { whileOff: "refused", harmless: "100ms" },
  [`${KUBELET}.KubeletConfiguration.defaultPodSysctls`]: refusedWithout("DefaultPodSysctls"),
  [`${KUBELET}.KubeletConfiguration.enableSystemLogQuery`]: refusedWithout("NodeLogQuery"),
  [`${KUBELET}.KubeletConfiguration.imageMaximumGCAge`]: refusedWithout("ImageMaximumGCAge"),
  [`${KUBELET}.KubeletConfiguration.imagePullCredentialsVerificationPolicy`]: refusedWithout(
    "KubeletEnsureSecretPulledImages",
  ),
  [`${KUBELET}.KubeletConfiguration.memoryManagerPolicy`]: { harmless: "None" },
  [`${KUBELET}.KubeletConfiguration.memoryReservationPolicy`]: { whileOff: "refused", harmless: "None" },
  [`${KUBELET}.KubeletConfiguration.memoryThrottlingFactor`]: { harmless: "0.9" },
  [`${KUBELET}.KubeletConfiguration.preloadedImagesVerificationAllowlist`]: refusedWithout(
    "KubeletEnsureSecretPulledImages",
  ),
  [`${KUBELET}.KubeletConfiguration.seccompDefault`]: { whileOff: "refused" },
  [`${KUBELET}.KubeletConfiguration.shutdownGracePeriod`]: { whileOff: "refused" },
  [`${KUBELET}.KubeletConfiguration.shutdownGracePeriodByPodPriority`]: { whileOff: "refused" },
  [`${KUBELET}.KubeletConfiguration.shutdownGracePeriodCriticalPods`]: { whileOff: "refused" },
  [`${KUBELET}.KubeletConfiguration.tracing`]: { whileOff: "refused" },
  [`${KUBELET}.MemorySwapConfiguration.swapBehavior`]: { whileOff: "refused" },
  [`${SCHEDULER}.DynamicResourcesArgs.bindingTimeout`]: { whileOff: "refused" },
  [`${SCHEDULER}.VolumeBindingArgs.shape`]: refusedWithout(
    "VolumeCapacityPriority",
    "StorageCapacityScoring",
  ),
  "logs/v1.JSONOptions.infoBufferSize": { whileOff: "refused" },
  "logs/v1.JSONOptions.splitStream": { whileOff: "refused" },
  "logs/v1.TextOptions.infoBufferSize": { whileOff: "refused" },
  "logs/v1.TextOptions.splitStream": { whileOff: "refused" },

  "kubeadm.k8s.io/v1beta4.APIServer.timeoutForControlPlane": { isDraft: true },
  "kubeadm.k8s.io/v1beta4.Discovery.timeout": { isDraft: true },
  "kubeadm.k8s.io/v1beta4.UpgradeApplyConfiguration.SkipPhases": { isDraft: true },
};

/** Closed lists of values whose types are not marked `+enum`. */
export const UNMARKED_ENUMS = ["v1.ContainerRestartRuleAction"];

/** Release notes name these, and their comments do not call them deprecated. */
export const ANNOUNCED = ["v1.ServiceSpec.externalIPs"];

/** Fields that went before the table begins, and that old manifests still have. */
export const EARLIER_FIELDS: Record<string, string[]> = { "meta/v1.ObjectMeta": [" initializers -1.16"] };

/** By config kind, the minor from which its program refuses a field that it does not know. Others only log it. */
export const STRICT_FROM: [kinds: RegExp, minor: string][] = [
  [/^kubescheduler\.|^pod-security\.|\.Auth(?:entication|orization)Configuration$/, "1.0"],
  [/\.EncryptionConfiguration$/, "1.31"],
  [/\.(?:Admission|EgressSelector|Tracing)Configuration$|\.CredentialProviderConfig$/, "1.32"],
];
