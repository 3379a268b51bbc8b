import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compareMinors } from "../../../src/model/minors.js";
import { readGateList } from "../../../src/projects/kubernetes/tables/feature-gates.js";
import { moduleFolder } from "./modules.js";
import type { Schemas } from "./schemas.js";

const sourceOf = (minor: string, path: string) =>
  readFileSync(join(moduleFolder("kubernetes", minor), path), "utf8");

export const gateListOf = (minor: string) =>
  readGateList(sourceOf(minor, "test/compatibility_lifecycle/reference/versioned_feature_list.yaml"));

export const lifecycleOf = ({ types }: Schemas, api: string) =>
  types.get(api.replace(" ", "."))?.lifecycle ?? {};

interface Operation {
  "x-kubernetes-group-version-kind"?: { group: string; version: string; kind: string };
}

/**
 * As `apiVersion kind`. A type can outlive its API by years, so these are the kinds with an endpoint in the
 * published OpenAPI document. A server also stops serving a kind in the minor that its lifecycle names.
 */
export function servedApis(schemas: Schemas): string[] {
  const { minor } = schemas;
  const paths: Record<string, Record<string, Operation>> = JSON.parse(
    sourceOf(minor, "api/openapi-spec/swagger.json"),
  ).paths;
  const apis = Object.entries(paths)
    .filter(([path]) => !path.includes("{name}"))
    .flatMap(([, operations]) => Object.values(operations))
    .flatMap((operation) => operation["x-kubernetes-group-version-kind"] ?? [])
    .map(({ group, version, kind }) => `${group && `${group}/`}${version} ${kind}`);
  return [...new Set(apis)].filter((api) => {
    const { removed } = lifecycleOf(schemas, api);
    return !removed || compareMinors(minor, removed) < 0;
  });
}
