import { narrowed, type Row, type RowStep } from "./steps.js";

/** Removals in minors without a build, whose notes do not spell out what went. */
const REMOVALS = [
  {
    names:
      /^--(?:add-dir-header|(?:also)?logtostderr|log-(?:backtrace-at|dir|file|file-max-size)|one-output|skip-(?:log-)?headers|stderrthreshold)$/,
    version: "1.26",
    by: "#112120",
  },
  { names: /^kubeadm\.k8s\.io\/v1beta2$/, version: "1.27", by: "#114540" },
  { names: /^--(?:identity-lease-.*|udp-timeout)$/, version: "1.26", by: "code" },
  { names: /^--master-service-namespace$/, owner: "kube-apiserver", version: "1.27", by: "#114446" },
] as const;

/** Narrows a span, and never moves what a build showed. */
export function datedByNotes(rows: Row[]): Row[] {
  return rows.map((row) => {
    const removal = REMOVALS.find(
      (each) => each.names.test(row.name) && (!("owner" in each) || each.owner === row.owner),
    );
    const steps = row.steps.map((step) =>
      step.step === "removed" ? narrowed(step, removal?.version, removal?.by) : step,
    );
    return { ...row, steps };
  });
}

const told = (version: string, by: RowStep["by"], replacement?: string): RowStep[] => [
  { step: "removed", version, words: ["note"], by, replacement },
];

const CLOUDS = [
  ["openstack", "1.26", "#67782"],
  ["aws", "1.27", "#115838"],
  ["azure", "1.30", "#122857"],
  ["vsphere", "1.30", "#122937"],
  ["gce", "1.31", "#124519"],
] as const;

const CADVISOR_FLAGS =
  /^--(?:application-metrics-count-limit|(?:boot|machine)-id-file|container-hints|containerd(?:-namespace)?|enable-load-reader|event-storage-.*|global-housekeeping-interval|log-cadvisor-usage|storage-driver-.*)$/;

/** What no build is asked for, and no note names in the form in which it is written. */
export const TOLD_ROWS: Record<"config" | "field" | "flag", Row[]> = {
  config: [
    {
      name: "client.authentication.k8s.io/v1alpha1",
      owner: "ExecCredential",
      steps: told("1.24", "#108616", "client.authentication.k8s.io/v1"),
    },
  ],
  field: [
    {
      name: "mode=userspace",
      owner: "KubeProxyConfiguration",
      steps: told("1.26", "#112133", "mode=iptables"),
    },
  ],
  flag: [
    {
      name: "--proxy-mode=userspace",
      owner: "kube-proxy",
      steps: told("1.26", "#112133", "--proxy-mode=iptables"),
    },
    ...["kube-controller-manager", "kubelet"].flatMap((owner) =>
      CLOUDS.map(([cloud, version, by]) => ({
        name: `--cloud-provider=${cloud}`,
        owner,
        steps: told(version, by, "--cloud-provider=external"),
      })),
    ),
  ],
};

/** These went after the last build. A build that shows it takes over. */
export const withLateRemovals = (rows: Row[]): Row[] =>
  rows.map((row) =>
    row.owner === "kubelet" &&
    CADVISOR_FLAGS.test(row.name) &&
    !row.steps.some(({ step }) => step === "removed")
      ? { ...row, steps: [...row.steps, ...told("1.37", "#139870")] }
      : row,
  );
