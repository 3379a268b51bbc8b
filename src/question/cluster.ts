import { DateTime } from "luxon";
import { InputError } from "../base/errors.js";
import { CLUSTER_NAME, type Cluster } from "../model/cluster.js";
import { PROVIDERS, providerOfVersion } from "../model/provider.js";
import { readVersion } from "../model/versions.js";
import { fencedIn } from "./pasted-files.js";
import type { Question } from "./question.js";
import { unexplained, wordSet, wordsIn } from "./sentence.js";

export interface UsesRequest {
  action: "uses";
  name: string;
  /** `uses` asks before it drops most of an inventory, and `replace` does not. */
  verb: "uses" | "add" | "replace";
  pasted: string[];
}

/** What follows the word `cluster`. */
export type ClusterRequest =
  | { action: "list" }
  | { action: "forget"; names: string[]; mayBeQuestion: boolean }
  | UsesRequest
  | { action: "set"; clusters: TypedCluster[] };

/** `isSelfManaged` takes back a provider that was given earlier. */
export type TypedCluster = Cluster & { isSelfManaged?: boolean };

export const CLUSTER_USAGE =
  "Say what runs here with `cluster prod 1.29.4`, several with commas or on lines of their own, a provider with `eks`, `gke` or `aks`, and a vendor's own date with `eol 2027-03-23`.";

/** `cluster autoscaler 1.30` and `cluster upgrade 1.29` are questions. */
const TOPICS = new Set("autoscaler autoscaling lifecycle upgrade upgrades version on in to".split(" "));
const FILLER = new Set(["cluster", "add", "set", "is", "runs", "and", "eol", "until"]);
const SELF_MANAGED = ["upstream", "self-managed"];

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[^\s=|`"'“”‘’•()]+/g) ?? [];

/** `prod 1.29.4 [eks] [eol 2027-03-23]`, any number of times; undefined if the text is anything else. */
function readClusters(text: string): TypedCluster[] | undefined {
  const words = wordsOf(
    text.replace(/[,;]|:(?=\s)|\bend[- ]of[- ]life\b|^\s*[-*]\s|\son(?=\s+[aeg]k[es]\b)/gim, " "),
  ).filter((word) => !FILLER.has(word));
  // A word with a version after it is the next cluster's name, even if that is `eks`.
  const take = (fits: (word: string) => boolean) =>
    fits(words[0] ?? "") && !readVersion(words[1] ?? "") ? words.shift() : undefined;
  const takeHost = () => take((word) => [...PROVIDERS, ...SELF_MANAGED].includes(word));
  const clusters: TypedCluster[] = [];
  while (words.length > 0) {
    const [name = "", typed = ""] = words.splice(0, 2);
    const version = readVersion(typed);
    if (!version || !CLUSTER_NAME.test(name) || TOPICS.has(name) || readVersion(name)) return undefined;
    const [before, date, after] = [
      takeHost(),
      take((word) => /^\d+[-/.]\d+[-/.]\d+$/.test(word)),
      takeHost(),
    ];
    if (date && !DateTime.fromFormat(date, "yyyy-MM-dd").isValid) {
      throw new InputError(
        `\`${date}\` is not a valid date. Write it year first, as in \`eol 2027-03-23\`. Nothing was stored.`,
      );
    }
    const host = before ?? after;
    const provider = host ? PROVIDERS.find((known) => known === host) : providerOfVersion(typed);
    clusters.push({ name, version, provider, endOfLife: date, isSelfManaged: !!host && !provider });
  }
  return clusters;
}

/** What a paste starts with, as opposed to the rest of "cluster autoscaler uses too much memory". */
const PASTE = /```|^[ \t]*(?:\r?\n|[#{[]|---|$)|\b(?:apiVersion|kind|metadata):/;

/** `prod uses`, `prod add` or `prod replace`, alone or with manifests after it. */
export function readUses(words: string): UsesRequest | undefined {
  const [head, name, typed = ""] =
    /^[`"“']?([^\s`"“”']{1,100})[`"”']?\s+(uses|add|replace)\b[:?.]?(?:[ \t]+(?:this|these)\b[:.]?)?/i.exec(
      words,
    ) ?? [];
  const rest = words.slice(head?.length);
  if (!name || !PASTE.test(rest)) return undefined;
  const pasted = rest.includes("```") ? fencedIn(rest) : [rest.replace(/^[ \t]*(?:\r?\n)?/, "")];
  const verb = typed.toLowerCase() as UsesRequest["verb"];
  return { action: "uses", name: name.toLowerCase(), verb, pasted: pasted.filter((text) => text.trim()) };
}

/** Undefined for a sentence that only starts like the command. */
export function readClusterRequest(words: string): ClusterRequest | undefined {
  const uses = readUses(words);
  if (uses) return uses;
  const [first = "list", ...rest] = wordsOf(words.replaceAll(",", " "));
  if (first === "list" && rest.length === 0) return { action: "list" };
  if (["forget", "remove", "delete"].includes(first) && rest.length > 0) {
    const names = rest.filter((name) => name !== "and");
    return { action: "forget", names, mayBeQuestion: first !== "forget" && rest.length > 1 };
  }
  const clusters = readClusters(words);
  if (clusters) return { action: "set", clusters };
  // A list with one slip in it is no question.
  const entries = words.split(/[,;\n]/).filter((entry) => entry.trim());
  const slips = entries.filter((entry) => !readClusters(entry));
  if (slips.length === entries.length && !/^\S+\s+v?1\.\d\S*\s+(?:eol|until)\s/i.test(words))
    return undefined;
  throw new InputError(
    `I cannot read \`${slips[0]?.trim().slice(0, 80)}\` as a name and a version. Nothing was stored. ${CLUSTER_USAGE}`,
  );
}

const ABOUT_USE =
  wordSet(`who uses used still anything anyone anybody anywhere here rely relies relying depend depends depending
  gate gates plugin plugins volume volumes label annotation taint field admission workloads pods team teams namespace namespaces`);

/** The one name in "who still uses my_metric?", which may be in an inventory though no source knows it. */
export function nameAskedAbout(
  { topic, clusters }: Pick<Question, "topic" | "clusters">,
  others: string[] = [],
): string | undefined {
  const words = unexplained(
    wordsIn(topic),
    ABOUT_USE,
    wordsIn([...clusters.map(({ name }) => name), ...others].join(" ")),
  );
  return words.length === 1 ? words[0] : undefined;
}
