import { z } from "zod";
import { type GateSpec, gateEvents } from "../../../derive/gate-events.js";
import type { Facts } from "../../../model/facts.js";
import { compareVersions, newestOf } from "../../../model/versions.js";
import type { SourceDocument } from "../../source.js";
import { minorSchema, parseYaml, tableDocument } from "./table.js";

const PATH = "test/compatibility_lifecycle/reference/versioned_feature_list.yaml";

const branchOf = (minor?: string) => (minor ? `release-${minor}` : "master");

export const gateListUrl = (minor?: string) =>
  `https://github.com/kubernetes/kubernetes/blob/${branchOf(minor)}/${PATH}`;

/** In the list this version means "always so", and is not a date. */
export const ALWAYS = "1.0";

/** Up to 1.36 the list has the Go constants of these two, and not the names that users type. */
const TYPED_NAMES: Record<string, string> = {
  CPUCFSQuotaPeriod: "CustomCPUCFSQuotaPeriod",
  RuntimeClassInImageCriAPI: "RuntimeClassInImageCriApi",
};

/** Kubernetes' own constant for GA is the empty string. */
const STAGES = {
  Alpha: "alpha",
  Beta: "beta",
  GA: "stable",
  "": "stable",
  Deprecated: "deprecated",
} as const;

const specSchema = z
  .object({
    default: z.stringbool(),
    lockToDefault: z.stringbool(),
    preRelease: z.enum(["Alpha", "Beta", "GA", "", "Deprecated"]),
    version: minorSchema,
  })
  .transform((spec) => ({
    version: spec.version,
    stage: STAGES[spec.preRelease],
    onByDefault: spec.default,
    locked: spec.lockToDefault,
  }));

const listSchema = z.array(z.object({ name: z.string(), versionedSpecs: z.array(specSchema).min(1) })).min(1);

/** By gate, its states, oldest first. */
export function readGateList(body: string): Map<string, GateSpec[]> {
  return new Map(
    listSchema.parse(parseYaml(body)).map(({ name, versionedSpecs }) => [
      TYPED_NAMES[name] ?? name,
      // Of two for one version, the first is for servers that emulate an older one.
      [...new Map(versionedSpecs.map((spec) => [spec.version, spec])).values()].sort((a, b) =>
        compareVersions(a.version, b.version),
      ),
    ]),
  );
}

/** What a list says. That of master has no minor of its own, and is as new as its newest entry. */
function gateListFacts(gates: Map<string, GateSpec[]>, url: string, branch?: string): Partial<Facts> {
  const versions = [...gates.values()].flatMap((specs) => specs.map(({ version }) => version));
  const minor = branch ?? newestOf(versions) ?? "0.0";
  const source = { type: "code", url } as const;
  return {
    events: [...gates].flatMap(([name, specs]) =>
      gateEvents(
        name,
        specs.filter(({ version }) => version !== ALWAYS),
        { source, knownThrough: minor },
      ),
    ),
    rosters: [{ type: "gate", minor, names: [...gates.keys()], source, isDraft: !branch }],
  };
}

/** The code's list on a minor's release branch, or on master. */
export function gateList(minor?: string): SourceDocument {
  const document = tableDocument({
    url: `https://raw.githubusercontent.com/kubernetes/kubernetes/${branchOf(minor)}/${PATH}`,
    title: minor ? `feature-gate list of ${minor}` : "feature-gate list",
    refresh: "daily",
    read: (body) => gateListFacts(readGateList(body), gateListUrl(minor), minor),
  });
  // A minor has a changelog months before it has a branch.
  return { ...document, optional: minor !== undefined };
}

/** The lists of the last minor that the history table covers, and of each later one. */
export function branchGateLists({ events = [], minors = [] }: Partial<Facts>): SourceDocument[] {
  const covered = events.find(
    ({ subject, source }) => subject.type === "gate" && source.shipped,
  )?.knownThrough;
  return minors.filter((minor) => covered && compareVersions(minor, covered) >= 0).map(gateList);
}
