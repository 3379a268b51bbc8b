import { groupBy } from "../base/collections.js";
import type { Catalog } from "../model/catalog.js";
import type { Cluster } from "../model/cluster.js";
import { compareVersions } from "../model/versions.js";
import { bold, type Rich, rich } from "./reply.js";

/** A line for each verdict, naming the clusters that it applies to with their versions. */
export function clusterLines(
  catalog: Catalog,
  clusters: readonly Cluster[],
  group: (cluster: Cluster) => string,
  verdict: (cluster: Cluster) => string,
): Rich[] {
  const own = catalog.project.runsOnClusters ? clusters : [];
  const byEnding = groupBy(
    own.toSorted((a, b) => compareVersions(a.version, b.version)),
    (cluster) => ` (${group(cluster)}): ${verdict(cluster)}`,
  );
  return [...byEnding].map(([ending, together]) =>
    rich(bold(together.map(({ name }) => name).join(", ")), ending),
  );
}
