import { keyOf, type Place, type Row } from "./row.js";

const RUNTIME_CONFIG = {
  at: { "kube-apiserver": "--runtime-config" },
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

export const RUNTIME_CONFIG_ROWS: Row[] = [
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
];
