import { nextMinor } from "../../model/minors.js";
import { newestControlPlaneFor, SKEW_POLICY, skewOf } from "../../model/skew.js";
import type { Inventory } from "../../model/use.js";
import { compareVersions, readVersion } from "../../model/versions.js";
import type { Finding } from "./findings.js";

/** Nodes whose kubelet a control plane at the target does not support. */
export function skewFindings({ nodes = [] }: Inventory, target: string): Finding[] {
  return nodes.flatMap(({ name, version: reported }) => {
    const version = readVersion(reported);
    if (!version) return [];
    const { supported, oldest, newest } = skewOf("kubelet", version, target);
    if (supported) return [];
    const isBehind = compareVersions(version, oldest) < 0;
    const since = isBehind ? nextMinor(newestControlPlaneFor("kubelet", version)) : target;
    const subject = { type: "name", name: reported } as const;
    return {
      use: { subject, object: { apiVersion: "v1", kind: "Node", name }, evidence: "kubelet version" },
      trouble: "skew",
      status: "unsupported",
      since,
      event: { subject, step: "removed", version: since, source: { type: "page", url: SKEW_POLICY } },
      replacement: {
        available: false,
        advice: isBehind
          ? `Upgrade the node before the control plane reaches ${since}; ${target} needs kubelets of ${oldest} or later.`
          : `A kubelet may not be newer than the control plane: ${newest} at most.`,
      },
    };
  });
}
