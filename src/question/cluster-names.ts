import type { Cluster } from "../model/cluster.js";
import { CLUSTER_LIKE, ofType, type Token } from "./lexer.js";

/** The clusters that a question names: each by its name, or several by a part of it, as in "the edge clusters". */
export function clustersNamedIn(tokens: readonly Token[], clusters: readonly Cluster[]): Cluster[] {
  const named = new Set(ofType(tokens, "cluster").map(({ value }) => value));
  const parts = tokens
    .filter(
      ({ type, word }, at) =>
        type !== "cluster" &&
        (CLUSTER_LIKE.test(word) ||
          word.endsWith("-") ||
          /^(?:clusters|ones)$/.test(tokens[at + 1]?.word ?? "")),
    )
    .map(({ word }) => word.replace(/-$/, ""));
  const hasPart = ({ name, provider }: Cluster) =>
    parts.some(
      (part) => provider === part || `-${name.replace(/[_.]|(?=\d+$)/g, "-")}-`.includes(`-${part}-`),
    );
  return clusters.filter((cluster) => named.has(cluster) || hasPart(cluster));
}
