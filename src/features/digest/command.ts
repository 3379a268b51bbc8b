import { unique } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import type { Catalog } from "../../model/catalog.js";
import { type Mention, mentionsOf, notesIn } from "../../model/mentions.js";
import { isBreaking, type Note } from "../../model/note.js";
import { sigTitle } from "../../model/sigs.js";
import { EVERYTHING, passesFilter, sigsFollowedBy } from "../../model/subscription.js";
import { isPrerelease, minorOf, newestFirst } from "../../model/versions.js";
import { type AffectedUse, ReleaseImpact } from "../../notifications/alert/impact.js";
import { alertsReply } from "../../notifications/alert/layout.js";
import { noInventory, personalPart } from "../../notifications/alert/personal.js";
import { draftAlerts } from "../../notifications/alert/reply.js";
import { digestReply } from "../../notifications/digest.js";
import { splitProject } from "../../question/project.js";
import { inRange } from "../../question/scope.js";
import { has, readOnlyTerms, type Term, valuesOf } from "../../question/terms.js";
import { releasesPhrase } from "../../reply/mentions.js";
import { type Reply, say } from "../../reply/reply.js";
import { subscriptionsIn } from "../../store/subscriptions.js";
import type { Asker } from "../chat.js";
import { type Context, catalogFor, clustersOf } from "../context.js";

/** The newest stable release, with the other branches' releases of the same day. */
export function latestReleases(
  { releases }: Catalog,
  allowed: (version: string) => boolean = () => true,
): string[] {
  const candidates = [...releases.values()].filter(({ version }) => allowed(version));
  const newest = candidates.find(({ version }) => !isPrerelease(version)) ?? candidates[0];
  return candidates
    .filter(
      (release) =>
        release === newest ||
        (newest?.date && release.date === newest.date && !isPrerelease(release.version)),
    )
    .map(({ version }) => version);
}

function namedReleases(catalog: Catalog, terms: readonly Term[]): string[] {
  const known = [...catalog.releases.keys()];
  const named = terms.flatMap((term) => {
    if (term.type !== "version") return [];
    const { value, onward, until = onward ? undefined : value } = term;
    const fitting = known.filter((version) => inRange(version, { from: value, to: until }));
    if (fitting.length === 0) {
      const onBranch = known.find((version) => minorOf(version) === minorOf(value));
      const newest = onBranch
        ? `The newest of ${minorOf(value)} is ${onBranch}`
        : `They run from ${known.at(-1)} to ${known[0]}`;
      throw new InputError(`I have no ${catalog.project.title} release notes for ${value}. ${newest}.`);
    }
    const stable = fitting.filter((version) => !isPrerelease(version));
    return stable.length > 0 && !has(terms, "prereleases") ? stable : fitting;
  });
  return unique(named).sort(newestFirst);
}

async function readScope(context: Context, words: string) {
  const { project, rest } = splitProject(context.projects, words);
  const catalog = await catalogFor(context, project);
  const terms = readOnlyTerms(catalog, rest);
  if (!terms) return undefined;
  return { catalog, terms, versions: namedReleases(catalog, terms) };
}

/** The notes under these SIGs, and those that might be but have no label. */
function narrowed(
  notes: Note[],
  sigs: readonly string[],
  terms: readonly Term[],
): { notes: Note[]; unlabelled: Note[] } {
  const unlabelled = notes.filter((note) => note.sigs.length === 0);
  if (has(terms, "unlabelled")) return { notes: unlabelled, unlabelled: [] };
  if (sigs.length === 0) return { notes, unlabelled: [] };
  return { notes: notes.filter((note) => note.sigs.some((sig) => sigs.includes(sig))), unlabelled };
}

function nothingFound(
  catalog: Catalog,
  what: string,
  sigs: readonly string[],
  versions: readonly string[],
): Reply {
  const scope = sigs.length > 0 ? ` for ${sigs.map((sig) => sigTitle(catalog, sig)).join(", ")}` : "";
  return say(`I found no ${what}${scope} in ${releasesPhrase(catalog, versions)}.`);
}

export async function digestCommand(
  context: Context,
  { place }: Asker,
  words: string,
): Promise<Reply | undefined> {
  const scope = await readScope(context, words);
  if (!scope) return undefined;
  const { catalog, terms } = scope;
  const versions = scope.versions.length > 0 ? scope.versions : latestReleases(catalog);

  let sigs = valuesOf(terms, "sig");
  if (sigs.length === 0 && !has(terms, "all") && !has(terms, "unlabelled")) {
    const own = (await subscriptionsIn(context.store.db, place.workspace, place.channel)).filter(
      ({ project, topic }) => project === catalog.project.name && topic === "digest",
    );
    sigs = sigsFollowedBy(own);
  }
  const filter = { ...EVERYTHING, kinds: valuesOf(terms, "kind"), prereleases: true };
  const topics = valuesOf(terms, "topic");
  const onTopic = (note: Note) =>
    topics.length === 0 ||
    topics.some((topic) => (topic === "security" ? note.alerts.includes(topic) : isBreaking(note)));
  const { notes, unlabelled } = narrowed(
    notesIn(catalog, versions).filter((note) => passesFilter(filter, note) && onTopic(note)),
    sigs,
    terms,
  );
  if (notes.length === 0) return nothingFound(catalog, "such changes", sigs, versions);
  return digestReply(catalog, { mentions: mentionsOf(catalog, notes), sigs, unlabelled });
}

export async function deprecationsCommand(
  context: Context,
  { place }: Asker,
  words: string,
): Promise<Reply | undefined> {
  const scope = await readScope(context, words);
  if (!scope) return undefined;
  const { catalog, terms } = scope;
  const newestMinor = {
    type: "version",
    value: minorOf(latestReleases(catalog)[0] ?? ""),
    onward: false,
  } as const;
  const versions = scope.versions.length > 0 ? scope.versions : namedReleases(catalog, [newestMinor]);
  const sigs = valuesOf(terms, "sig");
  const { notes, unlabelled } = narrowed(notesIn(catalog, versions).filter(isBreaking), sigs, terms);
  if (notes.length === 0) return nothingFound(catalog, "deprecations or removals", sigs, versions);
  const clusters = await clustersOf(context, { place });
  const mentions = mentionsOf(catalog, notes);
  const releaseImpact = catalog.project.runsOnClusters ? new ReleaseImpact(catalog, versions) : undefined;
  const known = (
    await releaseImpact?.affectedClusters(context.store.db, place.workspace, [place.channel])
  )?.get(place.channel);
  if (!known && has(terms, "mine")) return say(noInventory(clusters));
  const isAsked = ({ changes }: AffectedUse) =>
    sigs.length === 0 || mentions.some(({ change }) => changes.includes(change));
  const impact = known && { ...known, hits: known.hits.filter(isAsked) };
  const isWanted = ({ change }: Mention) =>
    !has(terms, "mine") || impact?.hits.some(({ changes }) => changes.includes(change));
  return alertsReply(
    draftAlerts(catalog, { mentions: mentions.filter(isWanted), cves: [], unlabelled, clusters }),
    impact && personalPart(catalog, impact, clusters, context.clock()),
  );
}
