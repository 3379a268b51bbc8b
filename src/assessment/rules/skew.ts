import { nextMinor } from "../../model/minors.js";
import { newestControlPlaneFor, SKEW_POLICY, skewOf } from "../../model/skew.js";
import type { Inventory, Use } from "../../model/use.js";
import { compareVersions, readVersion } from "../../model/versions.js";
import { bold, code, link, rich } from "../../reply/reply.js";
import type { Finding, Rule } from "../finding.js";

/** A scan lists every node. Files have only the Node objects that are in them. */
function kubeletsOf({ nodes = [], uses }: Inventory): Pick<Use, "value" | "object" | "file" | "line">[] {
  return nodes.length > 0
    ? nodes.map(({ name, version }) => ({ value: version, object: { apiVersion: "v1", kind: "Node", name } }))
    : uses.filter(({ subject }) => subject.type === "node" && subject.name === "kubelet");
}

/** Nodes whose kubelet a control plane at the target does not support. */
export const skew: Rule = {
  findings: ({ inventory, target }) =>
    kubeletsOf(inventory).flatMap(({ value: reported = "", ...place }): Finding[] => {
      const version = readVersion(reported);
      if (!version) return [];
      const { supported, oldest, newest } = skewOf("kubelet", version, target);
      if (supported) return [];
      const isBehind = compareVersions(version, oldest) < 0;
      const since = isBehind ? nextMinor(newestControlPlaneFor("kubelet", version)) : target;
      return [
        {
          use: { ...place, subject: { type: "name", name: reported }, evidence: "kubelet version" },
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
