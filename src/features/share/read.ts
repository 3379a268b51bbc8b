import { unique } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { cleaned, namesIn } from "../../fleet/names.js";
import { ALL_CLUSTERS, isNamespacePattern } from "../../model/share.js";

export interface ShareRequest {
  /** `ALL_CLUSTERS` alone, or names. */
  clusters: string[];
  namespaces: string[];
  /** An id or a name, without its `#`. */
  channel?: string;
}

const NOUNS = ["namespace", "namespaces", "cluster", "clusters"];

/** `prod, edge payments-*, checkout with #payments`. Undefined for a sentence that only starts like the command. */
export function readShare(words: string, known: readonly string[]): ShareRequest | undefined {
  const [, head = "", tail = ""] =
    /^(.*?)(?:(?:^|\s)(?:with|to|from)\s+(.*)|\s(#.*))?$/is
      .exec(cleaned(words))
      ?.filter((part) => part !== undefined) ?? [];
  const [, first = "", rest = ""] =
    /^(?:clusters?\s+)?([^\s,]+(?:(?:\s*,\s*|\s+and\s+)[^\s,]+)*)(.*)$/is.exec(head.trim()) ?? [];
  const clusters = namesIn(first.replace(/:$/, ""));
  const isCommand = tail.startsWith("#") || clusters[0] === "all" || known.includes(clusters[0] ?? "");
  if (!isCommand) return undefined;
  if (/[\s,]/.test(tail)) {
    if (!tail.includes("#")) return undefined;
    throw new InputError("Name one channel at a time, at the end of the command. Nothing was changed.");
  }
  const typed = namesIn(rest);
  const namespaces = unique(
    typed.filter((name, position) => !NOUNS.includes(name) || (position > 0 && position < typed.length - 1)),
  );
  const wrong = namespaces.find((name) => !isNamespacePattern(name));
  if (wrong)
    throw new InputError(
      `\`${wrong.slice(0, 80)}\` is not a namespace. A name has letters, digits and hyphens, and up to two \`*\`, as in \`payments-*\`. Nothing was changed.`,
    );
  return {
    clusters: clusters.includes("all") ? [ALL_CLUSTERS] : unique(clusters),
    namespaces,
    channel: tail.replace(/^#/, "") || undefined,
  };
}
