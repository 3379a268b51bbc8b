import { unique } from "../../base/collections.js";
import { CLUSTER_USAGE } from "../../question/cluster.js";
import { clusterNamesIn, clustersStated } from "../../question/cluster-statement.js";
import { andList } from "../../reply/reply.js";
import type { Answerer } from "../feature.js";
import { offer, saying } from "../leads.js";

const FIRST_NAME = "prod";

/** "Staging runs 1.32 on GKE." With no name it is the channel's only cluster. */
export const offerClusters: Answerer = ({ question, catalog, clusters, channel }) => {
  const stated = clustersStated(question.tokens);
  if (!channel || !catalog.project.runsOnClusters || stated.length === 0) return undefined;
  const usualName = clusters.length > 1 ? undefined : (clusters[0]?.name ?? FIRST_NAME);
  const entries = stated.map(({ name = usualName, version, host, endOfLife }) => {
    const known = clusters.find((cluster) => cluster.name === name);
    return { name, version: version ?? known?.version, host, endOfLife };
  });
  if (entries.some(({ name, version }) => !name || !version))
    return saying(`I need each cluster's name and version, so nothing has changed. ${CLUSTER_USAGE}`);
  const words = entries.map(({ name, version, host, endOfLife }) =>
    [name, version, host, endOfLife && `eol ${endOfLife}`].filter(Boolean).join(" "),
  );
  return offer(
    `Shall I remember what ${andList(entries.map(({ name = "" }) => name))} ${entries.length > 1 ? "run" : "runs"}?`,
    [`cluster ${words.join(", ")}`],
  );
};

export const offerToForget: Answerer = ({ question: { tokens }, clusters, channel }) => {
  if (!channel) return undefined;
  const named = clusterNamesIn(tokens, "forget-cluster").map(({ word }) => word);
  const known = clusters.map(({ name }) => name);
  const isOfAll =
    named.length === 0 &&
    (known.length === 1 || tokens.some(({ word }) => word === "all" || word === "clusters"));
  const names = isOfAll ? known : unique(named.filter((name) => known.includes(name)));
  if (names.length === 0)
    return saying("I know no such cluster here, so nothing has changed. `clusters` lists them.");
  return offer(`Shall I forget ${andList(names)}, with any inventory?`, [
    `cluster forget ${names.join(", ")}`,
  ]);
};
