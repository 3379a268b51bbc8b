import { groupBy } from "../base/collections.js";
import type { Cluster } from "../model/cluster.js";
import { ALL_CLUSTERS, namespaceMatcher, type Share } from "../model/share.js";
import type { ClusterState, Fleet } from "./fleet.js";

/** Tests a namespace of a cluster or, with no namespace, whether any of the cluster could pass. */
export type Covers = (cluster: Cluster, namespace?: string) => boolean;

export function coveredBy(shares: readonly Share[]): Covers {
  const matchers = new Map(
    [...groupBy(shares, ({ cluster }) => cluster)].map(([cluster, alike]) => [
      cluster,
      namespaceMatcher(alike.flatMap(({ namespaces }) => namespaces)),
    ]),
  );
  return ({ name, share }, namespace) =>
    !share &&
    [ALL_CLUSTERS, name].some((cluster) =>
      namespace === undefined ? matchers.has(cluster) : matchers.get(cluster)?.(namespace),
    );
}

/** What is shared with no team, which leaves it to the cluster's own channel. */
export function notCoveredBy(shares: readonly Share[]): Covers {
  const covers = coveredBy(shares);
  return (cluster, namespace) => namespace === undefined || !(cluster.share || covers(cluster, namespace));
}

export const narrowed = (clusters: readonly ClusterState[], covers: Covers): ClusterState[] =>
  clusters
    .filter(({ cluster }) => covers(cluster))
    .map((state) => ({
      ...state,
      namespaces: state.namespaces.filter(({ namespace }) => covers(state.cluster, namespace)),
    }));

/** Each team's channel, with its part of the clusters that are shared with it. */
export const teamsOf = ({ clusters, shares }: Fleet) =>
  [...groupBy(shares, ({ team }) => team)]
    .map(([channel, own]) => ({ channel, clusters: narrowed(clusters, coveredBy(own)) }))
    .filter((team) => team.clusters.length > 0);

export const unowned = ({ clusters, shares }: Fleet) => narrowed(clusters, notCoveredBy(shares));
