import { InputError } from "../../base/errors.js";
import type { Catalog } from "../../model/catalog.js";
import type { Cluster } from "../../model/cluster.js";
import { isKubernetes, newestReleases, nextMinor } from "../../model/minors.js";
import { minorOf } from "../../model/versions.js";
import { readTerms, rejectUnknown, type Term, valuesOf } from "../../question/terms.js";
import { aside, type Reply, say } from "../../reply/reply.js";
import { upgradeSummary } from "./reply.js";
import { upgradeReport } from "./report.js";
import { routeOf } from "./route.js";

/** Words that may stand around the versions without making the text a question. */
const FILLER =
  /^(?:from|to|what|will|breaks?|breaking|changes|report|checklist|path|cluster|my|our|k8s|kubernetes)$/i;
/** Most likely a cluster that nobody has registered, and no question. */
const CLUSTER_LIKE = /^(?:prod|production|stag(?:e|ing)|dev|test|qa)(?:[-_\d][\w-]*)?$/i;

/** The SIGs that narrow a report. Throws an `InputError` for a word that is none. */
export function sigsIn(catalog: Catalog, terms: readonly Term[]): string[] {
  rejectUnknown(catalog, terms, "");
  // `security` is read as a topic, but here it can only be the SIG.
  const sigs = [
    ...valuesOf(terms, "sig"),
    ...valuesOf(terms, "topic").filter((topic) => topic === "security"),
  ];
  if (terms.some(({ type }) => type === "kind")) {
    throw new InputError(`An upgrade report can be narrowed by ${catalog.project.groupNoun} only.`);
  }
  return sigs;
}

function usage(catalog: Catalog, clusters: readonly Cluster[]): Reply {
  const [from = "1.28", to = "1.29"] = [...newestReleases(catalog).keys()].slice(-2);
  if (!isKubernetes(catalog))
    return say(`Give two versions, as in \`upgrade ${catalog.project.name} ${from} ${to}\`.`);
  const names = clusters.map(({ name }) => `\`${name}\``).join(", ");
  const named = names
    ? `name one of this channel's clusters: ${names}`
    : `say what this channel runs with \`cluster prod ${from}\` and then ask \`upgrade prod\``;
  return say(`Give two versions, as in \`upgrade ${from} ${to}\`, or ${named}.`);
}

/** The minor after or before a version, as the project has numbered them. */
function neighbour(catalog: Catalog, version: string, step: 1 | -1): string {
  const minors = [...newestReleases(catalog).keys()];
  const position = minors.indexOf(minorOf(version));
  if (position < 0) return step > 0 ? nextMinor(version) : (minors.at(-1) ?? version);
  return minors[position + step] ?? (step > 0 ? nextMinor(version) : version);
}

/** Undefined for a sentence that only starts like the command. */
export function upgradeReply(
  catalog: Catalog,
  words: string,
  { clusters, now }: { clusters: readonly Cluster[]; now: number },
): Reply | undefined {
  const tokens = words
    .split(/-?>|[→–—]|\.{2,3}|(?<=^v?\d+\.\d+)-(?=v?\d+\.\d+)|[\s`"“”'‘’?]+/)
    .filter(Boolean);
  const isNamed = ({ name }: Cluster, token: string) => name.toLowerCase() === token.toLowerCase();
  const named = clusters.find((cluster) => tokens.some((token) => isNamed(cluster, token)));
  const rest = tokens.filter((token) => !FILLER.test(token) && !(named && isNamed(named, token)));
  const terms = readTerms(catalog, rest.join(" "));
  if (!terms) return undefined;

  const versions = terms.flatMap((term) =>
    term.type === "version" ? [term.value, term.until ?? []].flat() : [],
  );
  const unknown = valuesOf(terms, "unknown");
  const isAnchored = named !== undefined || versions.length > 0;
  if (!isAnchored && unknown.length === 1 && terms.length === 1 && CLUSTER_LIKE.test(unknown[0] ?? "")) {
    return usage(catalog, clusters);
  }
  // One stray word after bare versions is a mistyped SIG; in "1.28 to 1.29 fails" it is part of a sentence.
  const isMistyped =
    unknown.length === 1 && versions.length === 2 && (!/\bto\b/i.test(words) || /\bsig\b/i.test(words));
  if ((unknown.length > 0 && !isMistyped) || (!isAnchored && terms.length > 0)) return undefined;

  const isTargetOnly = versions.length === 1 && (named !== undefined || /\bto\b/i.test(words));
  const cluster =
    versions.length === 2
      ? undefined
      : (named ?? (clusters.length === 1 && (isTargetOnly || !isAnchored) ? clusters[0] : undefined));
  const [first, second] = versions;
  const from = cluster?.version ?? (first && isTargetOnly ? neighbour(catalog, first, -1) : first);
  if (!from || versions.length > 2) return usage(catalog, clusters);
  const to = second ?? (first && isTargetOnly ? first : neighbour(catalog, from, 1));

  const report = upgradeReport(catalog, routeOf(catalog, from, to), sigsIn(catalog, terms));
  const reply = upgradeSummary(catalog, report, now);
  if (!cluster) return reply;
  const ownDate = cluster.endOfLife ? ` Its own end of life is ${cluster.endOfLife}.` : "";
  return {
    ...reply,
    blocks: reply.blocks.toSpliced(1, 0, aside(`${cluster.name} runs ${cluster.version}.${ownDate}`)),
  };
}
