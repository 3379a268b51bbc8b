import { isSkewed, type SkewedProgram } from "../../model/skew.js";
import type { Asked, Feature } from "../feature.js";
import { type Sides, skewLead } from "./reply.js";

/** Of two API servers, the first stands for the control plane. With none named, the channel's clusters do. */
function sidesOf({ question: { versions, cluster, programs }, clusters }: Asked): Sides {
  const plane =
    versions.find(({ role }) => role === "control-plane") ??
    versions.find(({ role }) => role === "kube-apiserver");
  const named = versions.filter((asked) => asked === plane || asked.role === "control-plane");
  const asked: SkewedProgram[] = programs.filter(isSkewed);
  return {
    planes: named.length > 0 ? named : cluster ? [cluster] : clusters,
    parts: versions.flatMap((one) =>
      one !== plane && isSkewed(one.role) ? { ...one, program: one.role } : [],
    ),
    programs: asked.length > 0 ? asked : ["kubelet", "kubectl"],
  };
}

export const skew: Feature = {
  answers: { skew: (asked) => skewLead(sidesOf(asked), asked.question.asking.claim) },
};
