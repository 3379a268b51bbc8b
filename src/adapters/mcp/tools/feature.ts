import { z } from "zod";
import { NotKnownError } from "../../../base/errors.js";
import { answer } from "../../../features/answer/answer.js";
import { kubernetesVersion, words } from "../inputs.js";
import { defineTool } from "../tool.js";

/** The answer would be for this version, and not the one that was asked for. */
const MINOR = /\bv?1\.\d\d\b/;

export const featureStatusTool = defineTool({
  name: "feature_status",
  title: "A feature's status in a version",
  description:
    "Say whether a Kubernetes feature can be used in a version: its stage, whether it is on by default, and its " +
    "feature gate. Check that the gate in the answer is the feature that you mean.",
  input: {
    feature: words(200)
      .refine((text) => !MINOR.test(text), "Give the Kubernetes version in `version` alone.")
      .describe('A feature gate, or a few words such as "sidecar containers".'),
    version: kubernetesVersion.describe('Such as "1.30".'),
  },
  fields: {
    verdict: z
      .looseObject({
        type: z.string(),
        gate: z.string().optional(),
        at: z.string().optional(),
        stage: z.string().optional().describe("absent, alpha, beta, stable, deprecated or removed."),
        onByDefault: z.boolean().optional(),
      })
      .nullable(),
  },
  async run({ feature, version }, { catalog, now }) {
    // As a question, so that the name of an API or a flag gets its own answer and not that of a similar gate.
    const question = `can we use ${feature} on ${version.trim()}?`;
    const { verdict = null, reply, saved } = await answer([catalog], question, { now, room: 0 });
    if (!saved?.subjects.length)
      throw new NotKnownError(
        "No feature gate fits those words. Try others, or find its name with search_notes.",
      );
    return {
      answered: verdict !== null || saved.intent === "timeline",
      lead: reply.blocks,
      fields: { verdict },
    };
  },
});
