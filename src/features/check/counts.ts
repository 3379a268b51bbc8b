import { builtInGroups, groupOf } from "../../assessment/served-apis.js";
import type { Catalog } from "../../model/catalog.js";

/** What the objects of a check were. A remote chart is also one of the custom resources. */
export interface ObjectCounts {
  builtIn: number;
  /** Component configs, env files, rule files, dashboards and Chart.yaml files. */
  configs: number;
  customResources: number;
  /** By kind, the custom resources that install something which lies elsewhere. */
  remoteCharts: Record<string, number>;
}

const INSTALLERS = new Set([
  "helm.toolkit.fluxcd.io HelmRelease",
  "helm.fluxcd.io HelmRelease",
  "argoproj.io Application",
  "argoproj.io ApplicationSet",
  "helm.cattle.io HelmChart",
  "helm.crossplane.io Release",
]);

/** `kinds` counts objects by `apiVersion kind`. Configs and objects of no kind are not in it. */
export function countObjects(
  catalog: Catalog,
  objects: number,
  kinds: ReadonlyMap<string, number>,
): ObjectCounts {
  const counts: ObjectCounts = { builtIn: 0, configs: objects, customResources: 0, remoteCharts: {} };
  for (const [key, count] of kinds) {
    const [apiVersion = "", kind = ""] = key.split(" ");
    const group = groupOf(apiVersion).toLowerCase();
    counts.configs -= count;
    if (group === "" || builtInGroups(catalog).has(group)) counts.builtIn += count;
    else counts.customResources += count;
    if (INSTALLERS.has(`${group} ${kind}`))
      counts.remoteCharts[kind] = (counts.remoteCharts[kind] ?? 0) + count;
  }
  return counts;
}
