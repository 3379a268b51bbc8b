import { InputError } from "../../base/errors.js";
import type { Catalog } from "../../model/catalog.js";
import { isSameFeature } from "../../model/followed.js";
import type { Interest, Subscription } from "../../model/subscription.js";
import { splitProject } from "../../question/project.js";
import { type Target, targetsOf } from "../../question/targets.js";
import { has, isNearSig, isSentence, readTerms, rejectUnknown, valuesOf } from "../../question/terms.js";
import { clustersIn } from "../../store/clusters.js";
import { outlinesIn } from "../../store/inventories.js";
import type { Asker, Response } from "../chat.js";
import { type Context, catalogFor } from "../context.js";
import type { Command } from "../feature.js";
import { featureProblem, splitFeatures } from "./features.js";
import { interestsOf } from "./interests.js";
import { EXAMPLES, withList } from "./list.js";
import { interestName, subscribedReply, unsubscribedReply } from "./reply.js";
import { subscribe, unsubscribe } from "./subscribe.js";

/** A text with this many unknown words is a question that only starts like the command. */
const SENTENCE_WORDS = 4;

async function readTargets(context: Context, words: string, consequence: string) {
  const { project, named, rest: typed } = splitProject(context.projects, words);
  const own = await catalogFor(context, project);
  const { features, rest } = splitFeatures(own, typed);
  // An area such as `tf.lite` names its project by itself.
  const candidates = named || features.length > 0 ? [own] : [own, ...(await context.catalogs())];
  const catalog = candidates.find((candidate) => !has(readTerms(candidate, rest) ?? [], "unknown")) ?? own;
  const terms = readTerms(catalog, rest);
  const longestClause = Math.max(
    ...rest.split(",").map((clause) => valuesOf(readTerms(catalog, clause) ?? [], "unknown").length),
  );
  if (!terms || longestClause >= SENTENCE_WORDS) return undefined;
  const isOrdinary = isSentence(terms);
  const [unknown] = valuesOf(terms, "unknown");
  const problem =
    unknown &&
    !isNearSig(catalog, unknown) &&
    featureProblem(catalog, /^kep$/i.test(unknown) ? (/kep\W+\d+/i.exec(rest)?.[0] ?? unknown) : unknown);
  if (problem && (!isOrdinary || terms.length === 1)) throw new InputError(`${problem} ${consequence}`);
  if (isOrdinary) return undefined;
  rejectUnknown(catalog, terms, consequence);
  const followed = features.map((feature): Target => ({ topic: "feature", feature }));
  return { catalog, named, terms, targets: [...targetsOf(terms), ...followed] };
}

export const subscribeCommand: Command = async (context, asker, words) => {
  const read = await readTargets(context, words, "Nothing was stored.");
  if (!read) return undefined;
  const { catalog, named, terms } = read;
  if (has(terms, "unlabelled"))
    throw new InputError("Notes without a label come with `subscribe all`. Nothing was stored.");
  if (read.targets.length === 0 && !named) throw new InputError(`Name what to subscribe to. ${EXAMPLES}`);
  const targets = read.targets.length > 0 ? read.targets : [{ topic: "digest" as const }];
  const interests = await interestsOf(catalog, targets, terms, async () => asker.zone?.());
  return storeInterests(context, asker, catalog, interests);
};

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

  const where = [context.store.db, place.workspace, [place.channel]] as const;
  return subscribedReply(catalog, {
    user,
    interests,
    changed,
    clusters: await clustersIn(...where),
    hasInventory: (await outlinesIn(...where)).length > 0,
    digestWaitMinutes: context.digestWaitMinutes,
  });
}

export const unsubscribeCommand: Command = async (context, asker, words) => {
  const read = await readTargets(context, words, "Nothing was changed.");
  if (!read) return undefined;
  const { catalog, named, targets, terms } = read;
  if (targets.length === 0 && (!named || terms.length > 0)) {
    return withList(
      context,
      asker,
      "Name the subscription to remove, as in `unsubscribe node`, or say `unsubscribe all`.",
    );
  }
  const removesAll =
    targets.length === 0 || targets.some(({ topic, sig }) => topic === "digest" && sig === undefined);
  if (removesAll && terms.some(({ type }) => !["all", "form", "topic", "separator"].includes(type))) {
    throw new InputError(
      "`unsubscribe all` takes no options, and nothing was changed. To change a subscription's options, subscribe to it again.",
    );
  }
  const removesAlertsToo = removesAll && !valuesOf(terms, "form").includes("digests");
  // `subscribe alerts` leaves regressions out, but `unsubscribe alerts` removes those too.
  if (valuesOf(terms, "form").includes("alerts") && !has(terms, "topic") && !has(terms, "sig")) {
    targets.push({ topic: "regressions" });
  }
  const matches = ({ project, topic, sig, feature = "" }: Subscription) => {
    const isNamed = (target: Target) =>
      target.topic === topic &&
      (target.feature ? isSameFeature(catalog, target.feature, feature) : (target.sig ?? sig) === sig);
    const isInScope =
      project === catalog.project.name ||
      (removesAll && !named && context.projects.some(({ name }) => name === project));
    return isInScope && (removesAlertsToo || targets.some(isNamed));
  };
  return removeSubscriptions(context, asker, matches);
};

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
  return unsubscribedReply(asker.user, what);
}

/** `follow DRA` is a command only where it names nothing but features and options. "Follow symlinks" is a question. */
export const ofFeatures =
  (command: Command): Command =>
  async (context, asker, words) => {
    const catalog = await catalogFor(context, splitProject(context.projects, words).project);
    const { features, rest } = splitFeatures(catalog, words);
    const terms = readTerms(catalog, rest);
    return features.length > 0 && terms && !has(terms, "unknown")
      ? command(context, asker, words)
      : undefined;
  };
