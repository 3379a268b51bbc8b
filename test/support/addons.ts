import { dump } from "js-yaml";

export const KARPENTER_TABLE =
  "raw.githubusercontent.com/aws/karpenter-provider-aws/main/hack/docs/compatibilitymatrix_gen/compatibility.yaml";

/** The newest Kubernetes minor of each release. */
export const karpenterTable = (newest: Record<string, string>) =>
  dump({
    compatibility: Object.entries(newest).map(([appVersion, maxK8sVersion]) => ({
      appVersion,
      minK8sVersion: "1.30",
      maxK8sVersion,
    })),
  });
