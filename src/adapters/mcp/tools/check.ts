import { z } from "zod";
import { isBlocker, STATUSES } from "../../../assessment/finding.js";
import { findingToJson } from "../../../assessment/json.js";
import { checkManifests, readTarget } from "../../../features/check/check.js";
import { toJson } from "../../../features/check/json.js";
import { findingLine, problemLines } from "../../../features/check/reply.js";
import { footnotes, headline } from "../../../features/check/summary.js";
import { list, paragraph, sentence } from "../../../reply/reply.js";
import { kubernetesVersion } from "../inputs.js";
import { defineTool } from "../tool.js";
import { addonFields } from "./addon.js";

const PATH = /^[^\s={]{1,4096}$/;

const findingSchema = z.looseObject({
  line: z.number().optional(),
  apiVersion: z.string(),
  kind: z.string(),
  name: z.string(),
  type: z.string(),
  subject: z.string(),
  status: z.enum(STATUSES).describe("`removed` and `unsupported` are blockers."),
  replacement: z.string().nullable(),
  message: z.string(),
  advice: z.string(),
  source: z.string().optional(),
});

const problemSchema = z.looseObject({ line: z.number().optional(), message: z.string() });

export const checkManifestsTool = defineTool({
  name: "check_manifests",
  title: "Check manifests against a version",
  description:
    "Find what a Kubernetes version refuses, ignores or deprecates in manifests: API versions, fields, flags, " +
    "feature gates, labels, metrics and add-on versions, each with its line and its replacement. Render Helm " +
    "charts and kustomizations first. It checks versions only and is no linter. The text is not stored.",
  input: {
    manifests: z
      .string({ error: "Give the manifests as one string of YAML or JSON." })
      .regex(/\S/, "It is empty. Give the text of the manifests.")
      .refine(
        (text) => !PATH.test(text),
        "This tool reads no files. Give the file's text in place of its path.",
      )
      .describe("The text itself, not a path: YAML documents separated by `---`, or JSON."),
    target: kubernetesVersion.describe('The version that they must work on, such as "1.33".'),
  },
  fields: {
    target: z.string(),
    verdict: z
      .enum(["clear", "removed", "unjudged"])
      .describe(
        "`removed`: there is a blocker. `unjudged`: the check is incomplete, and `problems` says why.",
      ),
    objects: z.number(),
    addons: z.array(z.looseObject(addonFields)),
  },
  lists: { findings: findingSchema, problems: problemSchema },
  async run({ manifests, target }, { catalog }) {
    const input = { name: "manifests", isLocal: true, read: async () => Buffer.from(manifests) };
    const result = await checkManifests(catalog, [input], readTarget(target), Number.POSITIVE_INFINITY);
    const { findings: _, problems, ...fields } = toJson({ ...result, findings: [] });
    const rowsOf = (isWanted: typeof isBlocker) =>
      result.findings.filter(isWanted).map((finding) => () => {
        const json = findingToJson(finding) satisfies z.output<typeof findingSchema>;
        return { list: "findings", json, block: list([findingLine(finding)]), source: json.source };
      });
    return {
      answered: result.verdict !== "unjudged",
      // Every result gives the age of its facts, so the report need not.
      lead: [headline(result), ...footnotes({ ...result, factsAsOf: undefined })].map((line) =>
        paragraph(sentence(line)),
      ),
      fields,
      rows: [
        ...rowsOf(isBlocker),
        ...problems.map((json) => () => ({ list: "problems", json, block: list(problemLines([json], {})) })),
        ...rowsOf(({ status }) => status === "at-risk"),
        ...rowsOf(({ status }) => status === "deprecated"),
      ],
    };
  },
});
