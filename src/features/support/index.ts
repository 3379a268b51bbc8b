import { unique } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import type { Cluster } from "../../model/cluster.js";
import { endOfLife, endOfLifeOfCluster, supportedMinors } from "../../model/support.js";
import { minorOf } from "../../model/versions.js";
import { bold, footnote, paragraph, type Rich, rich } from "../../reply/reply.js";
import type { Asked, Feature, Lead } from "../feature.js";
import { supportDetails, supportSentence } from "./reply.js";

const MOST_MINORS = 10;

function clusterSentence(catalog: Catalog, cluster: Cluster, now: number): Rich {
  return rich(
    bold(cluster.name),
    ` runs ${cluster.version}. `,
    cluster.endOfLife
      ? `Its support ends on ${cluster.endOfLife}, as this channel gave it.`
      : supportSentence(catalog, minorOf(cluster.version), now, cluster.provider),
  );
}

function answerSupport({ question, catalog, clusters, now }: Asked): Lead {
  const { cluster, versions } = question;
  const provider = question.provider ?? cluster?.provider;
  const named = unique(versions.map(({ version }) => minorOf(version))).slice(0, MOST_MINORS);
  const own =
    named.length > 0 ? [] : cluster ? [{ ...cluster, provider }] : question.provider ? [] : clusters;
  const minors = named.length > 0 || cluster ? named : supportedMinors(catalog, now, provider);
  const lines = [
    ...own.map((each) => clusterSentence(catalog, each, now)),
    ...minors.map((minor) =>
      rich(supportSentence(catalog, minor, now, provider), !provider && supportDetails(catalog, minor, now)),
    ),
  ];
  const minor = named[0] ?? (cluster && minorOf(cluster.version));
  const date = named[0]
    ? endOfLife(catalog, named[0], provider)
    : cluster && endOfLifeOfCluster(catalog, { ...cluster, provider });
  return {
    blocks: [
      ...(lines.length > 0 ? lines : [rich("No calendar that was read lists a supported minor.")]).map(
        (line) => paragraph(line),
      ),
      footnote(
        provider || own.some((each) => each.provider)
          ? "A provider's dates are a community's copy of its pages, and those still ahead are estimates."
          : "These are upstream's dates. Name EKS, GKE or AKS for a managed service's own.",
      ),
    ],
    verdict:
      minor && date
        ? { type: "support", provider: provider ?? "upstream", minor, endOfLife: date }
        : undefined,
    isComplete: true,
  };
}

export const support: Feature = { answers: { support: answerSupport } };
