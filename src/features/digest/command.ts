import { unique } from "../../base/collections.js";
import type { Catalog } from "../../model/catalog.js";
import type { Mention } from "../../model/mentions.js";
import { latestReleases } from "../../model/minors.js";
import { sigTitle } from "../../model/sigs.js";
import { sigsFollowedBy } from "../../model/subscription.js";
import { minorOf, newestFirst } from "../../model/versions.js";
import { sigsOfEvent } from "../../notifications/alert/events.js";
import { type AffectedUse, ReleaseImpact } from "../../notifications/alert/impact.js";
import { unannouncedIn } from "../../notifications/alert/items.js";
import { alertsReply } from "../../notifications/alert/layout.js";
import { noInventory, personalPart } from "../../notifications/alert/personal.js";
import { draftAlerts } from "../../notifications/alert/reply.js";
import { digestReply } from "../../notifications/digest.js";
import { splitProject } from "../../question/project.js";
import { has, readOnlyTerms, valuesOf } from "../../question/terms.js";
import { releasesPhrase } from "../../reply/mentions.js";
import { type Reply, say } from "../../reply/reply.js";
import { subscriptionsIn } from "../../store/subscriptions.js";
import { type Context, catalogFor, clustersOf } from "../context.js";
import type { Command } from "../feature.js";
import { type ChangeQuery, listChanges, releasesIn } from "./changes.js";

async function readQuery(context: Context, words: string) {
  const { project, rest } = splitProject(context.projects, words);
  const catalog = await catalogFor(context, project);
  const terms = readOnlyTerms(catalog, rest);
  if (!terms) return undefined;
  const versions = terms.flatMap((term) => {
    if (term.type !== "version") return [];
    const { value, onward, until = onward ? undefined : value } = term;
    return releasesIn(catalog, { from: value, to: until }, has(terms, "prereleases"));
  });
  const query = {
    versions: unique(versions).sort(newestFirst),
    sigs: valuesOf(terms, "sig"),
    unlabelled: has(terms, "unlabelled"),
  };
  return { catalog, terms, query };
}

function nothingFound(catalog: Catalog, what: string, { sigs = [], versions }: ChangeQuery): Reply {
  const scope = sigs.length > 0 ? ` for ${sigs.map((sig) => sigTitle(catalog, sig)).join(", ")}` : "";
  return say(`I found no ${what}${scope} in ${releasesPhrase(catalog, versions)}.`);
}

export const digestCommand: Command = async (context, { place }, words) => {
  const { catalog, terms, query } = (await readQuery(context, words)) ?? {};
  if (!catalog || !terms || !query) return undefined;
  if (query.versions.length === 0) query.versions = latestReleases(catalog);
  if (query.sigs.length === 0 && !has(terms, "all") && !query.unlabelled) {
    const own = await subscriptionsIn(context.store.db, place.workspace, place.channel);
    query.sigs = sigsFollowedBy(
      own.filter(({ project, topic }) => project === catalog.project.name && topic === "digest"),
    );
  }
  const digest = listChanges(catalog, {
    ...query,
    kinds: valuesOf(terms, "kind"),
    topics: valuesOf(terms, "topic"),
  });
  return digest.mentions.length > 0
    ? digestReply(catalog, digest)
    : nothingFound(catalog, "such changes", query);
};

export const deprecationsCommand: Command = async (context, { place }, words) => {
  const { catalog, terms, query } = (await readQuery(context, words)) ?? {};
  if (!catalog || !terms || !query) return undefined;
  const newest = minorOf(latestReleases(catalog)[0] ?? "");
  if (query.versions.length === 0) query.versions = releasesIn(catalog, { from: newest, to: newest });
  const { versions, sigs } = query;
  const { mentions, unlabelled } = listChanges(catalog, { ...query, topics: ["deprecations"] });
  const isInSigs = (own: string[]) =>
    query.unlabelled ? own.length === 0 : sigs.length === 0 || own.some((sig) => sigs.includes(sig));
  const events = versions
    .flatMap((version) => unannouncedIn(catalog, version))
    .filter((event) => isInSigs(sigsOfEvent(catalog, event)));
  if (mentions.length + events.length === 0) return nothingFound(catalog, "deprecations or removals", query);
  const clusters = await clustersOf(context, { place });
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
    draftAlerts(catalog, {
      mentions: mentions.filter(isWanted),
      events: has(terms, "mine") ? [] : events,
      cves: [],
      unlabelled,
      clusters,
    }),
    impact && personalPart(catalog, impact, clusters, context.clock()),
  );
};
