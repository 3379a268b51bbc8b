import { catalogOf } from "../support/catalog.js";

const NOTES: [pr: number, version: string, sig: string, kind: string, text: string][] = [
  [1001, "1.28.0", "node", "feature", "Added alpha support for swap on Linux nodes."],
  [1002, "1.30.0", "node", "feature", "Swap support on Linux nodes graduated to GA."],
  [1003, "1.30.0", "node", "bug", "Fixed a memory leak in the kubelet when probes time out."],
  [1004, "1.29.2", "node", "bug", "Fixed a memory leak in the kubelet when probes time out."],
  [1005, "1.29.0", "network", "bug", "Fixed a memory leak in kube-proxy when endpoints change."],
  [1006, "1.29.0", "apps", "feature", "Added the `--drain-grace-period` flag to the controller manager."],
  [1007, "1.29.0", "apps", "bug", "A drain now waits for the grace period of each pod."],
  [1008, "1.30.0", "storage", "feature", "A StatefulSet can resize its PersistentVolumeClaims."],
  [
    1009,
    "1.29.0",
    "storage",
    "bug",
    "Fixed `volume is still attached to another node` errors after a reboot.",
  ],
  [1010, "1.28.0", "auth", "cleanup", "Removed PodSecurityPolicy."],
  [1011, "1.30.0", "cli", "bug", "Updated the YAML parser for CVE-2031-25743."],
  [1012, "1.30.0", "scheduling", "feature", "KEP-4242: the `QuietPreemption` gate spares young pods."],
  [1013, "1.30.0", "cluster-lifecycle", "bug", "kubeadm: certificate renewal keeps the organization."],
  [1014, "1.30.0", "release", "feature", "Built with Go 1.29.2."],
];

/** Routine notes, so that rare words are rare as in a real changelog. */
const ROUTINE = Array.from({ length: 300 }, (_, number) => ({
  version: "1.27.0",
  prs: [number + 1],
  text: `Updated the test image ${number} used for pods.`,
}));

export const sampleCatalog = catalogOf([
  ...NOTES.map(([pr, version, sig, kind, text]) => ({
    prs: [pr],
    version,
    sigs: [sig],
    kinds: [kind],
    text,
  })),
  ...ROUTINE,
]);
