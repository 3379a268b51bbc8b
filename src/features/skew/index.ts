import { compareMinors } from "../../model/minors.js";
import { isSkewed, type SkewedProgram } from "../../model/skew.js";
import type { Claim } from "../../question/asking.js";
import { textOf } from "../../question/lexer.js";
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

/** A kubelet that is ahead of the control plane is not "too old", though it is not supported either. */
function claimOf({ question: { asking, tokens } }: Asked, { planes, parts }: Sides): Claim | undefined {
  const [, direction] = /\btoo (?:far )?(old|behind|new|ahead)/.exec(textOf(tokens)) ?? [];
  const isOlder = planes.every((plane) =>
    parts.every((part) => compareMinors(part.version, plane.version) < 0),
  );
  return direction && isOlder !== (direction === "old" || direction === "behind") ? undefined : asking.claim;
}

export const skew: Feature = {
  answers: {
    skew(asked) {
      const sides = sidesOf(asked);
      return skewLead(sides, claimOf(asked, sides));
    },
  },
};
