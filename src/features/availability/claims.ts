import type { Asking } from "../../question/asking.js";
import type { FeatureStatus } from "./status.js";

const ORDER = ["absent", "alpha", "beta", "stable"];

function canBeUsed({ stage, onByDefault, state }: FeatureStatus, service?: string): string {
  if (stage === "absent" || stage === "removed") return "No";
  if (onByDefault) return stage === "deprecated" ? "Yes, for now" : "Yes";
  if (state.locked) return "No";
  if (service) return stage === "alpha" ? `Not on ${service}` : `Only if ${service} turns it on`;
  return stage === "deprecated" ? "Only with a deprecated gate" : "Yes, with a feature gate";
}

/** Yes or no to what was asked, in its direction: a beta can be used, is not GA, and needs no gate. */
export function answerTo(
  status: FeatureStatus,
  { claim, isStill, isOfGate }: Asking,
  service?: string,
): string | undefined {
  const { stage, onByDefault, state } = status;
  if (!claim) return undefined;
  if (!stage) return "Not known";
  const exists = stage !== "absent" && stage !== "removed";
  const yesIf = (isSo: boolean) => (isSo ? "Yes" : "No");
  switch (claim) {
    case "works":
      return isOfGate && state.removed ? "No, the gate is gone" : canBeUsed(status, service);
    case "default":
      return yesIf(onByDefault);
    case "off":
    case "gated":
      return exists && (onByDefault || !state.locked) ? yesIf(!onByDefault) : undefined;
    case "stable":
    case "beta":
    case "alpha":
      // "Is it beta yet?" of what is stable would mislead either way.
      return ORDER.indexOf(stage) > ORDER.indexOf(claim) && !isStill
        ? "It is past that"
        : yesIf(stage === claim);
    case "gone":
      return stage === "absent" ? undefined : yesIf(stage === "removed");
    case "deprecated":
    case "ending":
      return stage === "absent" ? undefined : yesIf(stage === "deprecated" || stage === "removed");
    default:
      return undefined;
  }
}
