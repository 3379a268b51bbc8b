import { z } from "zod";
import type { Stage } from "../../../model/timeline.js";
import { compareVersions } from "../../../model/versions.js";
import { gateEvents } from "./gate-events.js";
import { minorSchema, parseYaml, tableDocument } from "./table.js";

const PATH = "master/test/compatibility_lifecycle/reference/versioned_feature_list.yaml";

const stageSchema = z
  .object({
    default: z.stringbool(),
    lockToDefault: z.stringbool(),
    preRelease: z.string(),
    version: minorSchema,
  })
  .transform((spec) => ({
    version: spec.version,
    // Kubernetes' own constant for GA is the empty string.
    stage: spec.preRelease === "GA" || spec.preRelease === "" ? "GA" : spec.preRelease.toLowerCase(),
    onByDefault: spec.default,
    locked: spec.lockToDefault,
  }));

const listSchema = z
  .array(z.object({ name: z.string(), versionedSpecs: z.array(stageSchema).min(1) }))
  .min(1);

export const featureGateList = tableDocument({
  url: `https://raw.githubusercontent.com/kubernetes/kubernetes/${PATH}`,
  title: "feature-gate list",
  refresh: "daily",
  read(body) {
    const url = `https://github.com/kubernetes/kubernetes/blob/${PATH}`;
    const featureGates = listSchema.parse(parseYaml(body)).map(({ name, versionedSpecs }) => ({
      name,
      url,
      stages: versionedSpecs.toSorted((a, b) => compareVersions(a.version, b.version)),
    }));
    const knownThrough = featureGates
      .flatMap(({ stages }) => stages.map(({ version }) => version))
      .sort(compareVersions)
      .at(-1);
    const events = featureGates.flatMap(({ name, stages }) =>
      gateEvents(
        name,
        stages.map((spec) => ({ ...spec, stage: (spec.stage === "GA" ? "stable" : spec.stage) as Stage })),
        { source: { type: "code", url }, knownThrough },
      ),
    );
    return { featureGates, events };
  },
});
