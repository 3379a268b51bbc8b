import { NO_EVICTION } from "../../model/use.js";
import { bold, link, rich } from "../../reply/reply.js";
import type { Rule } from "../finding.js";

const GUIDE = "https://kubernetes.io/docs/tasks/run-application/configure-pdb/";

/** Every upgrade drains the nodes, whatever its target. */
export const disruptionBudgets: Rule = {
  findings: ({ inventory }) =>
    inventory.uses
      .filter(({ subject }) => subject.type === "node" && subject.name === NO_EVICTION)
      .map((use) => ({
        use,
        status: "at-risk",
        since: "1.0",
        name: rich("the budget"),
        description: rich(bold("allows no eviction"), ", so draining a node with one of its pods will hang"),
        sources: rich(link("Kubernetes documentation", GUIDE)),
        advice: rich(
          "Add a replica, fix its unready pods or loosen the budget before the nodes are drained.",
        ),
      })),
};
