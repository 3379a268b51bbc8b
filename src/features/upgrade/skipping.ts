import type { Catalog } from "../../model/catalog.js";
import { shifted, upgradesBetween } from "../../model/minors.js";
import { SKEW_POLICY } from "../../model/skew.js";
import { isPatch } from "../../model/versions.js";
import type { Question } from "../../question/question.js";
import type { Upgrade } from "../../question/upgrade.js";
import { type Block, bold, cited, link, paragraph } from "../../reply/reply.js";

const MOST_HOPS_NAMED = 6;

/** Yes or no to "can we skip 1.32?" and to its opposite, "do we have to go through 1.32?". Nodes have rules of their own. */
export function skipAnswer(
  { project }: Catalog,
  { asking: { claim }, programs, versions }: Question,
  ends?: Upgrade,
): Block | undefined {
  if (!project.runsOnClusters || (claim !== "skips" && claim !== "stepwise") || programs.includes("kubelet"))
    return undefined;
  if (versions.some(({ role, version }) => role === "skipped" && isPatch(version))) return undefined;
  const hops = ends && versions.length > 0 ? upgradesBetween(ends.from, ends.to) : undefined;
  const source = cited(link("version skew policy", SKEW_POLICY));
  const answer = (maySkip: boolean) => bold(maySkip === (claim === "skips") ? "Yes" : "No");
  if (hops !== undefined && hops <= 1) {
    // A version that is not called the start may be the one to be skipped.
    const isKnown =
      hops >= 0 && (versions.some(({ role }) => role === "from") || (versions.length === 1 && ends?.cluster));
    if (isKnown)
      return paragraph(
        answer(true),
        `. From ${ends?.from} to ${ends?.to} is one upgrade, and patch releases can be skipped.`,
      );
    return paragraph("The control plane is upgraded one minor at a time", source, ".");
  }
  const path =
    ends &&
    hops &&
    hops <= MOST_HOPS_NAMED &&
    Array.from({ length: hops + 1 }, (_, hop) => shifted(ends.from, hop));
  return paragraph(
    answer(false),
    ". The control plane is upgraded one minor at a time",
    source,
    path ? `: ${path.join(" → ")}.` : ". Patch releases can be skipped.",
  );
}
