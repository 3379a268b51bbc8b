import type { Catalog } from "../../model/catalog.js";
import { newestReleases } from "../../model/minors.js";
import { commandFor } from "../../model/sigs.js";
import { minorOf } from "../../model/versions.js";
import { nearestName } from "../../question/subjects.js";
import type { Action } from "../../reply/reply.js";
import type { SearchResult } from "../../search/search.js";

/** The likeliest way on from a question without an answer. It never changes anything. */
export function nextStep(catalog: Catalog, { question, doubt }: SearchResult): Action {
  const { project } = catalog;
  const name = doubt?.reason === "unknown-name" && nearestName(catalog, doubt.names[0] ?? "");
  if (name) return { label: `Look up ${name}`, command: name };
  const minor = minorOf(question.versions.at(-1)?.version ?? "");
  const [sig] = question.scope.sigs;
  if (newestReleases(catalog).has(minor))
    return {
      label: `What's new in ${minor}`,
      command: [commandFor(project, "what's new in"), minor, sig && `for sig ${sig}`]
        .filter(Boolean)
        .join(" "),
    };
  return sig
    ? { label: "Its latest changes", command: `${commandFor(project, "digest")} ${sig}` }
    : { label: "Show examples", command: "help" };
}
