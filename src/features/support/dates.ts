import { unique } from "../../base/collections.js";
import type { Cluster } from "../../model/cluster.js";
import type { Provider } from "../../model/provider.js";
import { endOfLife, endOfLifeOfCluster, supportedMinors } from "../../model/support.js";
import { minorOf } from "../../model/versions.js";
import type { Asked } from "../feature.js";

export interface SupportDate {
  minor: string;
  provider?: Provider;
  cluster?: Cluster;
  /** The end of standard support, where a calendar or the channel gives it. */
  endOfLife?: string;
  /** Whether the question named this minor or cluster. */
  isNamed: boolean;
}

const MOST_MINORS = 10;

/** For the minors or the cluster asked about, or else for the channel's clusters and every supported minor. */
export function supportDates({ question, catalog, clusters, now }: Omit<Asked, "search">): SupportDate[] {
  const provider = question.provider ?? question.cluster?.provider;
  const ofMinor = (minor: string, isNamed: boolean) => ({
    ...{ minor, provider, isNamed },
    endOfLife: endOfLife(catalog, minor, provider),
  });
  const ofCluster = (cluster: Cluster, isNamed: boolean) => ({
    ...{ minor: minorOf(cluster.version), provider: cluster.provider, cluster, isNamed },
    endOfLife: endOfLifeOfCluster(catalog, cluster),
  });
  const named = unique(question.versions.map(({ version }) => minorOf(version))).slice(0, MOST_MINORS);
  if (named.length > 0) return named.map((minor) => ofMinor(minor, true));
  if (question.cluster) return [ofCluster({ ...question.cluster, provider }, true)];
  return [
    ...(provider ? [] : clusters.map((cluster) => ofCluster(cluster, false))),
    ...supportedMinors(catalog, now, provider).map((minor) => ofMinor(minor, false)),
  ];
}
