import { InputError } from "../base/errors.js";
import type { Catalog } from "../model/catalog.js";
import type { Cluster } from "../model/cluster.js";
import { newestReleases, nextMinor } from "../model/minors.js";
import { PROVIDERS, type Provider, providerOfVersion } from "../model/provider.js";
import { compareVersions, minorOf } from "../model/versions.js";
import { readTerms, rejectUnknown, type Term, valuesOf } from "./terms.js";

export interface Upgrade {
  from: string;
  to: string;
  sigs?: string[];
  cluster?: Cluster;
  provider?: Provider;
  /** Whether the whole checklist follows the runbook. */
  isWhole?: boolean;
}

/** Words that may stand around the versions without making the text a question. */
const FILLER =
  /^(?:from|to|what|will|breaks?|breaking|changes|report|checklist|path|cluster|my|our|k8s|kubernetes|on|runbook|plan|--provider)$/i;
const ALL = /^(?:--)?all$/i;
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

/** The minor after or before a version, as the project has numbered them. */
function neighbour(catalog: Catalog, version: string, step: 1 | -1): string {
  const minors = [...newestReleases(catalog).keys()];
  const position = minors.indexOf(minorOf(version));
  if (position < 0) return step > 0 ? nextMinor(version) : (minors.at(-1) ?? version);
  return minors[position + step] ?? (step > 0 ? nextMinor(version) : version);
}

/** Fills in the version that was not given: from the cluster, or else the neighbouring minor. */
export function endsOf(
  catalog: Catalog,
  [first, second, third]: readonly string[],
  { isTargetOnly, named, clusters }: { isTargetOnly: boolean; named?: Cluster; clusters: readonly Cluster[] },
): Upgrade | undefined {
  if (first && second) return third ? undefined : { from: first, to: second, cluster: named };
  const target = isTargetOnly || named ? first : undefined;
  const [only] = clusters.length === 1 ? clusters : [];
  // A question about a version that the cluster has passed is not about the cluster.
  const isMeant = only && (!first || (target && compareVersions(only.version, target) < 0));
  const cluster = named ?? (isMeant ? only : undefined);
  const from = cluster?.version ?? (target ? neighbour(catalog, target, -1) : first);
  return from ? { from, to: target ?? neighbour(catalog, from, 1), cluster } : undefined;
}

/** Undefined for a sentence that only starts like the command. */
export function readUpgrade(
  catalog: Catalog,
  words: string,
  clusters: readonly Cluster[],
): Upgrade | "unclear" | undefined {
  const tokens = words
    .split(/-?>|[→–—]|\.{2,3}|(?<=^v?\d+\.\d+)-(?=v?\d+\.\d+)|[\s`"“”'‘’?]+/)
    .filter(Boolean);
  const isNamed = ({ name }: Cluster, token: string) => name.toLowerCase() === token.toLowerCase();
  const named = clusters.find((cluster) => tokens.some((token) => isNamed(cluster, token)));
  const typedProvider = PROVIDERS.find((provider) =>
    tokens.some((token) => token.toLowerCase() === provider),
  );
  const rest = tokens.filter(
    (token) =>
      !FILLER.test(token) &&
      !ALL.test(token) &&
      token.toLowerCase() !== typedProvider &&
      !(named && isNamed(named, token)),
  );
  const terms = readTerms(catalog, rest.join(" "));
  if (!terms) return undefined;

  const versions = terms.flatMap((term) =>
    term.type === "version" ? [term.value, term.until ?? []].flat() : [],
  );
  const unknown = valuesOf(terms, "unknown");
  const isAnchored = named !== undefined || versions.length > 0;
  if (!isAnchored && unknown.length === 1 && terms.length === 1 && CLUSTER_LIKE.test(unknown[0] ?? ""))
    return "unclear";
  // One stray word after bare versions is a mistyped SIG; in "1.28 to 1.29 fails" it is part of a sentence.
  const isMistyped =
    unknown.length === 1 && versions.length === 2 && (!/\bto\b/i.test(words) || /\bsig\b/i.test(words));
  if ((unknown.length > 0 && !isMistyped) || (!isAnchored && terms.length > 0)) return undefined;

  const ends = endsOf(catalog, versions, { isTargetOnly: /\bto\b/i.test(words), named, clusters });
  if (!ends) return "unclear";
  const provider = typedProvider ?? providerOfVersion(rest.join(" "));
  const isWhole = tokens.some((token) => ALL.test(token)) || (!ends.cluster && !provider);
  return { ...ends, sigs: sigsIn(catalog, terms), provider, isWhole };
}
