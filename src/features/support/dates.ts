import { unique } from "../../base/collections.js";
import type { Cluster } from "../../model/cluster.js";
import type { Provider } from "../../model/provider.js";
import {
  daysUntil,
  endOfLife,
  endOfLifeOfCluster,
  providerPeriodsOf,
  supportedMinors,
} from "../../model/support.js";
import { minorOf } from "../../model/versions.js";
import { textOf } from "../../question/lexer.js";
import { wordSet } from "../../question/sentence.js";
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

/** The words of a question that is about today and nothing more. */
const OF_SUPPORT =
  wordSet(`support standard extended lts patches patch security fixes updates receive receiving receives
  reach reached hit past maintenance official community`);

/** Yes or no to "is it still supported?" or "is it out of support?", where all that was asked about stands alike. */
export function supportAnswer(
  { question, catalog, now }: Omit<Asked, "search">,
  dates: readonly SupportDate[],
): string | undefined {
  const { asking, claimWords, tokens } = question;
  const text = textOf(tokens);
  const isOfToday =
    claimWords.every((word) => OF_SUPPORT.has(word)) &&
    !/\b(?:will|would|was|were|any|in extended)\b/.test(text);
  if (!isOfToday || (asking.claim !== "works" && asking.claim !== "gone")) return undefined;
  const states = dates
    .filter(({ isNamed, cluster }) => isNamed || (cluster && asking.isOurs))
    .map(({ minor, provider, endOfLife }) => {
      if (!endOfLife) return undefined;
      const extended =
        provider &&
        providerPeriodsOf(catalog, provider).find((period) => period.minor === minor)?.endOfExtended;
      const isExtended = extended && daysUntil(extended, now) >= 0 && !/\bstandard\b/.test(text);
      if (daysUntil(endOfLife, now) >= 0 || (isExtended && /\b(?:extended|lts)\b/.test(text)))
        return "supported";
      return isExtended ? "extended" : "ended";
    });
  const [state, other] = unique(states);
  if (!state || other || states.includes(undefined)) return undefined;
  if (state === "extended") return "It has extended support only";
  return (state === "supported") === (asking.claim === "works") ? "Yes" : "No";
}
