import { InputError } from "../../base/errors.js";
import type { Catalog } from "../../model/catalog.js";
import type { Interest, Subscription } from "../../model/subscription.js";
import { noInventory } from "../../notifications/alert/personal.js";
import { splitProject } from "../../question/project.js";
import { targetsOf } from "../../question/targets.js";
import { has, readTerms, rejectUnknown, valuesOf } from "../../question/terms.js";
import { bold, counted, footnote, list, paragraph, rich, say, sentence } from "../../reply/reply.js";
import { clustersIn } from "../../store/clusters.js";
import { outlinesIn } from "../../store/inventories.js";
import type { Asker, Response } from "../chat.js";
import { type Context, catalogFor } from "../context.js";
import { interestsOf } from "./interests.js";
import { EXAMPLES, withList } from "./list.js";
import { announcementOf, describeInterest, interestName } from "./reply.js";
import { subscribe, unsubscribe } from "./subscribe.js";

/** With this many words that name nothing, it is a sentence that only starts like the command. */
const SENTENCE_WORDS = 4;

async function readTargets(context: Context, words: string, consequence: string) {
  const { project, named, rest } = splitProject(context.projects, words);
  const own = await catalogFor(context, project);
  // An area such as `tf.lite` names its project by itself.
  const candidates = named ? [own] : [own, ...(await context.catalogs())];
  const catalog = candidates.find((candidate) => !has(readTerms(candidate, rest) ?? [], "unknown")) ?? own;
  const terms = readTerms(catalog, rest);
  const longestClause = Math.max(
    ...rest.split(",").map((clause) => valuesOf(readTerms(catalog, clause) ?? [], "unknown").length),
  );
  if (!terms || longestClause >= SENTENCE_WORDS) return undefined;
  rejectUnknown(catalog, terms, consequence);
  return { catalog, named, terms, targets: targetsOf(terms) };
}

export async function subscribeCommand(
  context: Context,
  asker: Asker,
  words: string,
): Promise<Response | undefined> {
  const read = await readTargets(context, words, "Nothing was stored.");
  if (!read) return undefined;
  const { catalog, named, terms } = read;
  if (has(terms, "unlabelled"))
    throw new InputError("Notes without a label come with `subscribe all`. Nothing was stored.");
  if (read.targets.length === 0 && !named) throw new InputError(`Name what to subscribe to. ${EXAMPLES}`);
  const targets = read.targets.length > 0 ? read.targets : [{ topic: "digest" as const }];
  const interests = await interestsOf(catalog, targets, terms, async () => asker.zone?.());
  return storeInterests(context, asker, catalog, interests);
}

export async function storeInterests(
  context: Context,
  asker: Asker,
  catalog: Catalog,
  interests: Interest[],
  replacing?: string,
): Promise<Response> {
  const obstacle = await asker.obstacle?.();
  if (obstacle) throw new InputError(`${obstacle} Nothing was stored, so subscribe again afterwards.`);
  const { place, user } = asker;
  const changed = await subscribe(context.store, { place, user, now: context.clock(), interests, replacing });

  const opening = changed.length > 0 ? "Subscribed to" : "Already subscribed to";
  const waits =
    interests.some(({ topic, schedule }) => topic === "digest" && !schedule) && context.digestWaitMinutes > 0;
  const wait = `A digest waits until upstream has been quiet for ${counted(context.digestWaitMinutes, "minute")}, because one patch day's releases land hours apart. `;
  const catchUp = interests.some(({ topic }) => topic === "digest")
    ? " `digest` shows the latest one now."
    : "";
  return {
    summary: `${opening} ${interests.map((interest) => interestName(catalog, interest)).join(", ")}.`,
    blocks: [
      paragraph(bold(`${opening}:`)),
      list(interests.map((interest) => rich(describeInterest(catalog, interest)))),
      ...(await unmetNeeds(context, asker, catalog, interests)).map((need) => paragraph(sentence(need))),
      footnote(waits && wait, sentence(`Earlier releases are not posted.${catchUp}`)),
    ],
    announcement: announcementOf(
      user,
      "subscribed this channel to",
      changed.map((interest) => describeInterest(catalog, interest)),
    ),
  };
}

/** Why a subscription that depends on the channel's clusters would send nothing. */
async function unmetNeeds(
  { store }: Context,
  { place }: Asker,
  catalog: Catalog,
  interests: readonly Interest[],
): Promise<string[]> {
  const where = [store.db, place.workspace, [place.channel]] as const;
  const clusters = await clustersIn(...where);
  const needsMinors =
    catalog.project.runsOnClusters &&
    interests.some(({ topic, minors }) => topic === "regressions" && minors.length === 0);
  return [
    ...(interests.some(({ mine }) => mine) && (await outlinesIn(...where)).length === 0
      ? [noInventory(clusters)]
      : []),
    ...(needsMinors && clusters.length === 0
      ? ["This channel has no cluster yet, so no regression is sent. Name one, as in `cluster prod 1.31.2`."]
      : []),
  ];
}

export async function unsubscribeCommand(
  context: Context,
  asker: Asker,
  words: string,
): Promise<Response | undefined> {
  const read = await readTargets(context, words, "Nothing was changed.");
  if (!read) return undefined;
  const { catalog, named, targets, terms } = read;
  if (targets.length === 0 && (!named || terms.length > 0)) {
    return withList(
      context,
      asker,
      "Name what to leave, as in `unsubscribe node`, or say `unsubscribe all`.",
    );
  }
  const leavesAll =
    targets.length === 0 || targets.some(({ topic, sig }) => topic === "digest" && sig === undefined);
  if (leavesAll && terms.some(({ type }) => !["all", "form", "topic", "separator"].includes(type))) {
    throw new InputError(
      "`unsubscribe all` takes no options, and nothing was changed. To change a subscription's options, subscribe to it again.",
    );
  }
  const leavesAlertsToo = leavesAll && !valuesOf(terms, "form").includes("digests");
  // `subscribe alerts` leaves regressions out, but whoever leaves alerts means those too.
  if (valuesOf(terms, "form").includes("alerts") && !has(terms, "topic") && !has(terms, "sig")) {
    targets.push({ topic: "regressions" });
  }
  const matches = ({ project, topic, sig }: Subscription) => {
    const isInScope =
      project === catalog.project.name ||
      (leavesAll && !named && context.projects.some(({ name }) => name === project));
    return (
      isInScope &&
      (leavesAlertsToo || targets.some((target) => target.topic === topic && (target.sig ?? sig) === sig))
    );
  };
  return removeSubscriptions(context, asker, matches);
}

export async function removeSubscriptions(
  context: Context,
  asker: Asker,
  matches: (subscription: Subscription) => boolean,
): Promise<Response> {
  const removed = await unsubscribe(context.store, asker.place, matches);
  if (removed.length === 0)
    return withList(context, asker, "There is no such subscription here, so nothing was changed.");
  const all = await context.catalogs();
  const what = removed.map((subscription) => {
    const catalog = all.find(({ project }) => project.name === subscription.project);
    return catalog ? interestName(catalog, subscription) : subscription.project;
  });
  return {
    ...say(`Unsubscribed from ${what.join(", ")}.`),
    announcement: announcementOf(asker.user, "unsubscribed this channel from", what),
  };
}
