import { InputError, NotKnownError } from "../../base/errors.js";
import type { Catalog } from "../../model/catalog.js";
import { KIND_NAMES } from "../../model/kinds.js";
import { mentionsOf, notesIn } from "../../model/mentions.js";
import { isBreaking, type Note } from "../../model/note.js";
import { resolveSig, sigsOf } from "../../model/sigs.js";
import { isPrerelease, minorOf } from "../../model/versions.js";
import type { Digest } from "../../notifications/digest.js";
import { graduationsFor } from "../../notifications/graduations.js";
import { inRange } from "../../question/scope.js";
import { has, readTerms, valuesOf } from "../../question/terms.js";

/** Which changes of some releases to list. An absent or empty list allows everything. */
export interface ChangeQuery {
  versions: readonly string[];
  sigs?: readonly string[];
  kinds?: readonly string[];
  topics?: readonly ("deprecations" | "security")[];
  /** Only the notes that have no SIG. */
  unlabelled?: boolean;
}

/** The releases in a range, newest first. Pre-releases count if they are asked for or there is nothing else. */
export function releasesIn(
  catalog: Catalog,
  range: { from: string; to?: string },
  prereleases = false,
): string[] {
  const known = [...catalog.releases.keys()];
  const found = known.filter((version) => inRange(version, range));
  const stable = found.filter((version) => !isPrerelease(version));
  if (found.length > 0) return stable.length > 0 && !prereleases ? stable : found;
  const minor = minorOf(range.from);
  const newest = known.find((version) => minorOf(version) === minor);
  const hint = newest
    ? `The newest of ${minor} is ${newest}`
    : `They run from ${known.at(-1)} to ${known[0]}`;
  throw new NotKnownError(`I have no ${catalog.project.title} release notes for ${range.from}. ${hint}.`);
}

/** A query from one version, one SIG and one kind as they were typed. `deprecations` includes removals, as in chat. */
export function readChangeQuery(catalog: Catalog, version: string, sig?: string, kind?: string): ChangeQuery {
  const label = sig && resolveSig(catalog, sig);
  if (sig && !label) {
    const labels = [...sigsOf(catalog).keys()].sort().join(", ");
    throw new InputError(`There is no such ${catalog.project.groupNoun}. Use one of ${labels}.`);
  }
  const terms = readTerms(catalog, kind ?? "") ?? [];
  const [kinds, topics] = [valuesOf(terms, "kind"), valuesOf(terms, "topic")];
  if (kind && (kinds.length + topics.length !== 1 || has(terms, "unknown")))
    throw new InputError(`There is no such kind. Use one of ${KIND_NAMES.join(", ")}.`);
  const versions = releasesIn(catalog, { from: version, to: version });
  return { versions, sigs: label ? [label] : [], kinds, topics };
}

export function listChanges(catalog: Catalog, query: ChangeQuery): Digest {
  const { versions, sigs = [], kinds = [], topics = [] } = query;
  const allows = <T>(wanted: readonly T[], has: (value: T) => boolean) =>
    wanted.length === 0 || wanted.some(has);
  const notes = notesIn(catalog, versions).filter(
    (note) =>
      allows(kinds, (kind) => note.kinds.includes(kind)) &&
      allows(topics, (topic) => (topic === "security" ? note.alerts.includes(topic) : isBreaking(note))),
  );
  const unlabelled = notes.filter((note) => note.sigs.length === 0);
  const inSigs = (note: Note) => allows(sigs, (sig) => note.sigs.includes(sig));
  return {
    mentions: mentionsOf(catalog, query.unlabelled ? unlabelled : notes.filter(inSigs)),
    sigs,
    graduations:
      kinds.length + topics.length === 0 && !query.unlabelled ? graduationsFor(catalog, versions, sigs) : [],
    unlabelled: sigs.length > 0 && !query.unlabelled ? unlabelled : [],
  };
}
