import { nextMinor } from "../../model/minors.js";
import { newestControlPlaneFor, SKEW_POLICY, skewOf } from "../../model/skew.js";
import { compareVersions, readVersion } from "../../model/versions.js";
import { bold, code, link, rich } from "../../reply/reply.js";
import type { Finding, Rule } from "../finding.js";

/** Nodes whose kubelet a control plane at the target does not support. */
export const skew: Rule = {
  findings: ({ inventory: { nodes = [] }, target }) =>
    nodes.flatMap(({ name, version: reported }): Finding[] => {
      const version = readVersion(reported);
      if (!version) return [];
      const { supported, oldest, newest } = skewOf("kubelet", version, target);
      if (supported) return [];
      const isBehind = compareVersions(version, oldest) < 0;
      const since = isBehind ? nextMinor(newestControlPlaneFor("kubelet", version)) : target;
      return [
        {
          use: {
            subject: { type: "name", name: reported },
            object: { apiVersion: "v1", kind: "Node", name },
            evidence: "kubelet version",
          },
          type: "skew",
          status: "unsupported",
          since,
          removedIn: since,
          name: rich("kubelet ", code(reported)),
          description: rich("is ", bold(`not supported by a control plane of ${since}`)),
          sources: rich(link("skew policy", SKEW_POLICY)),
          advice: rich(
            isBehind
              ? `Upgrade the node before the control plane reaches ${since}; ${target} needs kubelets of ${oldest} or later.`
              : `A kubelet may not be newer than the control plane: ${newest} at most.`,
          ),
        },
      ];
    }),
};
