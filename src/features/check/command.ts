import { missingSources } from "../../assessment/coverage.js";
import { InputError } from "../../base/errors.js";
import type { ManifestInput } from "../../inventory/files.js";
import type { Catalog } from "../../model/catalog.js";
import type { Cluster } from "../../model/cluster.js";
import { newestMinor, nextMinor } from "../../model/minors.js";
import { compareVersions, minorOf, readVersion } from "../../model/versions.js";
import { asksAboutNow, splitPasted } from "../../question/pasted-files.js";
import { footnote, type Reply, say, sentence } from "../../reply/reply.js";
import type { Request } from "../chat.js";
import { checkManifests, readTarget } from "./check.js";
import { checkReport } from "./reply.js";

const MOST_LINES = 200;
const LONGEST_HEAD = 500;
const FILLER =
  /^(?:this|these|it|my|the|manifests?|files?|yaml|against|for|at|on|with|please|k8s|kubernetes|-*target)$/i;

/** The version to check against where none was typed, and why that one. */
function defaultTarget(
  catalog: Catalog,
  clusters: readonly Cluster[],
  isOfNow: boolean,
): { target: string; reason: string } {
  // What is removed stays removed, so the newest cluster's next minor covers the others too.
  const cluster = clusters.toSorted((a, b) => compareVersions(a.version, b.version)).at(-1);
  if (cluster) {
    const which = clusters.length > 1 ? ", the newest cluster here" : "";
    if (isOfNow)
      return { target: minorOf(cluster.version), reason: `the version of ${cluster.name}${which}` };
    return { target: nextMinor(cluster.version), reason: `the next minor of ${cluster.name}${which}` };
  }
  const target = newestMinor(catalog);
  if (!target) throw new InputError("Say which version to check against, as in `check 1.31`.");
  return { target, reason: "the newest release" };
}

/** Undefined for a sentence that only starts like the command. */
export async function checkReply(
  catalog: Catalog,
  words: string,
  { clusters, files = [] }: { clusters: readonly Cluster[]; files: Request["files"] },
): Promise<Reply | undefined> {
  const { head, pasted } = splitPasted(words);
  const tokens = head
    .slice(0, LONGEST_HEAD)
    .split(/[\s=:,?`"“”'‘’]+|\.(?!\S)/)
    .filter((token) => token && !FILLER.test(token));
  const clusterNamed = (token: string) =>
    clusters.find(({ name }) => name.toLowerCase() === token.toLowerCase());
  const inputs: ManifestInput[] = [
    ...pasted.map((text, position) => ({
      name: pasted.length > 1 ? `paste ${position + 1}` : "paste",
      read: async () => Buffer.from(text),
    })),
    ...files,
  ];
  if (inputs.length === 0) {
    if (!tokens.every((token) => readVersion(token) ?? clusterNamed(token))) return undefined;
    return say(
      "Send the manifest with the command: paste it in a code block after `check 1.31`, or attach the file.",
    );
  }

  const [missing] = missingSources(catalog);
  if (missing) return say(`Check incomplete. ${missing.message}`);

  const named = tokens.flatMap((token) => clusterNamed(token) ?? []);
  const typed =
    tokens.find(readVersion) ?? tokens.find((token) => /^v?\d/i.test(token) && !clusterNamed(token));
  const { target, reason } = typed
    ? { target: readTarget(typed), reason: undefined }
    : defaultTarget(catalog, named.length > 0 ? named : clusters, asksAboutNow(head));
  const reply = checkReport(await checkManifests(catalog, inputs, target), { mostLines: MOST_LINES });
  if (!reason) return reply;
  const choice = footnote(sentence(`${target} is ${reason}. For another target, write \`check VERSION\`.`));
  return { ...reply, blocks: reply.blocks.toSpliced(1, 0, choice) };
}
